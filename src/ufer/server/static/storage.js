// Keeping the work in the browser's local storage, for a reload or a restarted server.
/** @import { Row } from "./types.js" */
/** @import { Step } from "./state.js" */
import { state } from "./state.js";
import { showError } from "./tasks.js";

const FORMAT = 1;
const MAX_STORED_STEPS = 100;

/**
 * @typedef {object} StoredWork
 * @property {number} format
 * @property {Row[]} rows Of a file, only those that a person has changed.
 * @property {Row[]} savedRows The same rows, as they were last loaded or saved.
 * @property {Row[]} conflicts
 * @property {string} reviewName
 * @property {Step[]} undoSteps
 * @property {Step[]} redoSteps
 * @property {typeof state.retyping} retyping
 * @property {typeof state.form} form
 * @property {string} context
 * @property {boolean} isComposing
 */

/** @type {Set<string>} The rows of a file that have ever differed from it. */
const changedIds = new Set();
let isReadOnly = false;

export function getStorageKey() {
  const { file, source, target } = state.settings;
  return `ufer:${file ? file.id : `${source.code}:${target.code}`}`;
}

/** @returns {StoredWork | null} */
export function readWork() {
  try {
    /** @type {StoredWork | null} */
    const work = JSON.parse(localStorage.getItem(getStorageKey()) ?? "null");
    if (work && work.format !== FORMAT) throw new Error("it needs a later ufer");
    for (const row of work?.rows ?? []) changedIds.add(row.id);
    return work;
  } catch (error) {
    isReadOnly = true;
    const cause = error instanceof Error ? error.message : error;
    showError(
      `The work stored in this browser cannot be read (${cause}). It is left as it is, so new work will not survive a reload.`,
    );
    return null;
  }
}

/** @returns {StoredWork} */
export function describeWork() {
  const { savedRows, conflicts, retyping, form, context, isComposing } = state;
  for (const [id, row] of state.rows) if (row !== savedRows.get(id)) changedIds.add(id);
  const rows = [...state.rows.values()].filter((row) => changedIds.has(row.id));
  return {
    format: FORMAT,
    rows,
    savedRows: rows.flatMap((row) => savedRows.get(row.id) ?? []),
    conflicts,
    reviewName: state.settings.file?.reviewName ?? "",
    undoSteps: state.undoSteps.slice(-MAX_STORED_STEPS),
    redoSteps: state.redoSteps.slice(-MAX_STORED_STEPS),
    retyping,
    form,
    context,
    isComposing,
  };
}

/** Store the work. If the storage is too small for its undo history, store it without that. */
export function writeWork() {
  if (isReadOnly) return;
  const work = describeWork();
  for (const version of [work, { ...work, undoSteps: [], redoSteps: [] }]) {
    try {
      return localStorage.setItem(getStorageKey(), JSON.stringify(version));
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
    }
  }
  showError(
    "The browser's storage is full. Save or download your work before you close this page.",
  );
}
