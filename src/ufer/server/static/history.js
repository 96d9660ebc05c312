// Changing rows in steps that can be undone.
/** @import { Row } from "./types.js" */
import { applyFilter, includeRows } from "./filter.js";
import { focusRow, focusSelection, refreshSelection } from "./selection.js";
import { indexRows, state, updateState } from "./state.js";
import { queueTask } from "./tasks.js";

/** @param {Row[]} rows @param {boolean} replacesAll @param {Partial<typeof state>} steps */
function writeRows(rows, replacesAll, steps) {
  const allRows = indexRows(replacesAll ? rows : [...state.rows.values(), ...rows]);
  const view = replacesAll && { selection: null, retyping: null, isComposing: !rows.length };
  updateState({ ...steps, ...view, rows: allRows, pendingPick: null, replacedSpan: null });
  if (replacesAll) applyFilter({ view: "all", kind: "", query: "" });
  else includeRows(rows);
}

/** Store `rows` as one step, and return `label`. @param {string} label @param {Row[]} rows */
export function commitRows(label, rows, replacesAll = false) {
  const before = replacesAll
    ? [...state.rows.values()]
    : rows.flatMap((row) => state.rows.get(row.id) ?? []);
  const undoSteps = [...state.undoSteps, { label, before, after: rows, replacesAll }];
  writeRows(rows, replacesAll, { undoSteps, redoSteps: [] });
  return label;
}

/** @param {"undoSteps" | "redoSteps"} origin */
function moveStep(origin) {
  const isUndo = origin === "undoSteps";
  const destination = isUndo ? "redoSteps" : "undoSteps";
  const step = state[origin].at(-1);
  if (!step) return `There is nothing to ${isUndo ? "undo" : "redo"}.`;
  const rows = isUndo ? step.before : step.after;
  const steps = {
    [origin]: state[origin].slice(0, -1),
    [destination]: [...state[destination], step],
  };
  writeRows(rows, step.replacesAll, steps);
  if (rows.some((row) => row.id === state.selection?.rowId)) {
    refreshSelection();
    focusSelection();
  } else if (rows[0] && !step.replacesAll) focusRow(rows[0].id);
  return `${isUndo ? "Undone" : "Redone"}: ${step.label}`;
}

export const undoStep = () => queueTask(() => moveStep("undoSteps"));
export const redoStep = () => queueTask(() => moveStep("redoSteps"));
