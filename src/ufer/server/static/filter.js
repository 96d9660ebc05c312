// Which rows the list shows.
/** @import { Row } from "./types.js" */
/** @import { Filter } from "./state.js" */
import { isOpen } from "./marks.js";
import { state, updateState } from "./state.js";

/** @type {Record<string, {label: string, includes: (row: Row) => boolean, emptyText: string}>} */
export const VIEWS = {
  open: {
    label: "Open",
    includes: (row) => row.marks.some(isOpen),
    emptyText: "No finding is open. Choose All to read every entry.",
  },
  unapproved: {
    label: "Unapproved",
    includes: (row) => row.needsReview,
    emptyText: "Every entry is approved.",
  },
  changed: {
    label: "Changed",
    includes: (row) => row.text !== row.draft,
    emptyText: "Nothing has changed yet. Choose Open or All, and pick a word.",
  },
  all: {
    label: "All",
    includes: (row) => /\S/.test(row.source) || /\S/.test(row.text),
    emptyText: "There is no text.",
  },
};

/** Ignore letter case and the marks of shortcuts, as in "Sa_ve". @param {string} text */
const normalizeText = (text) => text.toLowerCase().replace(/[_&]/g, "");

/** Change the filter, and select the visible rows again. @param {Partial<Filter>} changes */
export function applyFilter(changes = {}) {
  const filter = { ...state.filter, ...changes };
  const query = normalizeText(filter.query.trim());
  /** @param {Row} row */
  const isVisible = (row) =>
    VIEWS[filter.view]?.includes(row) &&
    (!filter.kind || row.marks.some((mark) => mark.kind === filter.kind)) &&
    (!query ||
      normalizeText([row.source, row.text, row.location, row.comment].join("\n")).includes(query));
  const visibleIds = [...state.rows.values()].filter(isVisible).map((row) => row.id);
  const isCurrentVisible = visibleIds.includes(state.currentRowId);
  updateState({
    filter,
    visibleIds,
    ...(!isCurrentVisible && { currentRowId: "", selection: null }),
  });
}

/** Show `rows` whatever the filter, so that no change is hidden. @param {Row[]} rows */
export function includeRows(rows) {
  const ids = new Set([...state.visibleIds, ...rows.map((row) => row.id)]);
  if (ids.size > state.visibleIds.length) {
    updateState({ visibleIds: [...state.rows.keys()].filter((id) => ids.has(id)) });
  }
}
