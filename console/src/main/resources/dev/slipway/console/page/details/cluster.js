// One cluster: its capacity, its components, and what the doctor has found there.

/** @import { Cluster, Component, Exam } from "../data/types.js" */
/** @import { Details } from "../frame/panel.js" */
import { causes } from "../data/causes.js";
import { fleet, isKnown } from "../data/fleet.js";
import { CELLS, clusterLook } from "../data/looks.js";
import { linkTo } from "../data/route.js";
import { h } from "../lib/dom.js";
import { ago, clock, count, number } from "../lib/words.js";
import { badge, mark, prose, section } from "../parts/basics.js";
import { gauge, RESOURCES } from "../parts/capacity.js";
import { causeCard, examineButton } from "../parts/cause.js";
import { copies } from "../views/clusters.js";

/** @param {string} name @returns {Details} */
export function clusterDetails(name) {
  const cluster = fleet.tables.clusters.get(name);
  const held = copies().get(name);
  if (!held) {
    const words = isKnown() ? "It is not among the clusters that you can see." : "Reading…";
    return { about: "Cluster", title: name, content: [h("p.lead", {}, words)] };
  }
  const exam = fleet.tables.exams.get(name);
  return {
    about: "Cluster",
    title: name,
    look: clusterLook(cluster),
    content: [
      !cluster && h("p.notice", {}, "Its health and capacity are not among what you can see."),
      cluster && !cluster.ready && h("p.lead", {}, prose(cluster.message)),
      h("dl.facts", {}, workloads(name, held), cluster ? facts(cluster) : []),
      cluster && capacity(cluster),
      section(
        exam?.missed && exam.taken ? "Components, as last read" : "Components",
        components(exam),
      ),
      section("Doctor", findings(name, exam)),
    ],
  };
}

/** @param {string} name @param {{all: number, troubled: number}} held */
function workloads(name, { all, troubled }) {
  const ailing = linkTo({ on: name, problems: "only" });
  return [
    h("dt", {}, "Workloads"),
    h(
      "dd.links",
      {},
      h("a", { href: linkTo({ on: name }) }, count(all, "object")),
      troubled > 0 &&
        h("a", { href: ailing }, badge(CELLS.degraded, `${number(troubled)} in trouble`)),
    ),
  ];
}

/** @param {Cluster} cluster */
function facts({ version, mode, nodes, place, labels, taints, capacity: shares }) {
  const waiting = shares.pods?.waiting ?? 0;
  /** @param {string[]} words */
  const tags = (words) =>
    words.length > 0 &&
    h(
      "span.tags",
      {},
      words.map((it) => h("code", {}, it)),
    );
  return Object.entries({
    Kubernetes: version,
    Mode: mode,
    Nodes: nodes && `${nodes.readyNum} of ${nodes.totalNum} ready`,
    Waiting: waiting > 0 && `${count(waiting, "pod")} without a node`,
    Place: place.join(" · "),
    Labels: tags(labels),
    Taints: tags(taints),
  }).flatMap(([term, value]) => (value ? [h("dt", {}, term), h("dd", {}, value)] : []));
}

/** @param {Cluster} cluster */
function capacity(cluster) {
  return section(
    cluster.ready ? "Requested by pods" : "Requested by pods, as last heard",
    h(
      "dl.facts",
      {},
      RESOURCES.flatMap((it) => [h("dt", {}, it.name), h("dd", {}, gauge(it, cluster))]),
    ),
  );
}

/** @param {Exam | undefined} exam */
function components(exam) {
  if (!exam?.taken || exam.componentsMissed) {
    return h(
      "p.muted",
      {},
      prose(exam?.componentsMissed || (exam?.missed ? "Not known." : "Reading…")),
    );
  }
  return exam.components.length
    ? h("ul.entries", {}, exam.components.map(component))
    : h(
        "p.muted",
        {},
        prose(
          "Slipway has installed none here. A ClusterConfiguration and `slipway apply` add them.",
        ),
      );
}

/** @param {Component} it */
function component({ stack, name, charts, lacks }) {
  return h(
    "li",
    { "data-key": `${stack} ${name}` },
    mark(lacks.length ? CELLS.failing : CELLS.healthy),
    h("b", {}, name),
    h("span.aside", {}, charts.join(", ")),
    lacks.map((words) => h("p.said", {}, words)),
  );
}

/** @param {string} name @param {Exam | undefined} exam */
function findings(name, exam) {
  const found = causes().filter((it) => it.place === name || it.clusters.includes(name));
  const words = outcome(exam, found.length);
  return [
    h("div.extent", {}, h("p", {}, prose(words)), examineButton(name)),
    ...found.map(causeCard),
  ];
}

/** @param {Exam | undefined} exam @param {number} found */
function outcome(exam, found) {
  if (exam?.missed) {
    return exam.taken ? `${exam.missed} This is from ${clock(exam.taken)}.` : exam.missed;
  }
  return exam?.taken
    ? `${found ? count(found, "finding") : "No trouble found"}, ${ago(exam.taken)}.`
    : "Not examined yet.";
}
