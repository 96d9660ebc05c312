// One row: its source and translation with their marks, and a chip for each mark.
/** @import { Mark, Row, Side, Span } from "./types.js" */
import { createButton, createElement, updateChildren } from "./dom.js";
import { isWritten, STATE_NAMES } from "./marks.js";
import {
  approveRow,
  cancelRetyping,
  commitRetyping,
  finishRetyping,
  startRetyping,
} from "./retyping.js";
import { selectWord } from "./selection.js";
import { getSelectedSpans, state, updateState } from "./state.js";
import { queueTask } from "./tasks.js";
import { sliceSpan, spansOverlap, splitWords } from "./text.js";

/** @param {HTMLElement} element @param {string} rowId */
export function renderRow(element, rowId) {
  const row = state.rows.get(rowId);
  if (!row) return;
  const isRetyping = state.retyping?.rowId === rowId;
  element.ariaCurrent = String(rowId === state.currentRowId);
  updateChildren(element, isRetyping ? [row.id] : [row], () => {
    const isFlagged = row.marks.some((mark) => mark.state === "flagged");
    Object.assign(element, { role: "listitem", tabIndex: -1, className: "row" });
    element.classList.toggle("flagged", isFlagged);
    const edit = { class: "edit quiet", tabindex: -1, "aria-label": "Edit", title: "Edit (E)" };
    const approve = { class: "chip approve", tabindex: -1, title: "Remove the mark for review" };
    return [
      createText(row, "source"),
      isRetyping ? createTextField() : createText(row, "target"),
      createElement(
        "p",
        { class: "location" },
        [row.location, row.comment].filter(Boolean).join(" · "),
      ),
      createElement(
        "div",
        { class: "chips" },
        ...row.marks.map((mark) => createChip(row, mark)),
        row.needsReview && createButton("Approve", () => approveRow(rowId), approve, "V"),
      ),
      !isRetyping && !row.isReadOnly && createButton("✎", () => startRetyping(rowId), edit),
    ];
  });
  highlightSelection(element, state.selection?.rowId === rowId);
}

/** @param {HTMLElement} rowElement @param {boolean} isSelected */
function highlightSelection(rowElement, isSelected) {
  for (const element of rowElement.querySelectorAll(".selected"))
    element.classList.remove("selected");
  if (!isSelected) return;
  const spans = getSelectedSpans();
  for (const element of rowElement.querySelectorAll("[data-start], [data-mark]")) {
    if (!(element instanceof HTMLElement)) continue;
    const { start, end, mark } = element.dataset;
    const span = element.closest(".source") ? spans.sourceSpan : spans.targetSpan;
    const isMatch = mark
      ? mark === state.selection?.markId
      : spansOverlap(span, [Number(start), Number(end)]);
    element.classList.toggle("selected", isMatch);
  }
}

/** Select a word of the row as it is after earlier tasks. @type {typeof selectWord} */
function queueSelection(row, side, span, mark) {
  queueTask(async () => {
    await commitRetyping();
    const current = state.rows.get(row.id);
    const currentMark = current?.marks.find(({ id }) => id === mark?.id);
    const isSpanValid = span && (side === "source" || current?.text === row.text);
    if (current && (currentMark || isSpanValid)) selectWord(current, side, span, currentMark);
  });
}

/** @param {Row} row @param {Side} side */
function createText(row, side) {
  const characters = [...(side === "source" ? row.source : row.text)];
  const attributes = { class: `text ${side}`, dir: "auto", lang: state.settings[side].code };
  const paragraph = createElement("p", attributes);
  let offset = 0;
  /** @param {number} end */
  const appendWords = (end) => {
    for (const { text, span } of splitWords(characters.slice(offset, end).join(""), offset)) {
      paragraph.append(span ? createWord(row, side, text, span) : text);
    }
  };
  const marked = row.marks.flatMap((mark) => {
    const span = mark[`${side}Span`];
    return span ? [{ mark, span }] : [];
  });
  for (const { mark, span } of marked.sort((first, second) => first.span[0] - second.span[0])) {
    if (span[0] < offset) continue;
    appendWords(span[0]);
    paragraph.append(createWord(row, side, characters.slice(...span).join(""), span, mark));
    offset = span[1];
  }
  appendWords(characters.length);
  return paragraph;
}

/** @param {Row} row @param {Side} side @param {string} text @param {Span} span @param {Mark} [mark] */
function createWord(row, side, text, span, mark) {
  const attributes = { class: "word", tabindex: -1, "data-start": span[0], "data-end": span[1] };
  const word = createElement("span", { ...attributes, "data-state": mark?.state }, text);
  if (mark) Object.assign(word, { role: "button", title: STATE_NAMES[mark.state] });
  word.onfocus = () => (word.role = "button"); // until then, a screen reader reads plain prose
  word.onclick = () => {
    const isSelectingText =
      !getSelection()?.isCollapsed && getSelection()?.containsNode(word, true);
    if (!isSelectingText) queueSelection(row, side, span, mark);
  };
  return word;
}

/** @param {Row} row @param {Mark} mark */
function createChip(row, mark) {
  const current = sliceSpan(row.text, mark.targetSpan);
  const replacement = (isWritten(mark) && current) || mark.word;
  const isChange = mark.draftWord && mark.draftWord !== replacement;
  let label = isChange ? `${mark.draftWord} → ${replacement}` : replacement;
  if (!mark.word) label = mark.state === "rejected" ? `dismissed: ${mark.reason}` : mark.reason;
  else if (mark.state === "rejected") label = `kept ${current || mark.draftWord}`;
  else if (mark.state === "edited") label = `edited ${mark.draftWord}`;
  return createButton(label, () => queueSelection(row, "target", null, mark), {
    class: "chip",
    tabindex: -1,
    "data-state": mark.state,
    "data-mark": mark.id,
    "aria-label": `${STATE_NAMES[mark.state]}: ${label}`,
  });
}

function createTextField() {
  const attributes = { "aria-label": "Translation", dir: "auto", lang: state.settings.target.code };
  const field = createElement("textarea", attributes, state.retyping?.text);
  field.oninput = () =>
    updateState({ retyping: state.retyping && { ...state.retyping, text: field.value } });
  field.onkeydown = (event) => {
    if (
      event.isComposing ||
      !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))
    )
      return;
    event.preventDefault();
    (event.key === "Enter" ? finishRetyping : cancelRetyping)();
  };
  const buttons = [
    createButton("Apply", finishRetyping, { class: "primary" }),
    createButton("Cancel", cancelRetyping),
  ];
  return createElement(
    "div",
    { class: "retype" },
    field,
    createElement("div", { class: "actions" }, ...buttons),
  );
}
