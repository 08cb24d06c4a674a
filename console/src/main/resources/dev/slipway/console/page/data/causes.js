// The doctor's causes from the hub and from all members, as one list.

/** @import { Cause } from "./types.js" */
import { derived, fleet, HUB } from "./fleet.js";
import { rank, SEVERITIES } from "./looks.js";

/** @typedef {Cause & {place: string}} Placed where it was found: on a member, or on the hub */

export const causes = derived(["exams"], () => {
  const ofHub = fleet.tables.exams.get(HUB)?.causes ?? [];
  // The hub's doctor follows an unhealthy copy into its member, whose own doctor finds the same.
  const told = new Set(ofHub.flatMap((it) => it.clusters.map((name) => identity(it, name))));
  return [...fleet.tables.exams]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([place, exam]) => exam.causes.map((cause) => ({ ...cause, place })))
    .filter((cause) => !told.has(identity(cause, cause.place)))
    .sort((a, b) => rank(SEVERITIES[a.severity]) - rank(SEVERITIES[b.severity]));
});

/** @param {Cause} cause @param {string} place */
function identity(cause, place) {
  return JSON.stringify([cause.code, cause.subject, place]);
}

/** How many members the doctor has read, and which it could not. */
export const coverage = derived(["exams"], () => {
  const members = [...fleet.tables.exams].filter(([place]) => place !== HUB);
  return {
    read: members.filter(([, exam]) => exam.taken && !exam.missed).length,
    missed: members.filter(([, exam]) => exam.missed),
  };
});
