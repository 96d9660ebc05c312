// Starts the editor, and renders it after each change of the state.
import { fetchSettings } from "./api.js";
import { getElement } from "./dom.js";
import { loadFile, renderConflicts } from "./file_mode.js";
import { initializeKeyboard } from "./keyboard.js";
import { initializePanel, renderPanel } from "./panel.js";
import { renderRow } from "./row_view.js";
import { focusSelection } from "./selection.js";
import { listeners, state } from "./state.js";
import { getStorageKey, readWork, writeWork } from "./storage.js";
import { queueTask } from "./tasks.js";
import { initializeForm, renderForm, restoreText } from "./text_mode.js";
import { initializeToolbar, renderToolbar } from "./toolbar.js";
import { renderList } from "./virtual_list.js";

const STORED_FIELDS = ["rows", "savedRows", "conflicts", "retyping", "form", "isComposing"];
let isRestoring = false;

/** @param {Partial<typeof state>} changes */
function handleChanges(changes) {
  const focused = document.activeElement;
  getElement("workspace").hidden = state.isComposing;
  renderForm();
  renderToolbar();
  renderConflicts();
  renderList(state.visibleIds, renderRow);
  renderPanel();
  if (focused && !focused.isConnected) focusSelection();
  if (!isRestoring && STORED_FIELDS.some((name) => name in changes)) writeWork();
}

async function restoreWork() {
  isRestoring = true;
  try {
    await (state.settings.file ? loadFile : restoreText)(readWork());
  } finally {
    isRestoring = false;
  }
}

queueTask(async () => {
  state.settings = await fetchSettings();
  initializeToolbar();
  initializeForm();
  initializePanel();
  initializeKeyboard();
  listeners.push(handleChanges);
  // Another tab has changed the work. Taking it over keeps this tab from overwriting it.
  addEventListener("storage", ({ key }) => key === getStorageKey() && queueTask(restoreWork));
  await restoreWork();
  getElement(state.isComposing ? "source" : "scroller").focus();
  return state.isComposing ? "" : "Press J for the next finding, or ? for all keys.";
}, "Loading…");
