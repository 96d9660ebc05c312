// Words and spans. The server counts code points, and JavaScript strings count UTF-16 units.
/** @import { Span } from "./types.js" */

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** @param {string} text @param {Span | null | undefined} span */
export function sliceSpan(text, span) {
  return span ? [...text].slice(...span).join("") : "";
}

/** @param {Span | null | undefined} first @param {Span | null | undefined} second */
export function spansOverlap(first, second) {
  return Boolean(first && second && first[0] < second[1] && second[0] < first[1]);
}

/**
 * Return the parts of `text`, which starts at `offset`. Those that are words have a span.
 * @param {string} text
 * @returns {{text: string, span: Span | null}[]}
 */
export function splitWords(text, offset = 0) {
  return Array.from(segmenter.segment(text), ({ segment }) => {
    const start = offset;
    offset += [...segment].length;
    return { text: segment, span: /\p{L}/u.test(segment) ? [start, offset] : null };
  });
}

/**
 * Return the words in which `text` differs from `other`, between a few words of context.
 * @param {string} text @param {string} other
 * @returns {[before: string, difference: string, after: string]}
 */
export function excerptDifference(text, other) {
  const parts = text.split(/(?<=\s)/);
  const otherParts = other.split(/(?<=\s)/);
  let start = 0;
  let end = parts.length;
  while (start < end && parts[start] === otherParts[start]) start++;
  while (end > start && parts[end - 1] === otherParts.at(end - 1 - parts.length)) end--;
  return [
    (start > 4 ? "… " : "") + parts.slice(Math.max(start - 4, 0), start).join(""),
    parts.slice(start, end).join(""),
    parts.slice(end, end + 4).join("") + (end + 4 < parts.length ? "…" : ""),
  ];
}

/** @param {number} count @param {string} singular */
export function formatCount(count, singular, plural = `${singular}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? singular : plural}`;
}
