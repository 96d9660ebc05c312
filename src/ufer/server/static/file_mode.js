// A file under review: loading it with the stored work, saving it, and conflicts with the disk.
/** @import { Row } from "./types.js" */
/** @import { Step } from "./state.js" */
/** @import { StoredWork } from "./storage.js" */
import { callServer, RequestError } from "./api.js";
import { createButton, createElement, getElement, updateChildren } from "./dom.js";
import { applyFilter, VIEWS } from "./filter.js";
import { commitRows } from "./history.js";
import { listVerdicts } from "./marks.js";
import { commitRetyping } from "./retyping.js";
import { indexRows, state, updateState } from "./state.js";
import { describeWork } from "./storage.js";
import { queueTask, showError } from "./tasks.js";
import { formatCount } from "./text.js";

/** Return all that saving `row` writes, for comparison. @param {Row | undefined} row */
function serializeRow(row) {
  const verdicts = row && state.settings.file?.reviewName ? listVerdicts(row) : [];
  return JSON.stringify([
    row?.text,
    row?.needsReview,
    verdicts.map((mark) => [mark.id, mark.state, mark.word]),
  ]);
}

export function listUnsavedRows() {
  return [...state.rows.values()].filter((row) => {
    const saved = state.savedRows.get(row.id);
    return row !== saved && serializeRow(row) !== serializeRow(saved);
  });
}

/** Load the file, and restore `work` in each entry that it still fits. @param {StoredWork | null} work */
export async function loadFile(work) {
  const { revision, rows: fileRows } = await callServer("open", {});
  const [rows, savedRows] = [indexRows(fileRows), indexRows(fileRows)];
  const bases = indexRows(work?.savedRows ?? []);
  const conflicts = [...(work?.conflicts ?? [])];
  const restoredIds = new Set();
  for (const row of work?.rows ?? []) {
    const [base = row, current] = [bases.get(row.id), rows.get(row.id)];
    if (!current || ![base.text, row.text].includes(current.text)) {
      if (row.text !== base.text) conflicts.push(row);
      continue;
    }
    const needsReview = (row.needsReview === base.needsReview ? current : row).needsReview;
    const isNew = (/** @type {{id: string}} */ mark) => !row.marks.some(({ id }) => id === mark.id);
    const marks = [...row.marks, ...(current.text === row.text ? current.marks.filter(isNew) : [])];
    rows.set(row.id, {
      ...row,
      needsReview,
      marks,
      location: current.location,
      comment: current.comment,
    });
    if (work?.reviewName === state.settings.file?.reviewName) {
      savedRows.set(row.id, { ...current, marks: base.marks });
    }
    restoredIds.add(row.id);
  }
  const isRestored = (/** @type {Step} */ step) =>
    step.after.every((row) => restoredIds.has(row.id));
  const [undoSteps, redoSteps] = [work?.undoSteps, work?.redoSteps].map(
    (steps) => steps?.filter(isRestored) ?? [],
  );
  const retyping = work?.retyping && rows.has(work.retyping.rowId) ? work.retyping : null;
  const isFirstLoad = !state.revision;
  updateState({
    revision,
    rows,
    savedRows,
    conflicts,
    undoSteps,
    redoSteps,
    retyping,
    selection: null,
  });
  const hasRows = (/** @type {string} */ view) =>
    [...rows.values()].some((row) => VIEWS[view]?.includes(row));
  const view = (!retyping && ["open", "unapproved"].find(hasRows)) || "all";
  applyFilter(isFirstLoad ? { view } : {});
}

function reloadFile() {
  queueTask(async () => {
    await loadFile(describeWork());
    return "Reloaded the file with your changes. Save to write them.";
  }, "Checking the file again…");
}

export function saveFile() {
  queueTask(async () => {
    await commitRetyping();
    const { file } = state.settings;
    const rows = listUnsavedRows();
    if (!file || !rows.length) return "There is nothing to save.";
    const savedVerdicts = Object.fromEntries(
      rows.map((row) => [
        row.id,
        listVerdicts(state.savedRows.get(row.id) ?? row).map(({ id }) => id),
      ]),
    );
    try {
      const result = await callServer("save", { revision: state.revision, rows, savedVerdicts });
      updateState({ revision: result.revision, savedRows: state.rows });
      if (result.notice) showError(result.notice);
      const verdicts = file.reviewName
        ? `the verdicts to ${file.reviewName}`
        : "no verdicts, as no --review file is named";
      return `Saved ${formatCount(result.changedCount, "entry", "entries")} to ${file.name}, and ${verdicts}.`;
    } catch (error) {
      if (!(error instanceof RequestError && error.status === 409)) throw error;
      showError(
        `${file.name} has changed on disk, so nothing was saved. Reload it to combine it with your changes.`,
        createButton("Reload the file", reloadFile, { class: "primary" }),
      );
    }
  }, "Saving…");
}

/** @param {Row} conflict @param {boolean} usesOwnVersion */
function resolveConflict(conflict, usesOwnVersion) {
  queueTask(() => {
    const label = usesOwnVersion ? commitRows("Used your version of an entry.", [conflict]) : "";
    updateState({ conflicts: state.conflicts.filter((other) => other !== conflict) });
    return label;
  });
}

export function renderConflicts() {
  updateChildren(getElement("conflicts"), [state.conflicts], () =>
    state.conflicts.map((conflict) => {
      const current = state.rows.get(conflict.id);
      const fileVersion = current
        ? `now has “${current.text}” in the file`
        : "is no longer in the file";
      return createElement(
        "div",
        { class: "actions" },
        createElement(
          "p",
          {},
          `“${conflict.source}” ${fileVersion}. Your unsaved version is “${conflict.text}”.`,
        ),
        current && createButton("Use mine", () => resolveConflict(conflict, true)),
        createButton("Discard mine", () => resolveConflict(conflict, false)),
      );
    }),
  );
}
