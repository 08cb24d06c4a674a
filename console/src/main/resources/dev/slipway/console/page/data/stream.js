// Follows the console's feed, and comes back to it after any break.

/** @import { Batch, Tables } from "./types.js" */
import { call } from "./api.js";
import { adopt, apply, emptyTables, fleet } from "./fleet.js";

/** The console speaks every two seconds. */
const SILENCE_MS = 10_000;
const RETRY_MS = 1500;

/** A browser has six connections to a host, so of the hidden tabs only one keeps a feed. */
let keepsWatch = false;

/** @param {() => void} changed */
export async function follow(changed) {
  navigator.locks?.request("watch", () => {
    keepsWatch = true;
    return new Promise(() => {});
  });
  for (;;) {
    if (isWanted()) {
      const end = await read(changed).catch(() => /** @type {const} */ ("lost"));
      if (end === "refused") {
        adopt(emptyTables());
      }
      fleet.link = end;
      changed();
    }
    await pause();
  }
}

function isWanted() {
  return keepsWatch || !document.hidden;
}

/** Ends early when the user comes back to the tab. */
function pause() {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(RETRY_MS);
    signal.addEventListener("abort", resolve);
    document.addEventListener("visibilitychange", resolve, { signal });
  });
}

/**
 * @param {() => void} changed
 * @returns {Promise<"lost" | "refused" | "connecting">} why it has ended
 */
async function read(changed) {
  const connection = new AbortController();
  const allowSilence = () => setTimeout(() => connection.abort(), SILENCE_MS);
  let watchdog = allowSilence();
  try {
    const response = await call("feed", connection.signal);
    if (!response.ok || !response.body) {
      return response.status === 401 ? "refused" : "lost";
    }
    // What is shown stays until its successor is whole.
    const tables = emptyTables();
    for await (const batch of batches(response.body)) {
      clearTimeout(watchdog);
      watchdog = allowSilence();
      take(tables, batch, changed);
      if (!isWanted()) {
        return "connecting";
      }
    }
    return "lost";
  } finally {
    clearTimeout(watchdog);
    connection.abort();
  }
}

/** @param {Tables} tables @param {Batch} batch @param {() => void} changed */
function take(tables, batch, changed) {
  apply(tables, batch);
  if (fleet.tables !== tables) {
    if (batch.more) {
      return;
    }
    adopt(tables);
  }
  fleet.heard = new Date();
  if (batch.changes || fleet.link !== "open") {
    fleet.link = "open";
    changed();
  }
}

/**
 * @param {NonNullable<Response["body"]>} body
 * @returns {AsyncGenerator<Batch>}
 */
async function* batches(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    const lines = next.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      yield JSON.parse(line);
    }
  }
}
