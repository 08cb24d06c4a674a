// Draws one row of the grid, or its headings.

/** @import { Line } from "../data/lines.js" */
/** @import { Cell, Cluster } from "../data/types.js" */
/** @import { Attributes } from "../lib/dom.js" */
import { fleet } from "../data/fleet.js";
import { cellLook, cellOf } from "../data/lines.js";
import { CELLS, clusterLook } from "../data/looks.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/words.js";
import { mark } from "../parts/basics.js";
import { bar, percent, RESOURCES } from "../parts/capacity.js";

const MOST_PIPS = 10;

/** A thousand of these are in sight at once, and a letter is far cheaper to draw than a mark. */
const GLYPHS = new Map([
  [CELLS.healthy, "✓"],
  [CELLS.applied, "•"],
]);

/**
 * @typedef {object} Slice
 * @property {string[]} clusters all of them
 * @property {number[]} columns those to draw
 * @property {boolean} narrow
 * @property {number | undefined} cursor its column, if it is in this row; -1 is the first
 * @property {string} cursorId
 */

/** @param {Slice} slice @param {number} column @param {string} role @returns {Attributes} */
function place(slice, column, role) {
  const before = slice.columns[slice.columns.indexOf(column) - 1] ?? -1;
  const skipped = column - before - 1;
  return {
    role,
    id: slice.cursor === column && slice.cursorId,
    "aria-colindex": column + 2,
    "--skipped": skipped > 0 && skipped,
  };
}

/** @param {Slice} slice */
export function headings(slice) {
  return [
    h(
      "div.names",
      place(slice, -1, "columnheader"),
      h("span", {}, "Workload"),
      h("span.total", {}, "Ready"),
    ),
    ...slice.columns.map((column) => heading(slice, column)),
  ];
}

/** @param {Slice} slice @param {number} column */
function heading(slice, column) {
  const name = slice.clusters[column] ?? "";
  const cluster = fleet.tables.clusters.get(name);
  const look = clusterLook(cluster);
  return h(
    `div.heading.${look.tone}`,
    { ...place(slice, column, "columnheader"), title: `${name}: ${look.words}` },
    h("span.title", {}, mark(look), h("b", {}, name)),
    !slice.narrow &&
      (cluster?.ready ? load(cluster) : h("span.state", { "aria-hidden": "true" }, look.words)),
  );
}

/**
 * A screen reader would repeat it for every cell, and has it in the list of clusters.
 * @param {Cluster} cluster
 */
function load(cluster) {
  const bars = RESOURCES.slice(0, 2).flatMap(({ name, key }) => {
    const share = cluster.capacity[key];
    return share
      ? [h("span", {}, name.slice(0, 3)), bar(share), h("span", {}, percent(share))]
      : [];
  });
  return bars.length
    ? h("span.load", { "aria-hidden": "true" }, bars)
    : h("span.state", { "aria-hidden": "true" }, "No nodes");
}

/** @param {Line} line @param {Slice} slice */
export function cells(line, slice) {
  const { kind, namespace, name } = line.workload;
  const { look } = line;
  return [
    h(
      "div.names",
      { ...place(slice, -1, "rowheader"), title: `${kind} ${namespace}${namespace && "/"}${name}` },
      mark(look),
      h("span.name", {}, h("b", {}, name), " ", h("span.muted", {}, namespace)),
      look.tone !== "good" && h(`span.verdict.${look.tone}`, { "aria-hidden": "true" }, look.words),
      h("span.kind", {}, kind),
      h("span.total", {}, line.wanted > 0 && `${number(line.ready)}/${number(line.wanted)}`),
    ),
    ...slice.columns.map((column) => cell(line, slice, column)),
  ];
}

/** @param {Line} line @param {Slice} slice @param {number} column */
function cell(line, slice, column) {
  const cluster = slice.clusters[column] ?? "";
  const copy = cellOf(line.workload, cluster);
  const at = place(slice, column, "gridcell");
  if (!copy) {
    return h("div.cell.absent", { ...at, "aria-label": `${cluster}: not placed there` }, "·");
  }
  const look = cellLook(copy, cluster);
  const [, ready, wanted] = look === CELLS.unknown ? [null, null, null] : copy;
  const counted = ready !== null && wanted !== null;
  const words = `${cluster}: ${look.words}${counted ? `, ${ready} of ${wanted} ready` : ""}`;
  return h(
    `div.cell.${look.tone}`,
    { ...at, "aria-label": words, title: words },
    (slice.narrow && GLYPHS.get(look)) || h(`i.mark.${look.shape}`, {}),
    !slice.narrow &&
      (counted && copy[0] !== "unapplied" ? replicas(copy) : h("span.word", {}, look.words)),
  );
}

/**
 * A pip for each replica, or in proportion where there are many.
 * @param {Cell} copy
 */
function replicas([, ready, wanted]) {
  const [have, want] = [ready ?? 0, wanted ?? 0];
  const pips = Math.min(want, MOST_PIPS);
  const lit = have >= want ? pips : Math.floor((have / want) * pips);
  return [
    h("span.replicas", {}, `${have}/${want}`),
    h("span.pips", { "--pips": pips, "--lit": lit }),
  ];
}
