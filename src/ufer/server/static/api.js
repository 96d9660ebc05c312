// Requests to the server.
/** @import { Operations, Settings } from "./types.js" */
import { getElement } from "./dom.js";
import { state } from "./state.js";

const DOCUMENT_OPERATIONS = ["word", "pick", "restore", "retype", "uses"];

export class RequestError extends Error {
  /** @param {string} message @param {number} status The HTTP status, or 0 with no response. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} name @param {RequestInit} [options] */
async function fetchJson(name, options) {
  const response = await fetch(`editor/${name}`, options).catch(() => {
    const advice = "Your work is kept in this browser. Start ufer again, and repeat the last step.";
    throw new RequestError(`The server does not answer. ${advice}`, 0);
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({ error: `HTTP ${response.status}` }));
  const isKeyError = response.status === 403 && state.settings.needsKey;
  const message = isKeyError ? "Enter the server's API key at the top, and try again." : error;
  throw new RequestError(message, response.status);
}

/** @returns {Promise<Settings>} */
export const fetchSettings = () => fetchJson("settings");

/**
 * @template {keyof Operations} Name
 * @param {Name} name
 * @param {Operations[Name][0]} fields
 * @returns {Promise<Operations[Name][1]>}
 */
export function callServer(name, fields) {
  const pastedText = !state.settings.file &&
    DOCUMENT_OPERATIONS.includes(name) && {
      sources: Array.from(state.rows.values(), (row) => row.source),
      context: state.context,
    };
  const apiKey = getElement("api-key", HTMLInputElement).value;
  return fetchJson(name, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ api_key: apiKey, ...pastedText, ...fields }),
  });
}
