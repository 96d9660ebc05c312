// A list of rows of any height, of which only the blocks near the viewport are in the page.
import { createElement, getElement } from "./dom.js";

const BLOCK_SIZE = 20; // rows
const ESTIMATED_ROW_HEIGHT = 72; // pixels

/** @type {Map<Element, string[]>} The row ids of each block. */
const blocks = new Map();
/** @type {(element: HTMLElement, rowId: string) => void} */
let renderRow;
/** @type {string[]} */
let renderedIds;

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (target instanceof HTMLElement) (isIntersecting ? fillBlock : emptyBlock)(target);
    }
  },
  { root: getElement("scroller"), rootMargin: "100% 0px" },
);

/** @param {HTMLElement} block */
function fillBlock(block) {
  for (const [index, id] of blocks.get(block)?.entries() ?? []) {
    const element = block.children[index] ?? block.appendChild(createElement("div"));
    if (element instanceof HTMLElement) renderRow(element, id);
  }
  block.style.height = "";
}

/** @param {HTMLElement} block */
function emptyBlock(block) {
  if (!block.firstChild || block.contains(document.activeElement)) return;
  block.style.height = `${block.getBoundingClientRect().height}px`;
  block.replaceChildren();
}

/**
 * Show the rows with `ids`. `render` is called for each one that is in the page, now or later.
 * @param {string[]} ids @param {typeof renderRow} render
 */
export function renderList(ids, render) {
  renderRow = render;
  if (ids !== renderedIds) {
    renderedIds = ids;
    observer.disconnect();
    blocks.clear();
    for (let start = 0; start < ids.length; start += BLOCK_SIZE) {
      const block = createElement("div", { role: "presentation" });
      const blockIds = ids.slice(start, start + BLOCK_SIZE);
      block.style.height = `${blockIds.length * ESTIMATED_ROW_HEIGHT}px`;
      blocks.set(block, blockIds);
      observer.observe(block);
      if (start === 0) fillBlock(block);
    }
    getElement("rows").replaceChildren(...blocks.keys());
    getElement("scroller").scrollTop = 0;
  }
  for (const block of blocks.keys()) {
    if (block.firstChild && block instanceof HTMLElement) fillBlock(block);
  }
}

/** Put a row in the page and return its element, unless the list lacks it. @param {string} rowId */
export function revealRow(rowId) {
  for (const [block, ids] of blocks) {
    if (ids.includes(rowId) && block instanceof HTMLElement) {
      fillBlock(block);
      return block.children[ids.indexOf(rowId)];
    }
  }
}
