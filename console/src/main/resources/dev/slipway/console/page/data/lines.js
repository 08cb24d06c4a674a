// The workloads as the grid lists them: each judged as a whole, and problems first.

/** @import { Cell, Rollout, Workload } from "./types.js" */
/** @import { Look } from "./looks.js" */
/** @import { Route } from "./route.js" */
import { derived, fleet } from "./fleet.js";
import { CELLS, COMPLETE, isProblem, look, phaseLook, rank } from "./looks.js";
import { matcher } from "./route.js";

/**
 * @typedef {object} Line
 * @property {string} id
 * @property {Workload} workload
 * @property {Rollout | undefined} rollout
 * @property {string} roster the clusters, and which were Ready, when it was judged
 * @property {string[]} unlisted those of its clusters that are not among them
 * @property {Look} look
 * @property {number} ready
 * @property {number} wanted 0 unless its pods are counted
 * @property {string} order
 * @property {string} text what a search looks at
 */

const UNPLACED = look("bad", "bar", "Not placed");
const DELETING = look("idle", "arrow", "Deleting");
const NOWHERE = look("idle", "ring", "On no cluster");

/** @type {WeakMap<Workload, Line>} */
const judged = new WeakMap();

const awayClusters = derived(
  ["clusters"],
  () => new Set([...fleet.tables.clusters].filter(([, it]) => !it.ready).map(([name]) => name)),
);

export const lines = derived(["workloads", "rollouts", "clusters"], () => {
  const roster = [...fleet.tables.clusters.keys(), "away", ...awayClusters()].join();
  return [...fleet.tables.workloads]
    .map(([id, workload]) => {
      const rollout = fleet.tables.rollouts.get(id);
      let line = judged.get(workload);
      if (!line || line.roster !== roster || line.rollout !== rollout) {
        line = judge(id, workload, rollout, roster);
        judged.set(workload, line);
      }
      return line;
    })
    .sort((a, b) => (a.order < b.order ? -1 : 1));
});

/** Every cluster that is listed or that a workload names, since the list may be hidden. */
export const clusterNames = derived(["workloads", "clusters"], () => {
  const names = new Set(fleet.tables.clusters.keys());
  for (const line of lines()) {
    for (const name of line.unlisted) {
      names.add(name);
    }
  }
  const collator = new Intl.Collator("en", { numeric: true });
  const away = awayClusters();
  return [...names].sort((a, b) => +away.has(b) - +away.has(a) || collator.compare(a, b));
});

/**
 * A cluster may be called "constructor".
 * @param {Workload} workload
 * @param {string} cluster
 */
export function cellOf(workload, cluster) {
  return Object.hasOwn(workload.cells, cluster) ? workload.cells[cluster] : undefined;
}

/**
 * What a cluster said before it went away is no longer known.
 * @param {Cell} cell
 * @param {string} cluster
 */
export function cellLook(cell, cluster, away = awayClusters()) {
  return cell[0] !== "leaving" && away.has(cluster) ? CELLS.unknown : CELLS[cell[0]];
}

/** @param {Route} route */
export function chosenLines({ q, namespace, kind, on, problems }) {
  const matches = matcher(q);
  return lines().filter((line) => {
    const cell = cellOf(line.workload, on);
    return (
      (!namespace || line.workload.namespace === namespace) &&
      (!kind || line.workload.kind === kind) &&
      (!on || cell) &&
      (!problems || isProblem(cell ? cellLook(cell, on) : line.look)) &&
      matches(line.text)
    );
  });
}

/**
 * @param {string} id
 * @param {Workload} workload
 * @param {Rollout | undefined} rollout
 * @param {string} roster
 * @returns {Line}
 */
function judge(id, workload, rollout, roster) {
  const looks = new Set(ownLooks(workload, rollout));
  const away = awayClusters();
  let ready = 0;
  let wanted = 0;
  for (const cluster in workload.cells) {
    const cell = /** @type {Cell} */ (workload.cells[cluster]);
    const its = cellLook(cell, cluster, away);
    looks.add(its);
    if (cell[1] !== null || its === CELLS.unknown || its === CELLS.unapplied) {
      ready += its === CELLS.unknown ? 0 : (cell[1] ?? 0);
      wanted += cell[2] ?? 0;
    }
  }
  const worst = [...looks].sort((a, b) => gravity(a) - gravity(b))[0] ?? NOWHERE;
  const { kind, namespace, name, policy } = workload;
  return {
    id,
    workload,
    rollout,
    roster,
    unlisted: Object.keys(workload.cells).filter((it) => !fleet.tables.clusters.has(it)),
    look: worst,
    ready,
    wanted,
    order: [gravity(worst), workload.runsPods ? 0 : 1, namespace || "~", name, id].join(" "),
    text: `${kind} ${namespace}/${name} ${policy} ${worst.words}`.toLowerCase(),
  };
}

/** @param {Workload} workload @param {Rollout | undefined} rollout */
function ownLooks(workload, rollout) {
  if (workload.deleting) {
    return [DELETING];
  }
  const phase = rollout ? phaseLook(rollout.report.phase) : COMPLETE;
  return [...(workload.unplaced ? [UNPLACED] : []), ...(phase === COMPLETE ? [] : [phase])];
}

/**
 * One lost cluster makes thousands unknown, which must not bury what is known to ail.
 * @param {Look} it
 */
function gravity(it) {
  return 2 * rank(it) + +(it === CELLS.unknown);
}
