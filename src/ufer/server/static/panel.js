// The panel of the selected word: the decision on it, and the fields for a word of one's own.
/** @import { Mark, PickResult, Row } from "./types.js" */
import { createButton, createElement, getButton, getElement, updateChildren } from "./dom.js";
import { isOpen, isWritten, STATE_NAMES } from "./marks.js";
import {
  acceptMark,
  applyToAllUses,
  getSelectedSense,
  pickTypedWord,
  pickVariant,
  rejectMark,
} from "./picks.js";
import { startRetyping } from "./retyping.js";
import { focusRow, focusSelection, moveToMark } from "./selection.js";
import { createSenseList } from "./sense_list.js";
import { getSelected, getSelectedSpans, state, updateState } from "./state.js";
import { queueTask } from "./tasks.js";
import { excerptDifference, sliceSpan, spansOverlap, splitWords } from "./text.js";

const ownInput = getElement("own-input", HTMLInputElement);
const replacedSelect = getElement("replaced", HTMLSelectElement);

export function initializePanel() {
  getButton("close").onclick = () => focusRow(state.currentRowId);
  getButton("next").onclick = () => queueTask(() => void moveToMark(1));
  getButton("previous").onclick = () => queueTask(() => void moveToMark(-1));
  getButton("edit-sentence").onclick = () => startRetyping();
  getElement("own-word").onsubmit = (event) => {
    event.preventDefault();
    if (!ownInput.value.trim()) return ownInput.focus();
    pickTypedWord(ownInput.value.trim());
    ownInput.value = "";
    focusSelection();
  };
  replacedSelect.onchange = () => {
    updateState({ replacedSpan: JSON.parse(replacedSelect.value), pendingPick: null });
  };
}

export function renderPanel() {
  const { row, mark } = getSelected();
  getElement("legend").hidden = Boolean(row);
  getElement("details").hidden = !row;
  if (!row) return;
  const { wordInfo, pendingPick } = state;
  const { sourceSpan, targetSpan } = getSelectedSpans();
  const isFlag = Boolean(mark && !mark.word);
  const words = [sliceSpan(row.source, sourceSpan), sliceSpan(row.text, targetSpan)];
  getElement("word-title").textContent = isFlag
    ? "Check this entry"
    : words.filter(Boolean).join(" → ");
  getElement("own-word").hidden = isFlag || row.isReadOnly;
  getButton("edit-sentence").hidden = row.isReadOnly;
  const canApplyToAll = Boolean(mark && isWritten(mark) && getSelectedSense());
  updateChildren(getElement("decision"), [row, mark, pendingPick, canApplyToAll], () => [
    mark && createDecision(row, mark, canApplyToAll),
    pendingPick && createVariants(row, pendingPick),
  ]);
  updateChildren(getElement("senses"), [wordInfo, isFlag, mark, pendingPick], () =>
    isFlag ? [] : createSenseList(wordInfo, mark, !pendingPick?.variants.length),
  );
  updateChildren(replacedSelect, [row.text, String(targetSpan)], () => {
    const others = splitWords(row.text).filter(
      ({ span }) => span && !spansOverlap(span, targetSpan),
    );
    const options = [{ text: words[1] || "Choose a word", span: targetSpan }, ...others];
    options.sort((first, second) => (first.span?.[0] ?? -1) - (second.span?.[0] ?? -1));
    return options.map(({ text, span }) => {
      const isSelected = span === targetSpan;
      return new Option(text, JSON.stringify(span), isSelected, isSelected);
    });
  });
}

/** @param {Row} row @param {Mark} mark @param {boolean} canApplyToAll */
function createDecision(row, mark, canApplyToAll) {
  const { word, draftWord } = mark;
  const badge = createElement(
    "span",
    { class: "chip", "data-state": mark.state },
    STATE_NAMES[mark.state],
  );
  const chance =
    isOpen(mark) &&
    mark.probability !== null &&
    ` ${Math.round(100 * mark.probability)}% likely to help`;
  const reason = word ? mark.reason : mark.reason.replace(/^./, (first) => first.toUpperCase());
  const buttons = [];
  if (word && mark.state !== "picked" && !row.isReadOnly) {
    buttons.push(createButton(`Accept “${word}”`, acceptMark, { class: "primary" }, "A"));
  }
  if (mark.state === "flagged") buttons.push(createButton("Dismiss", rejectMark, {}, "R"));
  else if (mark.state === "suggested") {
    buttons.push(createButton(draftWord ? `Keep “${draftWord}”` : "Reject", rejectMark, {}, "R"));
  } else if (isWritten(mark) && draftWord !== sliceSpan(row.text, mark.targetSpan)) {
    buttons.push(
      createButton(`Back to ${draftWord ? `“${draftWord}”` : "the draft"}`, rejectMark, {}, "R"),
    );
  }
  if (canApplyToAll) {
    buttons.push(
      createButton(`Use for every “${mark.lemma}” in this sense`, applyToAllUses, {}, "⇧A"),
    );
  }
  return createElement(
    "div",
    { class: "card" },
    createElement("p", {}, badge, createElement("span", { class: "muted" }, chance)),
    draftWord &&
      mark.state !== "suggested" &&
      createElement("p", {}, "The draft had ", createElement("b", {}, draftWord), "."),
    mark.reason && createElement("p", {}, reason),
    row.isReadOnly &&
      createElement("p", {}, "The file lacks this key. Run ufer translate to add it."),
    createElement("div", { class: "actions" }, ...buttons),
  );
}

/** @param {Row} row @param {PickResult} pending */
function createVariants(row, pending) {
  const buttons = pending.variants.map((variant, index) => {
    const [before, difference, after] = excerptDifference(variant.text, row.text);
    const label = createElement("span", {}, before, createElement("b", {}, difference), after);
    const attributes = { class: "variant", dir: "auto", lang: state.settings.target.code };
    return createButton(label, () => pickVariant(variant), attributes, String(index + 1));
  });
  const advice = buttons.length
    ? "Choose a version if it is right, or edit the sentence."
    : "Choose the word to replace under “In place of” and pick again, or edit the sentence.";
  return createElement(
    "div",
    { class: "card" },
    createElement("p", {}, `${pending.reason} ${advice}`),
    ...buttons,
  );
}
