// The senses of the selected word, each with its probability, examples and translations.
/** @import { Mark, Sense, WordInfo } from "./types.js" */
import { createButton, createElement } from "./dom.js";
import { isWritten } from "./marks.js";
import { pickWord } from "./picks.js";
import { state } from "./state.js";
import { formatCount } from "./text.js";

const EXPANDED_SENSE_COUNT = 2;
const EXPANDED_PROBABILITY = 0.05;
/** @type {Record<string, string>} */
const POS_NAMES = { n: "noun", v: "verb", adj: "adjective", adv: "adverb", label: "label" };

/** @param {WordInfo | null} info @param {Mark | undefined} mark @param {boolean} isNumbered */
export function createSenseList(info, mark, isNumbered) {
  if (!info?.senses.length) {
    const text = info
      ? "ufer knows no senses for this word. Type your own, or edit the sentence."
      : "Looking up the senses…";
    return [createElement("p", { class: "muted" }, text)];
  }
  const currentWord = mark && isWritten(mark) ? mark.word : info.currentWord;
  const currentSense =
    info.senses.find((sense) => sense.gloss === mark?.gloss && sense.words.includes(currentWord)) ??
    info.senses.find((sense) => sense.words.includes(currentWord));
  const { expanded = [], collapsed = [] } = Object.groupBy(info.senses, (sense, index) =>
    index < EXPANDED_SENSE_COUNT ||
    sense.probability >= EXPANDED_PROBABILITY ||
    sense === currentSense
      ? "expanded"
      : "collapsed",
  );
  let wordCount = 0;
  /** @param {Sense} sense */
  const createItem = (sense) => {
    const buttons = sense.words.map((word) => {
      const shortcut =
        isNumbered && expanded.includes(sense) && ++wordCount < 10 ? String(wordCount) : undefined;
      const isCurrent = sense === currentSense && word === currentWord;
      const attributes = { "aria-pressed": isCurrent, lang: state.settings.target.code };
      return createButton(word, () => pickWord(word, sense.id), attributes, shortcut);
    });
    return createSense(sense, buttons);
  };
  const summary = createElement("summary", {}, formatCount(collapsed.length, "less likely sense"));
  return [
    createElement("h3", {}, `Senses of “${info.lemma}”`),
    ...expanded.map(createItem),
    collapsed.length > 0 && createElement("details", {}, summary, ...collapsed.map(createItem)),
  ];
}

/** @param {Sense} sense @param {HTMLElement[]} buttons */
function createSense(sense, buttons) {
  const percent = Math.round(100 * sense.probability);
  const bar = createElement("span", { class: "bar" });
  bar.style.setProperty("--share", `${percent}%`);
  const examples = sense.examples.map((example) => {
    const parts = example
      .split("*")
      .map((part, index) => (index % 2 ? createElement("b", {}, part) : part));
    return createElement("p", { class: "example", dir: "auto" }, ...parts);
  });
  return createElement(
    "div",
    { class: "sense" },
    createElement("p", { class: "probability" }, percent ? `${percent}%` : "<1%", bar),
    createElement(
      "p",
      {},
      `${sense.gloss} `,
      createElement("i", { class: "muted" }, POS_NAMES[sense.pos]),
    ),
    ...examples,
    createElement("div", { class: "actions" }, ...buttons),
  );
}
