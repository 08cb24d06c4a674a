// How much of a cluster its pods request.

/** @import { Cluster, Share } from "../data/types.js" */
import { h } from "../lib/dom.js";
import { bytesOf, number } from "../lib/words.js";

const TIGHT = 0.9;

/**
 * @typedef {{name: string, key: keyof Cluster["capacity"], words: (share: Share) => string}} Resource
 * @type {Resource[]}
 */
export const RESOURCES = [
  {
    name: "CPU",
    key: "cpu",
    words: (it) => `${number(it.requested)} of ${number(it.total)} cores`,
  },
  { name: "Memory", key: "memory", words: (it) => bytesOf(it.requested, it.total) },
  { name: "Pods", key: "pods", words: (it) => `${number(it.requested)} of ${number(it.total)}` },
];

/** @param {Share} share */
export const percent = (share) => `${Math.round((100 * share.requested) / share.total)}%`;

/** @param {Share} share */
export function bar(share) {
  const used = share.requested / share.total;
  return h(used + share.waiting / share.total >= TIGHT ? "span.meter.tight" : "span.meter", {
    "--used": used.toFixed(3),
    "--asked": (used + share.waiting / share.total).toFixed(3),
  });
}

/**
 * A bar under its figures.
 * @param {Resource} resource
 * @param {Cluster} cluster
 */
export function gauge(resource, cluster) {
  const share = cluster.capacity[resource.key];
  if (!share) {
    return h("span.muted", {}, "None");
  }
  return h(
    cluster.ready ? "div.gauge" : "div.gauge.outdated",
    { title: cluster.ready ? "Requested by pods" : "As last heard" },
    h("b", {}, percent(share)),
    h("span.muted", {}, resource.words(share)),
    bar(share),
  );
}
