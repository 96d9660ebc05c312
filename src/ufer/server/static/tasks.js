// Running actions one after another, and showing their status and errors.
import { createButton, createElement, getElement } from "./dom.js";

let queue = Promise.resolve();

/** @param {string} message */
export function showStatus(message) {
  getElement("status").textContent = message;
}

/** @param {string} message @param {HTMLElement[]} buttons */
export function showError(message, ...buttons) {
  const text = createElement("p", {}, message);
  const dismiss = createButton("Dismiss", clearError, { class: "quiet" });
  const content = createElement("div", { class: "actions" }, text, ...buttons, dismiss);
  getElement("error").replaceChildren(content);
}

function clearError() {
  getElement("error").replaceChildren();
}

/**
 * Run `task` after all earlier ones, so that it sees their results even if keys are typed ahead.
 * @param {() => string | void | Promise<string | void>} task It may return a status message.
 * @param {string} [busyMessage] The status while it runs.
 */
export function queueTask(task, busyMessage) {
  queue = queue.then(async () => {
    if (busyMessage) {
      clearError();
      showStatus(busyMessage);
      document.body.ariaBusy = "true";
    }
    try {
      const message = await task();
      if (message || busyMessage) showStatus(message ?? "");
    } catch (error) {
      showStatus("");
      showError(error instanceof Error ? error.message : String(error));
    }
    document.body.ariaBusy = "false";
  });
}
