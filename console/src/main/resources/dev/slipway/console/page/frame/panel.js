// The details beside a view. It takes the focus when it opens, and gives it back when it closes.

/** @import { Look } from "../data/looks.js" */
/** @import { Route } from "../data/route.js" */
/** @import { Child } from "../lib/dom.js" */
import { isKnown } from "../data/fleet.js";
import { examineUnlessRecent } from "../data/questions.js";
import { linkWith } from "../data/route.js";
import { clusterDetails } from "../details/cluster.js";
import { workloadDetails } from "../details/workload.js";
import { byId, h, patch } from "../lib/dom.js";
import { badge } from "../parts/basics.js";

/** @typedef {{about: string, title: string, look?: Look, content: Child[]}} Details */

const panel = byId("panel", HTMLElement);

let shown = "";
let examined = "";

/** @type {Element | null} */
let opener = null;

export const closingLink = () => linkWith({ workload: "", cluster: "" });

/** @param {Route} route @param {() => void} changed */
export function drawPanel({ workload, cluster }, changed) {
  const subject = workload || cluster ? JSON.stringify([workload, cluster]) : "";
  const hadFocus = panel.contains(document.activeElement);
  panel.hidden = !subject;
  if (subject) {
    fill(subject, workload ? workloadDetails(workload, cluster, changed) : clusterDetails(cluster));
  }
  if (subject !== shown) {
    shown = subject;
    moveFocus(hadFocus);
  }
  if (subject !== examined && isKnown()) {
    examined = subject;
    if (cluster && !workload) {
      examineUnlessRecent(cluster);
    }
  }
}

/** @param {string} subject @param {Details} details */
function fill(subject, { about, title, look, content }) {
  patch(
    panel,
    h(
      "header",
      {},
      h("p.muted", {}, about),
      h(
        "a.close",
        { href: closingLink(), "aria-label": "Close the details" },
        h("i.mark.cross", {}),
      ),
      h("h2", { id: "panel-title" }, title),
      look && badge(look),
    ),
    h(
      "div.content",
      { "data-key": subject, tabindex: 0, role: "region", "aria-labelledby": "panel-title" },
      ...content,
    ),
  );
}

/** @param {boolean} hadFocus */
function moveFocus(hadFocus) {
  if (shown) {
    opener = hadFocus ? opener : document.activeElement;
    /** @type {HTMLElement | null} */ (panel.querySelector(".content"))?.focus();
  } else if (hadFocus) {
    const usable = opener !== document.body && opener?.checkVisibility();
    (usable && opener instanceof HTMLElement ? opener : byId("search", HTMLElement)).focus();
  }
}
