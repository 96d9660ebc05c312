// Editing a row's translation as text, and approving it.
/** @import { Row } from "./types.js" */
import { callServer, RequestError } from "./api.js";
import { commitRows } from "./history.js";
import { focusRow, moveToRow } from "./selection.js";
import { state, updateState } from "./state.js";
import { queueTask } from "./tasks.js";
import { revealRow } from "./virtual_list.js";

/** Return `row` with `text`, even if the server is stopped. @param {Row} row @param {string} text */
async function retypeRow(row, text) {
  try {
    return await callServer("retype", { row, text });
  } catch (error) {
    if (!(error instanceof RequestError) || error.status) throw error;
    const marks = row.marks.map((mark) => ({ ...mark, targetSpan: null }));
    return { ...row, text, marks, isRetyped: true, needsReview: false };
  }
}

/** Commit the open text field, if there is one. Call it within a task. */
export async function commitRetyping() {
  const row = state.rows.get(state.retyping?.rowId ?? "");
  const text = state.retyping?.text;
  if (!row || text === undefined) return;
  const isChanged = text !== row.text.replace(/\r\n?/g, "\n"); // as a text field normalizes it
  const label = isChanged ? commitRows("Edited a sentence.", [await retypeRow(row, text)]) : "";
  updateState({ retyping: null });
  focusRow(row.id);
  return label;
}

/** @param {string} [rowId] The default is the current row. */
export function startRetyping(rowId) {
  queueTask(async () => {
    const id = rowId ?? state.currentRowId;
    await commitRetyping();
    const row = state.rows.get(id);
    if (!row) return "Choose a row first, with the arrow keys or a click.";
    if (row.isReadOnly) return "The file lacks this key. Run ufer translate to add it.";
    updateState({ retyping: { rowId: id, text: row.text }, selection: null, currentRowId: id });
    const field = revealRow(id)?.querySelector("textarea");
    field?.focus();
    field?.setSelectionRange(row.text.length, row.text.length);
    return "Enter applies the text, Shift+Enter adds a line, and Esc cancels.";
  });
}

export const finishRetyping = () => queueTask(commitRetyping, "Working…");

export function cancelRetyping() {
  updateState({ retyping: null });
  focusRow(state.currentRowId);
}

/** Remove a row's mark for review. @param {string} [rowId] The default is the current row. */
export function approveRow(rowId) {
  queueTask(() => {
    const row = state.rows.get(rowId ?? state.currentRowId);
    if (!row?.needsReview) return "This entry needs no approval.";
    const label = commitRows("Approved an entry.", [{ ...row, needsReview: false }]);
    focusRow(row.id);
    if (!rowId) moveToRow(1);
    return label;
  });
}
