// The grid's rows and columns for a route, and what stands in for an empty one.

/** @import { Line } from "../data/lines.js" */
/** @import { Route } from "../data/route.js" */
/** @import { View } from "../frame/stage.js" */
import { session } from "../data/fleet.js";
import { cellLook, cellOf, chosenLines, clusterNames, lines } from "../data/lines.js";
import { isProblem } from "../data/looks.js";
import { list } from "../lib/words.js";
import { empty, nothing } from "../parts/basics.js";

const FEW_CLUSTERS = 12;

/** @param {Route} route @returns {View} */
export function workloadsView(route) {
  const chosen = chosenLines(route);
  const tally = { shown: chosen.length, total: lines().length, noun: "object" };
  return chosen.length
    ? { tally, grid: { lines: chosen, clusters: columns(chosen, route) } }
    : { tally, content: nothing(tally.total, none) };
}

/**
 * In a large fleet a filter chooses columns too, or what it has found would be out of sight.
 * @param {Line[]} chosen
 * @param {Route} route
 */
function columns(chosen, { q, namespace, kind, on, problems }) {
  if (on) {
    return [on];
  }
  if (clusterNames().length <= FEW_CLUSTERS || !(q || namespace || kind || problems)) {
    return clusterNames();
  }
  return clusterNames().filter((name) =>
    chosen.some(({ workload }) => {
      const cell = cellOf(workload, name);
      return cell && (!problems || isProblem(cellLook(cell, name)));
    }),
  );
}

function none() {
  const { namespaces = [], hidden = [] } = session() ?? {};
  if (!namespaces.length && hidden.length) {
    return empty("No workloads that you may see", "What is hidden from you is listed above.");
  }
  return empty(
    namespaces.length ? `No workloads in ${list(namespaces)}` : "No workloads yet",
    "Apply a Deployment and a PropagationPolicy that selects it. It appears here at once, with a cell for each of its clusters.",
  );
}
