// What the states of marks mean.
/** @import { Mark, MarkState, Row } from "./types.js" */

/** @type {Record<MarkState, string>} */
export const STATE_NAMES = {
  applied: "Applied by ufer",
  suggested: "Suggestion",
  flagged: "Flagged",
  picked: "Your pick",
  rejected: "Rejected",
  edited: "Edited by you",
};

/** Say whether a person has yet to decide on `mark`. @param {Mark} mark */
export const isOpen = (mark) => ["applied", "suggested", "flagged"].includes(mark.state);

/** Say whether the text has the word of `mark`. @param {Mark} mark */
export const isWritten = (mark) => ["applied", "picked"].includes(mark.state);

/** Return the marks of `row` that have a verdict for the review file. @param {Row} row */
export function listVerdicts(row) {
  return row.marks.filter((mark) => mark.isFinding && ["picked", "rejected"].includes(mark.state));
}

/** @param {Row} row @param {Mark} mark @param {MarkState} state @returns {Row} */
export function setMarkState(row, mark, state) {
  const marks = row.marks.map((other) => (other.id === mark.id ? { ...other, state } : other));
  return { ...row, marks };
}
