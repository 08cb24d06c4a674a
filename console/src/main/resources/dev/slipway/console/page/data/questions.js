// What the page asks the console about the details that are open.

/** @import { Why } from "./types.js" */
import { ask } from "./api.js";
import { fleet, isLive } from "./fleet.js";

const PATIENCE_MS = 60_000;

/** An explanation also rests on policies and quotas, which the feed does not follow. */
const WHY_LASTS_MS = 15_000;
const WHY_REST_MS = 1000;
const EXAM_LASTS_MS = 60_000;

/**
 * @typedef {object} Inquiry
 * @property {string} id
 * @property {Why} [answer]
 * @property {string} failure why the answer, if there is one, is not the latest
 * @property {unknown[]} basis the rows for which it was asked
 * @property {number} asked
 * @property {boolean} busy
 */

/** @type {Inquiry | undefined} */
let inquiry;

/**
 * The latest explanation of a workload, which is asked for again whenever it may have changed.
 * @param {string} id
 * @param {() => void} changed
 */
export function why(id, changed) {
  if (inquiry?.id !== id) {
    inquiry = { id, failure: "", basis: [], asked: 0, busy: false };
  }
  const basis = [fleet.tables.workloads.get(id), fleet.tables.rollouts.get(id), isLive()];
  const known = inquiry.basis;
  const outdated = basis.some((row, index) => row !== known[index]);
  if (!inquiry.busy && (outdated || Date.now() - inquiry.asked > WHY_LASTS_MS)) {
    Object.assign(inquiry, { basis, asked: Date.now(), busy: true });
    renew(inquiry, changed);
  }
  return inquiry;
}

/** @param {Inquiry} it @param {() => void} changed */
async function renew(it, changed) {
  try {
    it.answer = /** @type {Why} */ (await ask("why", it.id, AbortSignal.timeout(PATIENCE_MS)));
    it.failure = "";
  } catch (error) {
    it.failure = /** @type {Error} */ (error).message;
  }
  changed();
  setTimeout(() => {
    it.busy = false;
    changed();
  }, WHY_REST_MS);
}

/**
 * Has the doctor look again. Its answer comes by the feed, and so does word of a console that is
 * gone.
 * @param {string} place
 */
export function examine(place) {
  ask("examine", place, AbortSignal.timeout(PATIENCE_MS)).catch(() => {});
}

/** @param {string} place */
export function examineUnlessRecent(place) {
  const taken = fleet.tables.exams.get(place)?.taken;
  if (!taken || Date.now() - Date.parse(taken) > EXAM_LASTS_MS) {
    examine(place);
  }
}
