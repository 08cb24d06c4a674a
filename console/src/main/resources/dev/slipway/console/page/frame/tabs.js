// The four views, each with its state in a few words: together, the fleet at a glance.

/** @import { Look } from "../data/looks.js" */
/** @import { Route } from "../data/route.js" */
import { causes, coverage } from "../data/causes.js";
import { fleet, HUB, isKnown, session } from "../data/fleet.js";
import { clusterNames, lines } from "../data/lines.js";
import {
  CELLS,
  COMPLETE,
  clusterLook,
  isProblem,
  phaseLook,
  rank,
  SEVERITIES,
  TONES,
} from "../data/looks.js";
import { linkTo, VIEWS } from "../data/route.js";
import { byId, h, patch } from "../lib/dom.js";
import { count, number } from "../lib/words.js";
import { badge } from "../parts/basics.js";

/**
 * @typedef {object} Summary
 * @property {string} title
 * @property {string} figure
 * @property {string} words that follow the figure
 * @property {Look[]} looks one for each thing that it counts
 * @property {string} flag what needs attention, or ""
 */

/** @type {Record<Route["view"], () => Summary>} */
const SUMMARIES = { workloads, clusters, rollouts, doctor };

/** @param {Route} route */
export function drawTabs(route) {
  patch(
    byId("tabs", HTMLElement),
    VIEWS.map((view) => {
      const { title, figure, words, looks, flag } = SUMMARIES[view]();
      const worst = looks.reduce((a, b) => (rank(b) < rank(a) ? b : a), CELLS.healthy);
      return h(
        "a.tab",
        { href: linkTo({ view }), "aria-current": view === route.view && "page" },
        h("span.title", {}, title),
        flag && badge(worst, flag),
        h(
          "span.figure",
          {},
          isKnown() || looks.length ? [h("b", {}, figure), ` ${words}`] : h("b", {}, "–"),
        ),
        spectrum(looks),
      );
    }),
  );
}

/** @param {Look[]} looks */
function spectrum(looks) {
  return h(
    "span.spectrum",
    {},
    TONES.toReversed().map((tone) => {
      const share = looks.filter((it) => it.tone === tone).length;
      return share > 0 && h(`span.${tone}`, { "--share": (100 * share) / looks.length });
    }),
  );
}

/** @param {Look[]} looks @param {string} words */
function problems(looks, words) {
  const total = looks.filter(isProblem).length;
  return total ? `${number(total)} ${words}` : "";
}

/** @returns {Summary} */
function workloads() {
  const looks = lines().map((line) => line.look);
  return {
    title: "Workloads",
    figure: number(looks.filter((it) => !isProblem(it)).length),
    words: looks.length ? `of ${number(looks.length)} in order` : "so far",
    looks,
    flag: problems(looks, "in trouble"),
  };
}

/** @returns {Summary} */
function clusters() {
  const all = [...fleet.tables.clusters.values()];
  const looks = all.map(clusterLook);
  const hidden = session()?.clustersHidden;
  return {
    title: "Clusters",
    figure: hidden ? "–" : number(all.filter((it) => it.ready).length),
    words: hidden ? "hidden from you" : `of ${number(all.length)} Ready`,
    looks,
    flag: problems(looks, "in trouble"),
  };
}

/** @returns {Summary} */
function rollouts() {
  const looks = [...fleet.tables.rollouts.values()].map((it) => phaseLook(it.report.phase));
  const waiting = looks.filter((it) => it === phaseLook("AwaitingPromotion")).length;
  return {
    title: "Rollouts",
    figure: number(looks.filter((it) => it !== COMPLETE).length),
    words: "unfinished",
    looks,
    flag: problems(looks, "in trouble") || (waiting ? `${waiting} at a gate` : ""),
  };
}

/** @returns {Summary} */
function doctor() {
  const looks = causes()
    .map((cause) => SEVERITIES[cause.severity])
    .filter(isProblem);
  const errors = looks.filter((it) => it === SEVERITIES.error).length;
  const hub = fleet.tables.exams.get(HUB);
  const places = clusterNames().length + 1;
  const read = coverage().read + +Boolean(hub?.taken && !hub.missed);
  const noun = looks.length === 1 ? "cause" : "causes";
  const words = read < places ? `${noun}, ${read} of ${places} examined` : noun;
  return {
    title: "Doctor",
    figure: read ? number(looks.length) : "–",
    words: read ? words : "not examined yet",
    looks: looks.length || read < places ? looks : [CELLS.healthy],
    flag: errors ? count(errors, "error") : "",
  };
}
