// The header, the filters and the progress count.
import { createButton, createElement, getButton, getElement, updateChildren } from "./dom.js";
import { copyTranslation, downloadGlossary, downloadTranslation } from "./exports.js";
import { listUnsavedRows, saveFile } from "./file_mode.js";
import { applyFilter, VIEWS } from "./filter.js";
import { redoStep, undoStep } from "./history.js";
import { isOpen } from "./marks.js";
import { state } from "./state.js";
import { formatCount } from "./text.js";

const kindSelect = getElement("kind", HTMLSelectElement);
const searchInput = getElement("search", HTMLInputElement);

export function initializeToolbar() {
  const { source, target, file, needsKey } = state.settings;
  getElement("title").append(createElement("b", {}, file?.name), `${source.name} → ${target.name}`);
  getElement("columns").replaceChildren(
    ...[source, target].map(({ name }) => createElement("span", {}, name)),
  );
  const handlers = {
    undo: undoStep,
    redo: redoStep,
    export: downloadGlossary,
    download: downloadTranslation,
    copy: copyTranslation,
    save: saveFile,
  };
  for (const [id, handler] of Object.entries(handlers)) getButton(id).onclick = handler;
  for (const view of Object.keys(VIEWS)) {
    getElement("views").append(
      createButton("", () => applyFilter({ view }), { id: `view-${view}` }),
    );
  }
  kindSelect.onchange = () => applyFilter({ kind: kindSelect.value });
  searchInput.oninput = () => applyFilter({ query: searchInput.value });
  const keyInput = getElement("api-key", HTMLInputElement);
  keyInput.hidden = !needsKey;
  if (needsKey) keyInput.value = sessionStorage.getItem("ufer:key") ?? "";
  keyInput.oninput = () => sessionStorage.setItem("ufer:key", keyInput.value);
}

export function renderToolbar() {
  const {
    settings: { file },
    filter,
  } = state;
  const rows = [...state.rows.values()];
  const marks = rows.flatMap((row) => row.marks);
  const hasRows = rows.length > 0 && !state.isComposing;
  getButton("undo").disabled = !state.undoSteps.length;
  getButton("redo").disabled = !state.redoSteps.length;
  getButton("export").hidden = !hasRows;
  for (const id of ["copy", "download", "edit-source"])
    getButton(id).hidden = !hasRows || Boolean(file);

  const unsavedCount = file ? listUnsavedRows().length : 0;
  getButton("save").hidden = !file || !hasRows;
  getButton("save").disabled = !unsavedCount && !state.retyping;
  getButton("save").textContent = unsavedCount ? `Save (${unsavedCount})` : "Save";
  document.title = file ? `${unsavedCount ? "• " : ""}${file.name} – ufer` : "ufer";

  for (const [view, { label, includes }] of Object.entries(VIEWS)) {
    const button = getButton(`view-${view}`);
    const count = rows.filter(includes).length;
    updateChildren(button, [count], () => [
      new Text(`${label} `),
      createElement("span", { class: "muted" }, count.toLocaleString("en")),
    ]);
    button.ariaPressed = String(view === filter.view);
    button.hidden = view === "unapproved" && !count && view !== filter.view;
  }
  const kinds = [...new Set([filter.kind, ...marks.map((mark) => mark.kind)])]
    .filter(Boolean)
    .sort();
  updateChildren(kindSelect, [kinds.join()], () => [
    new Option("All kinds", ""),
    ...kinds.map((kind) => new Option(kind)),
  ]);
  kindSelect.value = filter.kind;
  kindSelect.hidden = kinds.length < 2 && !filter.kind;
  if (searchInput.value !== filter.query) searchInput.value = filter.query;

  const noMatch = "No entry matches. Clear the search, or choose All and All kinds.";
  const emptyText = filter.query || filter.kind ? noMatch : VIEWS[filter.view]?.emptyText;
  getElement("empty").textContent = state.visibleIds.length ? "" : (emptyText ?? "");
  const findings = marks.filter((mark) => mark.kind !== "pick" || isOpen(mark));
  const settledCount = findings.length - findings.filter(isOpen).length;
  const progress = `${settledCount} of ${formatCount(findings.length, "finding")} settled`;
  getElement("progress").textContent = hasRows && findings.length ? progress : "";
}
