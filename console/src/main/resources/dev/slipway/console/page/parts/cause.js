// One of the doctor's causes, with its fix.

/** @import { Placed } from "../data/causes.js" */
import { fleet, HUB } from "../data/fleet.js";
import { SEVERITIES } from "../data/looks.js";
import { h } from "../lib/dom.js";
import { ago, count } from "../lib/words.js";
import { clusterLink, mark, prose, workloadLink } from "./basics.js";

const MOST_LINKS = 8;

/** @param {Placed} cause */
export function causeCard(cause) {
  const look = SEVERITIES[cause.severity];
  const seen = [...cause.evidence, ...cause.symptoms];
  return h(
    `article.cause.${look.tone}`,
    { "data-key": [cause.place, cause.code, cause.subject].join(" ") },
    h("header", {}, mark(look), h("b", {}, cause.subject), h("span.code", {}, cause.code)),
    h("p", {}, prose(cause.message)),
    cause.fix && h("p.fix", {}, h("b", {}, "Fix"), h("span", {}, prose(cause.fix))),
    cause.place !== HUB &&
      cause.fix.includes("`kubectl ") &&
      h(
        "p.hint",
        {},
        prose(`For this member, \`slipway fleet kubectl -C ${cause.place}\` is its kubectl.`),
      ),
    seen.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, `Evidence and effects, ${count(seen.length, "line")}`),
        h("pre", {}, seen.join("\n")),
      ),
    whereabouts(cause),
  );
}

/** @param {Placed} cause */
function whereabouts({ place, workloads, clusters }) {
  const links = [
    ...workloads.slice(0, MOST_LINKS).map(workloadLink),
    ...clusters.slice(0, MOST_LINKS).map(clusterLink),
  ];
  const more = workloads.length + clusters.length - links.length;
  const taken = fleet.tables.exams.get(place)?.taken;
  return h(
    "footer",
    {},
    h(
      "span",
      {},
      "Found on ",
      place === HUB ? "the hub" : clusterLink(place),
      taken && `, ${ago(taken)}`,
    ),
    links.length > 0 && h("span.links", {}, "Concerns", links, more > 0 && `and ${more} more`),
  );
}

/** @param {string} place */
export function examineButton(place) {
  const running = fleet.tables.exams.get(place)?.running;
  return h(
    "button",
    { type: "button", "data-examine": place, "aria-disabled": String(Boolean(running)) },
    running ? "Examining…" : "Examine again",
  );
}
