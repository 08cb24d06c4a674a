// The search and the filters, which live in the address.

/** @import { Route } from "../data/route.js" */
import { clusterNames, lines } from "../data/lines.js";
import { refine } from "../data/route.js";
import { byId, h, patch } from "../lib/dom.js";
import { count, number } from "../lib/words.js";

const search = byId("search", HTMLInputElement);
const problems = byId("problems", HTMLInputElement);

const CHOICES = /** @type {const} */ ([
  ["namespace", "All namespaces", () => distinct(lines().map((it) => it.workload.namespace))],
  ["kind", "All kinds", () => distinct(lines().map((it) => it.workload.kind))],
  ["on", "All clusters", clusterNames],
]);

search.addEventListener("input", () => refine({ q: search.value }));
problems.addEventListener("change", () => refine({ problems: problems.checked ? "only" : "" }));
for (const [name] of CHOICES) {
  const select = byId(name, HTMLSelectElement);
  select.addEventListener("change", () => refine({ [name]: select.value }));
}

/** @param {Route} route @param {{shown: number, total: number, noun: string}} tally */
export function drawFilters(route, { shown, total, noun }) {
  search.placeholder = `Search ${route.view === "doctor" ? "findings" : route.view}`;
  if (search.value !== route.q) {
    search.value = route.q;
  }
  problems.checked = Boolean(route.problems);
  byId("grid-filters", HTMLElement).hidden = route.view !== "workloads";
  for (const [name, any, values] of CHOICES) {
    const select = byId(name, HTMLSelectElement);
    const options = [...new Set(["", ...values(), route[name]])];
    patch(
      select,
      options.map((value) => h("option", { value, "data-key": value }, value || any)),
    );
    if (select.value !== route[name]) {
      select.value = route[name];
    }
  }
  patch(
    byId("count", HTMLElement),
    total > 0 && [shown < total && `${number(shown)} of `, count(total, noun)],
  );
}

/** @param {string[]} values */
function distinct(values) {
  return [...new Set(values)].sort();
}
