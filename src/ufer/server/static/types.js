// The types of the server's data, as in editor/schema.py. Offsets count code points.

/**
 * @typedef {[start: number, end: number]} Span
 * @typedef {"source" | "target"} Side
 * @typedef {"applied" | "suggested" | "flagged" | "picked" | "rejected" | "edited"} MarkState
 *
 * @typedef {object} Mark An edit of one word or, with no `word`, a warning about the row.
 * @property {string} id
 * @property {string} kind
 * @property {MarkState} state
 * @property {string} reason
 * @property {Span | null} sourceSpan
 * @property {Span | null} targetSpan
 * @property {string} lemma
 * @property {string} gloss
 * @property {string} word
 * @property {string} draftWord
 * @property {number | null} probability
 * @property {boolean} isFinding
 *
 * @typedef {object} Row A row is never mutated, so identity shows whether it has changed.
 * @property {string} id
 * @property {string} source
 * @property {string} draft
 * @property {string} text
 * @property {Mark[]} marks
 * @property {boolean} isRetyped
 * @property {boolean} needsReview
 * @property {boolean} isReadOnly
 * @property {string} location
 * @property {string} comment
 *
 * @typedef {{id: string, pos: string, gloss: string, probability: number, examples: string[], words: string[]}} Sense
 * @typedef {{sourceSpan: Span | null, targetSpan: Span | null}} WordSpans
 * @typedef {WordSpans & {lemma: string, currentWord: string, senses: Sense[]}} WordInfo
 * @typedef {{row: Row, markId: string, variants: Row[], reason: string}} PickResult
 * @typedef {{code: string, name: string}} Language
 * @typedef {{id: string, name: string, reviewName: string}} FileInfo
 * @typedef {{source: Language, target: Language, needsKey: boolean, file?: FileInfo}} Settings
 *
 * @typedef {object} Operations The request and the response of each route under /editor.
 * @property {[{source: string, translation: string, context: string}, Row[]]} text
 * @property {[WordSpans & {row: Row}, WordInfo]} word
 * @property {[WordSpans & {row: Row, word: string, senseId: string, isTyped: boolean}, PickResult]} pick
 * @property {[{row: Row, markId: string}, PickResult]} restore
 * @property {[{row: Row, text: string}, Row]} retype
 * @property {[{senseId: string, word: string}, {rowId: string, sourceSpan: Span}[]]} uses
 * @property {[{terms: string[][]}, string]} glossary
 * @property {[{}, {revision: string, rows: Row[]}]} open
 * @property {[{revision: string, rows: Row[], savedVerdicts: Record<string, string[]>}, {revision: string, changedCount: number, notice: string}]} save
 */

export {};
