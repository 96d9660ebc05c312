// The keyboard shortcuts, and the dialog that lists them.
import { createElement, getButton, getElement } from "./dom.js";
import { saveFile } from "./file_mode.js";
import { redoStep, undoStep } from "./history.js";
import { acceptMark, applyToAllUses, rejectMark } from "./picks.js";
import { approveRow, commitRetyping, startRetyping } from "./retyping.js";
import {
  focusRow,
  focusSelection,
  moveToMark,
  moveToRow,
  moveToWord,
  waitForSenses,
} from "./selection.js";
import { state } from "./state.js";
import { queueTask } from "./tasks.js";

/** Holding one of these down must not decide the findings that follow. */
const DECISION_KEYS = ["a", "r", "v"];
const dialog = getElement("shortcuts", HTMLDialogElement);

/** @typedef {{label: string, description: string, actions: Record<string, () => void>, isForFiles?: boolean}} Shortcut */

/** Queue `action`, after any open text field is committed. @param {() => unknown} action */
const deferAction = (action) => () =>
  queueTask(async () => {
    await commitRetyping();
    action();
  });

/** @type {Shortcut[]} The keys of `actions` are as `getKeyName` returns them. */
const SHORTCUTS = [
  {
    label: "J K",
    description: "Next or previous finding",
    actions: { j: deferAction(() => moveToMark(1)), k: deferAction(() => moveToMark(-1)) },
  },
  { label: "A", description: "Accept", actions: { a: acceptMark } },
  {
    label: "R",
    description: "Keep the draft's word, go back to it, or dismiss",
    actions: { r: rejectMark },
  },
  {
    label: "1–9",
    description: "Pick a listed word or version",
    actions: Object.fromEntries(
      [..."123456789"].map((digit) => [digit, () => clickNumbered(digit)]),
    ),
  },
  {
    label: "T",
    description: "Type your own word",
    actions: { t: deferAction(() => getElement("own-input").focus()) },
  },
  {
    label: "Shift+A",
    description: "Use the pick for every use in its sense",
    actions: { "shift+a": applyToAllUses },
  },
  { label: "E", description: "Edit the sentence", actions: { e: () => startRetyping() } },
  {
    label: "V",
    description: "Approve an entry marked for review",
    actions: { v: () => approveRow() },
    isForFiles: true,
  },
  { label: "U Ctrl+Z", description: "Undo", actions: { u: undoStep, "ctrl+z": undoStep } },
  {
    label: "Shift+U Ctrl+Y",
    description: "Redo",
    actions: { "shift+u": redoStep, "ctrl+y": redoStep, "ctrl+shift+z": redoStep },
  },
  {
    label: "↓ ↑",
    description: "Next or previous row",
    actions: {
      arrowdown: deferAction(() => moveToRow(1)),
      arrowup: deferAction(() => moveToRow(-1)),
    },
  },
  {
    label: "→ ←",
    description: "Next or previous word; Enter opens it",
    actions: {
      arrowright: deferAction(() => moveToWord(1)),
      arrowleft: deferAction(() => moveToWord(-1)),
    },
  },
  {
    label: "Esc",
    description: "Close the panel",
    actions: { escape: deferAction(() => focusRow(state.currentRowId)) },
  },
  { label: "/", description: "Search", actions: { "/": focusSearch } },
  { label: "Ctrl+S", description: "Save", actions: { "ctrl+s": saveFile }, isForFiles: true },
  { label: "?", description: "This list", actions: { "?": () => dialog.showModal() } },
];

function focusSearch() {
  focusRow(state.currentRowId); // a narrow window hides the filters while the panel is open
  getElement("search", HTMLInputElement).focus();
  getElement("search", HTMLInputElement).select();
}

/** @param {string} digit */
function clickNumbered(digit) {
  queueTask(async () => {
    await waitForSenses();
    const button = document.querySelector(`#details:not([hidden]) [aria-keyshortcuts="${digit}"]`);
    if (button instanceof HTMLElement) button.click();
  });
}

/** @param {KeyboardEvent} event */
function getKeyName({ key, ctrlKey, metaKey, shiftKey }) {
  const hasShift = shiftKey && /^[a-z]/i.test(key); // a layout may need Shift for "/" or a digit
  return `${ctrlKey || metaKey ? "ctrl+" : ""}${hasShift ? "shift+" : ""}${key.toLowerCase()}`;
}

/** @param {KeyboardEvent} event @param {Record<string, () => void>} actions */
function handleKey(event, actions) {
  const { target } = event;
  if (!(target instanceof HTMLElement) || !event.key || event.defaultPrevented) return;
  if (event.altKey || event.isComposing || dialog.open || state.isComposing) return;
  const name = getKeyName(event);
  let action = actions[name];
  if (target.matches("input, textarea, select") && name !== "ctrl+s") {
    const leavesField = name === "escape" || (name === "enter" && target.id === "search");
    action = leavesField ? focusSelection : undefined;
  } else if (target.matches(".word") && ["enter", " "].includes(name))
    action = () => target.click();
  else if (name.startsWith("arrow") && target.closest("#panel")) action = undefined;
  if (!action) return;
  event.preventDefault();
  if (!(event.repeat && DECISION_KEYS.includes(name))) action();
}

export function initializeKeyboard() {
  const shortcuts = SHORTCUTS.filter(({ isForFiles }) => state.settings.file || !isForFiles);
  for (const { label, description } of shortcuts) {
    const keys = label.split(" ").flatMap((key) => [createElement("kbd", {}, key), " "]);
    dialog
      .querySelector("dl")
      ?.append(createElement("dt", {}, ...keys), createElement("dd", {}, description));
  }
  const actions = Object.assign({}, ...shortcuts.map((shortcut) => shortcut.actions));
  document.addEventListener("keydown", (event) => handleKey(event, actions));
  getButton("help").onclick = () => dialog.showModal();
}
