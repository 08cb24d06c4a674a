// All that the user has chosen is in the address, so every state has a link.

export const VIEWS = /** @type {const} */ (["workloads", "clusters", "rollouts", "doctor"]);

/**
 * @typedef {object} Route
 * @property {(typeof VIEWS)[number]} view
 * @property {string} q words to search for
 * @property {string} namespace
 * @property {string} kind
 * @property {string} on only workloads on this cluster
 * @property {string} problems "only", or ""
 * @property {string} all "shown" lifts the limit of a long list
 * @property {string} workload whose details are open
 * @property {string} cluster whose details are open; with a workload, the one that it is asked about
 */

/** @returns {Route} */
export function route() {
  const [path, ...query] = location.hash.slice(2).split("?");
  const parameters = new URLSearchParams(query.join("?"));
  /** @param {string} name */
  const get = (name) => parameters.get(name) ?? "";
  return {
    view: VIEWS.find((view) => view === path) ?? "workloads",
    q: get("q"),
    namespace: get("namespace"),
    kind: get("kind"),
    on: get("on"),
    problems: get("problems"),
    all: get("all"),
    workload: get("workload"),
    cluster: get("cluster"),
  };
}

/**
 * A link to just this.
 * @param {Partial<Route>} target
 */
export function linkTo({ view = "workloads", ...rest }) {
  const query = new URLSearchParams(Object.entries(rest).filter(([, value]) => value));
  return `#/${view}${query.size ? "?" : ""}${query}`.replaceAll("%2F", "/");
}

/**
 * A link to where the user is, with these changes.
 * @param {Partial<Route>} changes
 */
export function linkWith(changes) {
  return linkTo({ ...route(), ...changes });
}

/** @param {string} link */
export function go(link) {
  location.hash = link;
}

/**
 * Changes a filter, which is no step for Back to undo.
 * @param {Partial<Route>} changes
 */
export function refine(changes) {
  location.replace(linkWith(changes));
}

/**
 * Whether lower-case text holds every word of a search.
 * @param {string} q
 */
export function matcher(q) {
  const words = q.toLowerCase().split(/\s+/);
  return (/** @type {string} */ text) => words.every((word) => text.includes(word));
}
