// Staged rollouts: those that need somebody first, and the complete ones last.

/** @import { Line } from "../data/lines.js" */
/** @import { Route } from "../data/route.js" */
/** @import { Rollout } from "../data/types.js" */
/** @import { View } from "../frame/stage.js" */
import { lines } from "../data/lines.js";
import { COMPLETE, isProblem, phaseLook, rank } from "../data/looks.js";
import { matcher } from "../data/route.js";
import { h } from "../lib/dom.js";
import { badge, empty, limited, nothing, workloadLink } from "../parts/basics.js";
import { progress, revisions } from "../parts/rollout.js";

/** @param {Route} route @returns {View} */
export function rolloutsView(route) {
  const matches = matcher(route.q);
  const all = lines().flatMap((line) =>
    line.rollout
      ? [{ line, rollout: line.rollout, look: phaseLook(line.rollout.report.phase) }]
      : [],
  );
  const chosen = all
    .filter(({ line, look }) => (!route.problems || isProblem(look)) && matches(line.text))
    .sort((a, b) => rank(a.look) - rank(b.look));
  return {
    tally: { shown: chosen.length, total: all.length, noun: "rollout" },
    content: chosen.length
      ? limited(chosen, ({ line, rollout }) => card(line, rollout))
      : nothing(all.length, none),
  };
}

function none() {
  return empty(
    "No staged rollouts",
    "Give a policy `spec.rollout`, and each change to its workloads goes through the clusters stage by stage.",
  );
}

/** @param {Line} line @param {Rollout} rollout */
function card({ id, workload }, rollout) {
  const look = phaseLook(rollout.report.phase);
  return h(
    "article.rollout",
    { "data-key": id },
    h(
      "header",
      {},
      h("h2", {}, workloadLink(id)),
      h(
        "span.muted",
        {},
        [workload.namespace, workload.kind, revisions(rollout.report)].filter(Boolean).join(" · "),
      ),
      badge(look),
    ),
    look !== COMPLETE && progress(rollout),
  );
}
