// The page's one state object. `updateState` changes it and calls the listeners.
/** @import { Mark, PickResult, Row, Settings, Side, Span, WordInfo, WordSpans } from "./types.js" */

/**
 * @typedef {object} Step One entry of the undo history.
 * @property {string} label
 * @property {Row[]} before
 * @property {Row[]} after
 * @property {boolean} replacesAll Whether `before` and `after` are whole documents.
 *
 * @typedef {WordSpans & {rowId: string, markId: string | null, side: Side}} Selection
 * @typedef {{view: string, kind: string, query: string}} Filter
 */

export const state = {
  /** @type {Settings} */
  settings: { source: { code: "", name: "" }, target: { code: "", name: "" }, needsKey: false },
  /** @type {Map<string, Row>} In document order. Each change makes a new map. */
  rows: new Map(),
  /** @type {Step[]} */
  undoSteps: [],
  /** @type {Step[]} */
  redoSteps: [],
  /** @type {{rowId: string, text: string} | null} The open text field of a row. */
  retyping: null,

  /** For pasted text: the form's fields, and the context that the rows were made with. */
  form: { source: "", translation: "", context: "" },
  context: "",
  isComposing: false,

  /** @type {Map<string, Row>} For a file: its rows as last loaded or saved. */
  savedRows: new Map(),
  revision: "",
  /** @type {Row[]} Unsaved rows whose entry was changed or removed on disk. */
  conflicts: [],

  /** @type {Filter} */
  filter: { view: "all", kind: "", query: "" },
  /** @type {string[]} Set with the filter, so a row does not vanish when it is settled. */
  visibleIds: [],
  currentRowId: "",
  /** @type {Selection | null} */
  selection: null,
  /** @type {WordInfo | null} The senses of the selection, once they have arrived. */
  wordInfo: null,
  /** @type {Span | null} The person's correction of which target word the selection stands for. */
  replacedSpan: null,
  /** @type {PickResult | null} A pick that waits for the person to choose its form. */
  pendingPick: null,
};

/** @type {((changes: Partial<typeof state>) => void)[]} */
export const listeners = [];

/** @param {Partial<typeof state>} changes */
export function updateState(changes) {
  Object.assign(state, changes);
  for (const listener of listeners) listener(changes);
}

/** @param {Iterable<Row>} rows */
export function indexRows(rows) {
  return new Map(Array.from(rows, (row) => [row.id, row]));
}

/** @returns {{row?: Row, mark?: Mark}} */
export function getSelected() {
  const row = state.rows.get(state.selection?.rowId ?? "");
  return { row, mark: row?.marks.find((mark) => mark.id === state.selection?.markId) };
}

/** @returns {WordSpans} */
export function getSelectedSpans() {
  const { mark } = getSelected();
  const known = mark ?? state.wordInfo ?? state.selection;
  return {
    sourceSpan: known?.sourceSpan ?? null,
    targetSpan: state.replacedSpan ?? known?.targetSpan ?? state.wordInfo?.targetSpan ?? null,
  };
}
