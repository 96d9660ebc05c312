// Creating and finding elements. Text goes into the page as text nodes, never as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined>} attributes Null ones are left out.
 * @param {(Node | string | null | undefined | false)[]} children
 */
export function createElement(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) element.setAttribute(name, String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {Node | string} label
 * @param {() => unknown} onClick
 * @param {Parameters<typeof createElement>[1]} attributes
 * @param {string} [shortcut] The key to show beside the label.
 */
export function createButton(label, onClick, attributes = {}, shortcut) {
  const key = shortcut && createElement("kbd", { "aria-hidden": true }, shortcut);
  const allAttributes = { type: "button", "aria-keyshortcuts": shortcut, ...attributes };
  const button = createElement("button", allAttributes, label, key);
  // The second half of a double click would act on the finding that has just been selected.
  button.onclick = (event) => event.detail < 2 && onClick();
  return button;
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function getElement(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new TypeError(`#${id} is missing`);
  return /** @type {T} */ (element);
}

/** @param {string} id */
export const getButton = (id) => getElement(id, HTMLButtonElement);

/** @type {WeakMap<Element, unknown[]>} */
const renderedInputs = new WeakMap();

/**
 * Call `render` for new children of `element`, unless each of `inputs` is as in the last call.
 * @param {Element} element
 * @param {unknown[]} inputs
 * @param {() => (Node | null | undefined | false)[]} render
 */
export function updateChildren(element, inputs, render) {
  if (renderedInputs.get(element)?.every((input, index) => input === inputs[index])) return;
  renderedInputs.set(element, inputs);
  element.replaceChildren(...render().filter((child) => child instanceof Node));
}
