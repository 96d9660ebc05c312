// Pasted text: the form for it, and translating or checking it.
/** @import { StoredWork } from "./storage.js" */
import { callServer } from "./api.js";
import { getButton, getElement } from "./dom.js";
import { applyFilter } from "./filter.js";
import { commitRows } from "./history.js";
import { isOpen } from "./marks.js";
import { commitRetyping } from "./retyping.js";
import { indexRows, state, updateState } from "./state.js";
import { queueTask } from "./tasks.js";
import { formatCount } from "./text.js";

const MAX_CHARACTERS = 50_000;
const fields = {
  source: getElement("source", HTMLTextAreaElement),
  translation: getElement("translation", HTMLTextAreaElement),
  context: getElement("context", HTMLInputElement),
};

export function initializeForm() {
  const form = getElement("compose", HTMLFormElement);
  const { source, target } = state.settings;
  getElement("source-label").textContent = source.name;
  getElement("translation-label").textContent = target.name;
  fields.source.lang = source.code;
  fields.translation.lang = target.code;
  form.oninput = () => {
    const { source, translation, context } = fields;
    updateState({
      form: { source: source.value, translation: translation.value, context: context.value },
    });
  };
  form.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    queueTask(submitText, state.form.translation.trim() ? "Checking…" : "Translating…");
  };
  getButton("back").onclick = () => updateState({ isComposing: false });
  getButton("edit-source").onclick = () => {
    queueTask(async () => {
      await commitRetyping();
      updateState({ isComposing: true, selection: null });
      fields.source.focus();
    });
  };
}

/** @param {StoredWork | null} work */
export function restoreText(work) {
  if (work) {
    const { rows, undoSteps, redoSteps, retyping, form, context, isComposing } = work;
    const view = { isComposing, selection: null };
    updateState({ rows: indexRows(rows), undoSteps, redoSteps, retyping, form, context, ...view });
  } else updateState({ isComposing: true });
  fields.source.value = state.form.source;
  fields.translation.value = state.form.translation;
  fields.context.value = state.form.context;
  applyFilter();
}

export function renderForm() {
  getElement("compose").hidden = !state.isComposing;
  getButton("back").hidden = !state.rows.size;
  getButton("submit").textContent = state.form.translation.trim() ? "Check" : "Translate";
}

async function submitText() {
  const { form } = state;
  if (!form.source.trim())
    throw new Error(`Paste or type some ${state.settings.source.name} text first.`);
  if ([form.source, form.translation].some((text) => [...text].length > MAX_CHARACTERS)) {
    throw new Error(
      `A text may have ${formatCount(MAX_CHARACTERS, "character")}. Split it, or use ufer translate on a file.`,
    );
  }
  getButton("submit").disabled = true;
  const newRows = await callServer("text", form).finally(
    () => (getButton("submit").disabled = false),
  );
  // A paragraph with the same source and draft as before keeps the person's decisions.
  const oldRows = Map.groupBy(state.rows.values(), (row) =>
    JSON.stringify([row.source, row.draft]),
  );
  const rows = newRows.map((row) => {
    const old = oldRows.get(JSON.stringify([row.source, row.draft]))?.shift();
    const isDecided = old && (old.isRetyped || !old.marks.every(isOpen));
    return isDecided ? { ...old, id: row.id } : row;
  });
  updateState({ context: form.context });
  const label = commitRows(
    form.translation.trim() ? "Checked the translation." : "Translated the text.",
    rows,
    true,
  );
  getElement("scroller").focus();
  const hasMarks = rows.some((row) => row.marks.length);
  return `${label} ${hasMarks ? "Click a marked word, or press J." : "Nothing was found. Click any word for its senses."}`;
}
