// Copying and downloading the translation, and the picks as a glossary.
import { callServer } from "./api.js";
import { createElement } from "./dom.js";
import { commitRetyping } from "./retyping.js";
import { state } from "./state.js";
import { queueTask } from "./tasks.js";

async function getTranslation() {
  await commitRetyping();
  return Array.from(state.rows.values(), (row) => row.text).join("\n");
}

/** @param {string} name @param {string} text */
function downloadText(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  createElement("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
  return `Downloaded ${name}.`;
}

export function copyTranslation() {
  queueTask(async () => {
    const text = await getTranslation();
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      throw new Error(
        "The browser does not let this page use the clipboard. Use Download instead.",
      );
    }
    return "Copied the translation.";
  });
}

export function downloadTranslation() {
  queueTask(async () =>
    downloadText(`translation.${state.settings.target.code}.txt`, await getTranslation()),
  );
}

export function downloadGlossary() {
  queueTask(async () => {
    const terms = [...state.rows.values()]
      .flatMap((row) => row.marks)
      .filter((mark) => mark.state === "picked" && mark.lemma)
      .map((mark) => [mark.lemma, mark.word, mark.gloss]);
    if (!terms.length) return "The glossary holds your picks. Pick or accept a word first.";
    return downloadText("glossary.tsv", await callServer("glossary", { terms }));
  }, "Working…");
}
