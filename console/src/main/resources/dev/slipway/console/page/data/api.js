// Calls the console with its token, which arrives once, in the address's fragment.

import { keep, recall } from "./storage.js";

/** It is kept only once it has been accepted, so that no link can replace a good one. */
let offered = "";

/** Takes a token out of the address bar, where a deep link would pass it on. */
export function takeToken() {
  const found = /^#token=([\w-]*)/.exec(location.hash);
  if (found) {
    offered = found[1] ?? "";
    history.replaceState(null, "", "#/workloads");
  }
}

/**
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<Response>}
 */
export async function call(path, signal) {
  const token = offered || recall("token");
  const response = await fetch(`api/${path}`, {
    signal,
    headers: { Authorization: `Bearer ${token}` },
  });
  if (offered && token === offered) {
    offered = "";
    if (response.status === 401) {
      return call(path, signal);
    }
    keep("token", token);
  }
  return response;
}

/**
 * Fails with words for the user.
 * @param {"why" | "examine"} question
 * @param {string} subject
 * @param {AbortSignal} signal
 * @returns {Promise<unknown>}
 */
export async function ask(question, subject, signal) {
  const response = await call(`${question}?of=${encodeURIComponent(subject)}`, signal).catch(() => {
    throw new Error("The console does not answer.");
  });
  const answer = await response.json();
  if (!response.ok) {
    throw new Error(answer.message);
  }
  return answer;
}
