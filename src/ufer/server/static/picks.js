// A person's decisions on the selected word.
/** @import { PickResult, Row, Sense } from "./types.js" */
import { callServer } from "./api.js";
import { commitRows } from "./history.js";
import { isOpen, isWritten, setMarkState } from "./marks.js";
import { focusSelection, moveToMark, refreshSelection, waitForSenses } from "./selection.js";
import { getSelected, getSelectedSpans, state, updateState } from "./state.js";
import { queueTask, showStatus } from "./tasks.js";
import { formatCount, sliceSpan, spansOverlap } from "./text.js";

const BUSY_MESSAGE = "Working…";
/** Whether the choice of a variant completes an acceptance or a rejection. */
let advancesAfterVariant = false;

/** Return the sense of the selected mark, or else the likeliest one. @returns {Sense | undefined} */
export function getSelectedSense() {
  const senses = state.wordInfo?.senses;
  return senses?.find((sense) => sense.gloss === getSelected().mark?.gloss) ?? senses?.[0];
}

/** @param {Row} row @param {string} markId @param {boolean} advances To the next open finding. */
function commitDecision(row, markId, advances) {
  const mark = row.marks.find(({ id }) => id === markId);
  const word = sliceSpan(row.text, mark?.targetSpan) || mark?.draftWord;
  const label = !mark?.word
    ? "Dismissed a flag."
    : `${isWritten(mark) ? "Picked" : "Kept"} “${word}”.`;
  commitRows(label, [row]);
  if (state.selection?.rowId === row.id && !(advances && moveToMark(1, true))) {
    refreshSelection(markId);
  }
  return label;
}

/** @param {PickResult} result @param {boolean} advances */
function handleResult(result, advances) {
  if (!result.reason) return commitDecision(result.row, result.markId, advances);
  advancesAfterVariant = advances;
  updateState({ pendingPick: result });
  return result.reason;
}

/** @param {string} word @param {string} senseId */
async function requestPick(word, senseId, isTyped = false, advances = false) {
  const { row } = getSelected();
  if (!row || row.isReadOnly) return;
  const result = await callServer("pick", { row, ...getSelectedSpans(), word, senseId, isTyped });
  return handleResult(result, advances);
}

/** @param {string} word @param {string} senseId */
export function pickWord(word, senseId) {
  queueTask(() => requestPick(word, senseId), BUSY_MESSAGE);
}

/** @param {string} word */
export function pickTypedWord(word) {
  queueTask(async () => {
    await waitForSenses();
    return requestPick(word, getSelectedSense()?.id ?? "", true);
  }, BUSY_MESSAGE);
}

/** @param {Row} variant */
export function pickVariant(variant) {
  queueTask(() => {
    const pending = state.pendingPick;
    if (!pending?.variants.includes(variant)) return;
    return commitDecision(variant, pending.markId, advancesAfterVariant);
  });
}

export function acceptMark() {
  queueTask(() => {
    const { row, mark } = getSelected();
    if (!row || !mark?.word || mark.state === "picked") return;
    if (mark.state !== "applied") return requestPick(mark.word, "", false, isOpen(mark));
    return commitDecision(setMarkState(row, mark, "picked"), mark.id, true);
  }, BUSY_MESSAGE);
}

/** Keep the draft's word, go back to it, or dismiss a flag. */
export function rejectMark() {
  queueTask(async () => {
    const { row, mark } = getSelected();
    if (!row || !mark || !(isOpen(mark) || isWritten(mark))) return;
    if (!isWritten(mark)) return commitDecision(setMarkState(row, mark, "rejected"), mark.id, true);
    return handleResult(await callServer("restore", { row, markId: mark.id }), isOpen(mark));
  }, BUSY_MESSAGE);
}

/** Pick the selected mark's word for each use in its sense that the person has not decided. */
export function applyToAllUses() {
  queueTask(async () => {
    await waitForSenses();
    const { mark } = getSelected();
    const senseId = getSelectedSense()?.id;
    if (!mark || !isWritten(mark) || !senseId) return;
    const { word } = mark;
    const uses = await callServer("uses", { senseId, word });
    /** @type {Map<string, Row>} */
    const changedRows = new Map();
    let [changedCount, suggestedCount] = [0, 0];
    for (const [index, { rowId, sourceSpan }] of uses.entries()) {
      const row = changedRows.get(rowId) ?? state.rows.get(rowId);
      const existing = row?.marks.find((other) => spansOverlap(other.sourceSpan, sourceSpan));
      if (!row?.text.trim() || row.isReadOnly || (existing && !isOpen(existing))) continue;
      showStatus(`Working on use ${index + 1} of ${uses.length}…`);
      const request = { row, sourceSpan, targetSpan: null, word, senseId, isTyped: false };
      const result = await callServer("pick", request);
      if (result.reason) suggestedCount++;
      else if (result.row.text !== row.text) changedCount++;
      else continue;
      changedRows.set(rowId, result.row);
    }
    if (!changedRows.size) return `No other use in this sense needs “${word}”.`;
    const suggestions = suggestedCount
      ? ` ${formatCount(suggestedCount, "more use")} left open as a suggestion.`
      : "";
    const label = `Picked “${word}” for ${formatCount(changedCount, "other use")}.${suggestions}`;
    commitRows(label, [...changedRows.values()]);
    refreshSelection();
    focusSelection();
    return label;
  }, "Finding the other uses…");
}
