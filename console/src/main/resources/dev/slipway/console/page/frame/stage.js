// Shows the chosen view under its filters.

/** @import { Line } from "../data/lines.js" */
/** @import { Route } from "../data/route.js" */
/** @import { Child } from "../lib/dom.js" */
import { Grid } from "../grid/grid.js";
import { byId, patch } from "../lib/dom.js";
import { clustersView } from "../views/clusters.js";
import { doctorView } from "../views/doctor.js";
import { rolloutsView } from "../views/rollouts.js";
import { workloadsView } from "../views/workloads.js";
import { drawFilters } from "./filters.js";

/**
 * @typedef {object} View
 * @property {{shown: number, total: number, noun: string}} tally
 * @property {{lines: Line[], clusters: string[]}} [grid]
 * @property {Child} [content] in place of the grid
 */

const VIEWS = {
  workloads: workloadsView,
  clusters: clustersView,
  rollouts: rolloutsView,
  doctor: doctorView,
};

const viewport = byId("grid", HTMLElement);
const list = byId("list", HTMLElement);
const grid = new Grid(viewport);

let filtered = "";

/** @param {Route} route */
export function drawStage(route) {
  const view = VIEWS[route.view](route);
  drawFilters(route, view.tally);
  viewport.hidden = !view.grid;
  list.hidden = Boolean(view.grid);
  patch(list, view.content);
  const filters = JSON.stringify([
    route.view,
    route.q,
    route.namespace,
    route.kind,
    route.on,
    route.problems,
  ]);
  if (filters !== filtered) {
    filtered = filters;
    list.scrollTo(0, 0);
    grid.rewind();
  }
  if (view.grid) {
    grid.show(view.grid.lines, view.grid.clusters, route.workload);
  }
}

/** Takes the keyboard to what the filters have left. */
export function focusResults() {
  (viewport.hidden ? list.querySelector("a") : viewport)?.focus();
}
