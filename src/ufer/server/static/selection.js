// Selecting words and findings, and moving the keyboard focus.
/** @import { Mark, Row, Side, Span } from "./types.js" */
import { callServer } from "./api.js";
import { getElement } from "./dom.js";
import { isOpen } from "./marks.js";
import { getSelected, getSelectedSpans, state, updateState } from "./state.js";
import { showError, showStatus } from "./tasks.js";
import { revealRow } from "./virtual_list.js";

const UNSELECTED = { selection: null, wordInfo: null, replacedSpan: null, pendingPick: null };
let lookup = Promise.resolve();

/** Resolve when the senses of the selection have arrived. */
export const waitForSenses = () => lookup;

async function loadSenses() {
  const { selection } = state;
  const { row, mark } = getSelected();
  if (!row || (mark && !mark.word)) return;
  const { sourceSpan, targetSpan } = mark ?? selection ?? getSelectedSpans();
  const isCurrent = () => state.selection === selection && getSelected().row === row;
  try {
    const wordInfo = await callServer("word", { row, sourceSpan, targetSpan });
    if (isCurrent()) updateState({ wordInfo });
  } catch (error) {
    if (!isCurrent()) return;
    updateState({ wordInfo: { sourceSpan, targetSpan, lemma: "", currentWord: "", senses: [] } });
    showError(error instanceof Error ? error.message : String(error));
  }
}

/** @param {Row} row @param {Side} side @param {Span | null} span @param {Mark} [mark] */
export function selectWord(row, side, span, mark) {
  const sourceSpan = mark ? mark.sourceSpan : side === "source" ? span : null;
  const targetSpan = !mark && side === "target" ? span : null;
  const selection = { rowId: row.id, markId: mark?.id ?? null, side, sourceSpan, targetSpan };
  updateState({ ...UNSELECTED, selection, currentRowId: row.id });
  getElement("panel").scrollTop = 0;
  focusSelection();
  lookup = loadSenses();
}

/** Look the selection up again after its row has changed. @param {string} [markId] Its new mark. */
export function refreshSelection(markId) {
  const { row } = getSelected();
  if (!row || !state.selection) return;
  const mark = row.marks.find(({ id }) => id === (markId ?? state.selection?.markId));
  const sourceSpan = mark?.sourceSpan ?? state.selection.sourceSpan;
  if (!mark && !sourceSpan) return focusRow(row.id);
  const selection = { ...state.selection, markId: mark?.id ?? null, sourceSpan, targetSpan: null };
  const wordInfo = state.wordInfo && { ...state.wordInfo, targetSpan: null };
  updateState({ selection, wordInfo });
  lookup = loadSenses();
}

/** Clear the selection, and make a row the current one. @param {string} rowId */
export function focusRow(rowId) {
  updateState({ ...UNSELECTED, currentRowId: rowId });
  focusSelection();
}

/** Focus the selected word or else the current row, and scroll it into view. */
export function focusSelection() {
  const rowElement = revealRow(state.currentRowId);
  const selector = `.${state.selection?.side} .selected, .chip.selected`;
  const element = rowElement?.querySelector(selector) ?? rowElement ?? getElement("scroller");
  if (element instanceof HTMLElement) element.focus({ preventScroll: true });
  rowElement?.scrollIntoView({ block: "nearest" });
  element.scrollIntoView({ block: "nearest" });
}

/** @param {1 | -1} direction */
export function moveToRow(direction) {
  const index = state.visibleIds.indexOf(state.currentRowId);
  const rowId = state.visibleIds[index < 0 ? 0 : index + direction];
  if (rowId) focusRow(rowId);
}

/** Move the focus among the words of the current row. @param {1 | -1} direction */
export function moveToWord(direction) {
  if (!state.currentRowId) moveToRow(1);
  const words = [...(revealRow(state.currentRowId)?.querySelectorAll(".word") ?? [])];
  const index = words.findIndex((word) => word === document.activeElement);
  const word = index < 0 && direction < 0 ? words.at(-1) : words[index + direction];
  if (word instanceof HTMLElement) word.focus();
}

/**
 * Select the next mark of the visible rows, wrapping around. Return whether there is one.
 * @param {1 | -1} direction
 */
export function moveToMark(direction, isOpenOnly = false) {
  const { mark: selected } = getSelected();
  /** @type {{row: Row, mark: Mark}[]} */
  const entries = [];
  let position = -0.5; // between two entries, unless a mark is selected
  for (const row of state.visibleIds.flatMap((id) => state.rows.get(id) ?? [])) {
    if (row.id === state.currentRowId) position = entries.length - 0.5;
    for (const mark of row.marks) {
      if (mark === selected) position = entries.length;
      const isKindShown = !state.filter.kind || mark.kind === state.filter.kind;
      if (mark === selected || (isKindShown && (isOpen(mark) || !isOpenOnly))) {
        entries.push({ row, mark });
      }
    }
  }
  const index = direction > 0 ? Math.floor(position + 1) : Math.ceil(position - 1);
  const entry = entries.at(index % entries.length);
  if (!entry || (isOpenOnly && !isOpen(entry.mark))) {
    if (!isOpenOnly) showStatus("No finding is in view. Click any word to see its senses.");
    return false;
  }
  selectWord(entry.row, "target", null, entry.mark);
  return true;
}
