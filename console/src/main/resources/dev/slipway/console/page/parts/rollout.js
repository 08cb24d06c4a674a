// A staged rollout, from its first stage to its last.

/** @import { Rollout, RolloutReport, Stage, Step } from "../data/types.js" */
import { session } from "../data/fleet.js";
import { COMPLETE, phaseLook, stepLook } from "../data/looks.js";
import { h } from "../lib/dom.js";
import { clock } from "../lib/words.js";
import { mark, prose } from "./basics.js";

/** A stage with more clusters shows them as marks alone. */
const MOST_NAMED = 8;

/** @param {Rollout} rollout */
export function progress({ report, advice }) {
  const due = report.phase === "Soaking" ? "The soak ends at" : "Its deadline is";
  return [
    h("p", {}, prose(report.message), report.due && ` ${due} ${clock(report.due)}.`),
    session()?.clustersHidden
      ? h("p.muted", {}, "Its stages are hidden, since they choose by the clusters' labels.")
      : h(
          "ol.stages",
          {},
          report.stages.map((stage) => stageBox(stage, report)),
        ),
    advice && h("p.fix", {}, h("b", {}, "Next"), h("span", {}, prose(advice))),
  ];
}

/** @param {RolloutReport} report */
export function revisions({ revision, stableRevision }) {
  return revision === stableRevision || stableRevision === 0
    ? `Revision ${revision}`
    : `Revision ${stableRevision} → ${revision}`;
}

/** @param {Stage} stage @param {RolloutReport} report */
function stageBox({ name, clusters }, report) {
  const done = clusters.filter(
    (it) => it.revision === report.revision && stepLook(it.state).tone === "good",
  ).length;
  const current = name === report.stage && phaseLook(report.phase) !== COMPLETE;
  return h(
    "li.stage-box",
    { "aria-current": current && "step" },
    h("header", {}, h("b", {}, name), h("span.muted", {}, `${done} of ${clusters.length}`)),
    h("span.meter", { "--used": (done / Math.max(clusters.length, 1)).toFixed(3) }),
    clusters.length > MOST_NAMED
      ? h("p.steps", {}, clusters.map(stepMark))
      : h("ul", {}, clusters.map(stepLine)),
  );
}

/** @param {Step} step */
function stepLine(step) {
  const look = stepLook(step.state);
  return h(
    "li",
    { title: step.message || undefined },
    mark(look),
    h("span.name", {}, step.name),
    h("span.muted", {}, `${look.words}, rev. ${step.revision}`),
  );
}

/** @param {Step} step */
function stepMark(step) {
  const look = stepLook(step.state);
  const words = `${step.name}: ${look.words}, revision ${step.revision}`;
  return h("span", { title: words }, mark({ ...look, words }));
}
