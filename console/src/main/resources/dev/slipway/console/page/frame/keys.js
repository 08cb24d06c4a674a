// The shortcuts, and the dialog that lists them.

import { CELLS } from "../data/looks.js";
import { go, linkTo, refine, route, VIEWS } from "../data/route.js";
import { keep, recall } from "../data/storage.js";
import { byId, h, patch } from "../lib/dom.js";
import { badge } from "../parts/basics.js";
import { closingLink } from "./panel.js";
import { focusResults } from "./stage.js";
import { nextTheme } from "./theme.js";

const help = byId("help", HTMLDialogElement);
const search = byId("search", HTMLInputElement);
const enabled = byId("shortcuts", HTMLInputElement);

/** @type {Map<string, () => void>} */
const SHORTCUTS = new Map([
  ["/", () => search.select()],
  ["?", () => help.showModal()],
  ["t", nextTheme],
  ["p", () => refine({ problems: route().problems ? "" : "only" })],
]);
for (const [index, view] of VIEWS.entries()) {
  SHORTCUTS.set(String(index + 1), () => go(linkTo({ view })));
}

export function listenToKeys() {
  patch(
    byId("legend", HTMLElement),
    Object.values(CELLS).map((look) => h("li", {}, badge(look))),
  );
  byId("show-help", HTMLElement).addEventListener("click", () => help.showModal());
  enabled.checked = recall("shortcuts") !== "off";
  enabled.addEventListener("change", () => keep("shortcuts", enabled.checked ? "on" : "off"));
  document.addEventListener("keydown", (event) => {
    const action = actionFor(event);
    if (action) {
      event.preventDefault();
      action();
    }
  });
}

/** @param {KeyboardEvent} event */
function actionFor({ key, target, ctrlKey, metaKey, altKey, isComposing }) {
  if (help.open || ctrlKey || metaKey || altKey || isComposing) {
    return undefined;
  }
  if (target === search) {
    const leaves = key === "Enter" || key === "ArrowDown" || (key === "Escape" && !search.value);
    return leaves ? focusResults : undefined;
  }
  if (key === "Escape") {
    return () => go(closingLink());
  }
  return enabled.checked && !(target instanceof HTMLSelectElement) ? SHORTCUTS.get(key) : undefined;
}
