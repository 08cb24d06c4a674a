// Root causes on the hub and on the members, and how far the doctor has looked.

/** @import { Route } from "../data/route.js" */
/** @import { View } from "../frame/stage.js" */
import { causes, coverage } from "../data/causes.js";
import { fleet, HUB } from "../data/fleet.js";
import { clusterNames } from "../data/lines.js";
import { CELLS } from "../data/looks.js";
import { matcher } from "../data/route.js";
import { h } from "../lib/dom.js";
import { ago, count } from "../lib/words.js";
import { clusterLink, empty, limited, nothing, prose } from "../parts/basics.js";
import { causeCard, examineButton } from "../parts/cause.js";

/** @param {Route} route @returns {View} */
export function doctorView(route) {
  const matches = matcher(route.q);
  const chosen = causes()
    .filter((it) => !route.problems || it.severity !== "info")
    .filter((it) =>
      matches(
        [it.code, it.subject, it.message, it.place, it.clusters, it.workloads].join().toLowerCase(),
      ),
    );
  const total = causes().length;
  const grave = chosen.filter((it) => it.severity !== "info");
  const notes = chosen.filter((it) => it.severity === "info");
  return {
    tally: { shown: chosen.length, total, noun: "finding" },
    content: [
      extent(),
      ...limited(grave, causeCard),
      grave.length === 0 && !(route.q && notes.length) && nothing(route.q ? total : 0, none),
      notes.length > 0 &&
        h(
          "details.notes",
          { open: route.q !== "" && "open" },
          h("summary", {}, count(notes.length, "note")),
          limited(notes, causeCard),
        ),
    ],
  };
}

function none() {
  const hub = fleet.tables.exams.get(HUB);
  if (!hub?.taken && !hub?.missed) {
    return empty("The doctor is looking", "Causes appear here as they are found.");
  }
  return hub.missed || coverage().read < clusterNames().length
    ? empty("No trouble found so far", "Not every cluster has been examined.")
    : empty(
        "No trouble found",
        "The doctor goes on with its rounds while this page is open.",
        null,
        CELLS.healthy,
      );
}

function extent() {
  const hub = fleet.tables.exams.get(HUB);
  const { read, missed } = coverage();
  const members = `${read} of ${count(clusterNames().length, "member")}`;
  const ofHub = hub?.taken
    ? `The hub was examined ${ago(hub.taken)}`
    : "The hub has not been examined";
  return h(
    "div.extent",
    {},
    h("p", {}, `${ofHub}; ${members} examined. `, prose(hub?.missed ?? "")),
    examineButton(HUB),
    missed.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, `${count(missed.length, "member")} could not be examined`),
        h(
          "ul",
          {},
          missed.map(([name, exam]) => h("li", {}, clusterLink(name), ": ", prose(exam.missed))),
        ),
      ),
  );
}
