// Whose page this is, whether it is current, and what it leaves out.

import { causes } from "../data/causes.js";
import { contact, fleet, isLive, session } from "../data/fleet.js";
import { lines } from "../data/lines.js";
import { clusterLook, isProblem, look } from "../data/looks.js";
import { byId, h, harmless, patch } from "../lib/dom.js";
import { clock, count, list } from "../lib/words.js";
import { badge, empty, prose } from "../parts/basics.js";

export function drawStatus() {
  const refused = fleet.link === "refused";
  document.body.classList.toggle("outdated", !isLive());
  byId("fleet", HTMLElement).hidden = refused;
  byId("gate", HTMLElement).hidden = !refused;
  patch(
    byId("gate", HTMLElement),
    empty(
      "This page needs its token",
      "Open the address that `slipway console` has printed. Each run has a new one.",
    ),
  );
  patch(byId("pulse", HTMLElement), badge(pulse()));
  patch(byId("alarm", HTMLElement), alarm());
  patch(byId("session", HTMLElement), identity());
  patch(byId("hidden", HTMLElement), hidden());
}

/** The tab's title and icon tell of trouble while the page is out of sight. */
export function drawTitle() {
  const troubled =
    lines().filter((line) => isProblem(line.look)).length +
    [...fleet.tables.clusters.values()].map(clusterLook).filter(isProblem).length;
  const errors = causes().filter((cause) => cause.severity === "error").length;
  const news = troubled ? `${troubled} in trouble` : errors && count(errors, "error");
  const state = isLive() ? news : pulse().tone !== "idle" && pulse().words;
  document.title = harmless([state, session()?.hub, "Slipway"].filter(Boolean).join(" · "));
  const icon = byId("icon", HTMLLinkElement);
  const file = state ? "icon-trouble.svg" : "icon.svg";
  if (icon.getAttribute("href") !== file && fleet.link === "open") {
    icon.href = file;
  }
}

function pulse() {
  if (fleet.link === "lost" || fleet.link === "refused") {
    return look("bad", "cross", "Disconnected");
  }
  if (contact().state === "stale") {
    return look("warn", "triangle", "Stale");
  }
  return isLive() ? look("good", "dot", "Live") : look("idle", "ring", "Catching up");
}

function alarm() {
  const { state, why, fix, asOf } = contact();
  if (fleet.link === "lost") {
    const cause =
      "The console has stopped, or does not answer. Run `slipway console` again if it has stopped.";
    return notice("bad", state === "live" ? fleet.heard : asOf, cause);
  }
  return state === "stale" && notice("warn", asOf, `${why.replace(/\.?$/, ".")} ${fix}`);
}

/** @param {string} tone @param {Date | string | null} asOf @param {string} cause */
function notice(tone, asOf, cause) {
  const since = asOf ? `Not live since ${clock(asOf)}. ` : "Not live. ";
  return h(`p.notice.${tone}`, {}, h("b", {}, since), prose(cause));
}

function identity() {
  const { hub = "", user = "", namespaces = [] } = session() ?? {};
  const scope = namespaces.length > 3 ? count(namespaces.length, "namespace") : list(namespaces);
  return [h("b", {}, hub), user && ` as ${user}`, scope && `, in ${scope}`];
}

function hidden() {
  const items = session()?.hidden ?? [];
  return (
    items.length > 0 &&
    h(
      "details.notice",
      {},
      h("summary", {}, h("b", {}, "You see part of this fleet."), " What is hidden, and why"),
      h(
        "ul",
        {},
        items.map((words) => h("li", {}, prose(words))),
      ),
    )
  );
}
