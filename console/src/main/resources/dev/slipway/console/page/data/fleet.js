// The page's copy of the console's tables.

/** @import { Batch, Contact, Tables } from "./types.js" */

/** The key of the hub among examinations, and of the one row of a table that has no more. */
export const HUB = "";

export const fleet = {
  tables: emptyTables(),
  /** @type {"connecting" | "open" | "lost" | "refused"} How the page stands with the console. */
  link: "connecting",
  /** @type {Date | null} When the console last spoke. */
  heard: null,
  /** Each rises with every change to its table. */
  versions: { session: 0, contact: 0, clusters: 0, workloads: 0, rollouts: 0, exams: 0 },
};

/** @returns {Tables} */
export function emptyTables() {
  return {
    session: new Map(),
    contact: new Map(),
    clusters: new Map(),
    workloads: new Map(),
    rollouts: new Map(),
    exams: new Map(),
  };
}

/** @param {Tables} tables @param {Batch} batch */
export function apply(tables, batch) {
  for (const [topic, key, row] of batch.changes ?? []) {
    /** @type {Map<string, unknown>} */
    const table = tables[topic];
    if (row === null) {
      table.delete(key);
    } else {
      table.set(key, row);
    }
    fleet.versions[topic]++;
  }
}

/** @param {Tables} tables */
export function adopt(tables) {
  fleet.tables = tables;
  for (const topic of /** @type {(keyof Tables)[]} */ (Object.keys(tables))) {
    fleet.versions[topic]++;
  }
}

export function session() {
  return fleet.tables.session.get(HUB);
}

/** @returns {Contact} */
export function contact() {
  return fleet.tables.contact.get(HUB) ?? { state: "loading", why: "", fix: "", asOf: null };
}

export function isLive() {
  return fleet.link === "open" && contact().state === "live";
}

/** Whether an empty table means that there is nothing, and not that nothing is known. */
export function isKnown() {
  return contact().state === "live" || contact().asOf !== null;
}

/**
 * A value that is worked out again only when one of these tables has changed.
 * @template T
 * @param {(keyof Tables)[]} topics
 * @param {() => T} compute
 * @returns {() => T}
 */
export function derived(topics, compute) {
  /** @type {{stamp: number, value: T} | undefined} */
  let last;
  return () => {
    const stamp = topics.reduce((sum, topic) => sum + fleet.versions[topic], 0);
    if (last?.stamp !== stamp) {
      last = { stamp, value: compute() };
    }
    return last.value;
  };
}
