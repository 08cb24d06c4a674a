// The small parts that every view is made of.

/** @import { Look } from "../data/looks.js" */
/** @import { Child } from "../lib/dom.js" */
import { contact, fleet, isKnown } from "../data/fleet.js";
import { linkTo, linkWith, route } from "../data/route.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/words.js";

const LONGEST_LIST = 100;

/**
 * A state's shape, with its words for those who cannot see it.
 * @param {Look} look
 */
export function mark(look) {
  return h(`i.mark.${look.tone}.${look.shape}`, { role: "img", "aria-label": look.words });
}

/**
 * A state's shape, and words beside it.
 * @param {Look} look
 */
export function badge(look, words = look.words) {
  return h(`span.badge.${look.tone}`, {}, h(`i.mark.${look.shape}`, {}), words);
}

/**
 * Sentences in which backticks set commands and fields apart.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** @param {string} name */
export function clusterLink(name) {
  return h("a", { href: linkWith({ workload: "", cluster: name }) }, name);
}

/** @param {string} id */
export function workloadLink(id) {
  const name = fleet.tables.workloads.get(id)?.name ?? id;
  return h("a", { href: linkWith({ workload: id, cluster: "" }) }, name);
}

/** @param {string} title @param {string} text @param {Child} [more] @param {Look} [look] */
export function empty(title, text, more, look) {
  const emblem = h(`i.mark.${look?.tone ?? "idle"}.${look?.shape ?? "dashed"}`, {});
  return h(
    "div.empty",
    {},
    h("span.emblem", {}, emblem),
    h("h2", {}, title),
    h("p", {}, prose(text)),
    more,
  );
}

/**
 * What a view shows in place of no rows.
 * @param {number} unfiltered how many there are without the filters
 * @param {() => HTMLElement} none for when there are truly none
 */
export function nothing(unfiltered, none) {
  if (unfiltered > 0) {
    const clear = h("a", { href: linkTo({ view: route().view }) }, "Clear the filters");
    return empty("Nothing matches", "The filters leave nothing to show.", clear);
  }
  if (isKnown()) {
    return none();
  }
  return contact().state === "stale" || fleet.link === "lost"
    ? empty("Nothing is known", "The fleet has not been read.")
    : empty("Reading the fleet", "The hub is being asked.");
}

/**
 * The start of a long list, and a link to all of it.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} draw
 */
export function limited(items, draw) {
  const shown = route().all ? items : items.slice(0, LONGEST_LIST);
  const all = h("a.more", { href: linkWith({ all: "shown" }) }, `Show all ${number(items.length)}`);
  return [...shown.map(draw), shown.length < items.length && all];
}

/** @param {string} title @param {Child[]} content */
export function section(title, ...content) {
  return h("section", { "data-key": title }, h("h3", {}, title), ...content);
}
