// Every cluster's health and capacity, the ailing first.

/** @import { Route } from "../data/route.js" */
/** @import { Cluster } from "../data/types.js" */
/** @import { View } from "../frame/stage.js" */
import { derived, fleet, session } from "../data/fleet.js";
import { cellLook, clusterNames } from "../data/lines.js";
import { CELLS, clusterLook, isProblem, rank } from "../data/looks.js";
import { matcher } from "../data/route.js";
import { h } from "../lib/dom.js";
import { ago, number } from "../lib/words.js";
import { badge, clusterLink, empty, nothing } from "../parts/basics.js";
import { gauge, RESOURCES } from "../parts/capacity.js";

const COLUMNS = ["Cluster", "Health", "Nodes", "CPU", "Memory", "Pods", "Workloads", "Components"];

/** By cluster, how many copies it has, and how many of those are in trouble. */
export const copies = derived(["workloads", "clusters"], () => {
  const counts = new Map(clusterNames().map((name) => [name, { all: 0, troubled: 0 }]));
  for (const { cells } of fleet.tables.workloads.values()) {
    for (const name in cells) {
      const [tally, cell] = [counts.get(name), cells[name]];
      if (tally && cell) {
        tally.all++;
        tally.troubled += +isProblem(cellLook(cell, name));
      }
    }
  }
  return counts;
});

/** @param {Route} route @returns {View} */
export function clustersView(route) {
  const matches = matcher(route.q);
  const chosen = clusterNames()
    .flatMap((name) => {
      const cluster = fleet.tables.clusters.get(name);
      return cluster ? [{ name, cluster, look: clusterLook(cluster) }] : [];
    })
    .filter(({ name, look }) => !route.problems || isProblem(look) || ailingComponents(name) > 0)
    .filter(({ name, cluster, look }) => {
      const { mode, version, place, labels, taints } = cluster;
      return matches([name, look.words, mode, version, place, labels, taints].join().toLowerCase());
    })
    .sort((a, b) => rank(a.look) - rank(b.look));
  const total = fleet.tables.clusters.size;
  const table = h(
    "table.clusters",
    { "aria-label": "Clusters" },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        COLUMNS.map((title) => h("th", { scope: "col" }, title)),
      ),
    ),
    h(
      "tbody",
      {},
      chosen.map(({ name, cluster }) => row(name, cluster, route)),
    ),
  );
  return {
    tally: { shown: chosen.length, total, noun: "cluster" },
    content: chosen.length ? table : nothing(total, none),
  };
}

function none() {
  return session()?.clustersHidden
    ? empty(
        "The clusters are hidden from you",
        "The grid still names those that your workloads are on.",
      )
    : empty("No clusters yet", "Add one with `slipway fleet join NAME --cluster-kubeconfig FILE`.");
}

/** @param {string} name @param {Cluster} cluster @param {Route} route */
function row(name, cluster, route) {
  const { all = 0, troubled = 0 } = copies().get(name) ?? {};
  const about = [cluster.version, cluster.mode, ...cluster.place].filter(Boolean).join(" · ");
  const since = !cluster.ready && cluster.since && `Since ${ago(cluster.since)}`;
  return h(
    "tr",
    { "data-key": name, "aria-current": route.cluster === name && "true" },
    h("th", { scope: "row" }, clusterLink(name), h("small", {}, about)),
    h("td", {}, badge(clusterLook(cluster)), h("small", {}, since || cluster.taints.join(", "))),
    h("td", {}, cluster.nodes && `${cluster.nodes.readyNum}/${cluster.nodes.totalNum}`),
    RESOURCES.map((resource) => h("td.capacity", {}, gauge(resource, cluster))),
    h("td", {}, number(all), troubled > 0 && h("small", {}, trouble(cluster, troubled))),
    h("td", {}, components(name)),
  );
}

/** @param {Cluster} cluster @param {number} troubled */
function trouble(cluster, troubled) {
  return cluster.ready
    ? badge(CELLS.degraded, `${number(troubled)} in trouble`)
    : badge(CELLS.unknown);
}

/** @param {string} name */
function ailingComponents(name) {
  return fleet.tables.exams.get(name)?.components.filter((it) => it.lacks.length).length ?? 0;
}

/** @param {string} name */
function components(name) {
  const exam = fleet.tables.exams.get(name);
  const missed = exam?.missed || exam?.componentsMissed;
  if (!exam?.taken || missed) {
    return h("span.muted", { title: missed }, missed ? "Not known" : "Not read yet");
  }
  const [all, ailing] = [exam.components.length, ailingComponents(name)];
  if (all === 0) {
    return h("span.muted", {}, "None");
  }
  return ailing
    ? badge(CELLS.degraded, `${all - ailing} of ${all} healthy`)
    : badge(CELLS.healthy, `${all} healthy`);
}
