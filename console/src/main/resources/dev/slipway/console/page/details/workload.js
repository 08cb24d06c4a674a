// Why a workload is where it is.

/** @import { ClusterVerdict, Explanation, MemberReport, Why, Workload } from "../data/types.js" */
/** @import { Details } from "../frame/panel.js" */
import { causes } from "../data/causes.js";
import { fleet, isKnown } from "../data/fleet.js";
import { cellLook, cellOf, lines } from "../data/lines.js";
import { CELLS, look, phaseLook, rank } from "../data/looks.js";
import { why } from "../data/questions.js";
import { h } from "../lib/dom.js";
import { count, list, sentence } from "../lib/words.js";
import { badge, clusterLink, mark, prose, section } from "../parts/basics.js";
import { causeCard } from "../parts/cause.js";
import { progress, revisions } from "../parts/rollout.js";

const MOST_NAMED = 8;
const CHOSEN = look("good", "check", "Chosen");
const PASSED_OVER = look("idle", "bar", "Not chosen");

/**
 * @param {string} id
 * @param {string} cluster the one that the user has asked about, or ""
 * @param {() => void} changed
 * @returns {Details}
 */
export function workloadDetails(id, cluster, changed) {
  const line = lines().find((it) => it.id === id);
  if (!line) {
    const words = isKnown()
      ? "It is not among the workloads that you can see. It may have been deleted."
      : "Reading…";
    return { about: "Workload", title: id, content: [h("p.lead", {}, words)] };
  }
  const { workload, rollout } = line;
  const { answer, failure } = why(id, changed);
  const found = causes().filter((it) => it.workloads.includes(id) && it.fix !== rollout?.advice);
  // A cause comes first, unless the question was about one cluster.
  const reasons = [
    answer && placement(answer.explanation, workload, cluster),
    found.length > 0 && section("Causes", found.map(causeCard)),
  ];
  return {
    about: [workload.kind, workload.namespace].filter(Boolean).join(" in "),
    title: workload.name,
    look: line.look,
    content: [
      failure &&
        h(
          "p.notice.warn",
          {},
          `${failure}${answer ? " This explanation is the last that it gave." : ""}`,
        ),
      answer
        ? h("p.lead", {}, prose(summary(answer.explanation)))
        : !failure && h("p.lead.muted", {}, "Asking the hub…"),
      answer && unread(answer),
      ...(cluster ? reasons : reasons.toReversed()),
      rollout &&
        section(
          "Rollout",
          h(
            "p.phase",
            {},
            badge(phaseLook(rollout.report.phase)),
            h("span.muted", {}, revisions(rollout.report)),
          ),
          progress(rollout),
        ),
      answer && grounds(answer.explanation, rollout?.advice),
    ],
  };
}

/**
 * The clusters are listed below it, so many need not be named.
 * @param {Explanation} explanation
 */
function summary({ summary: text, clusters }) {
  const taken = clusters.filter((it) => it.taken).map((it) => it.name);
  return taken.length > MOST_NAMED
    ? text.replaceAll(taken.join(", "), count(taken.length, "cluster"))
    : text;
}

/** @param {Why} answer */
function unread({ unread: what }) {
  return (
    what.length > 0 &&
    h(
      "p.notice",
      {},
      `This is only what its binding records. The scheduler's reasons are hidden, since you may not read ${list(what)}.`,
    )
  );
}

/** @param {Explanation} explanation @param {Workload} workload @param {string} asked */
function placement({ clusters }, workload, asked) {
  const single = clusters.filter((it) => it.taken || it.member || it.name === asked);
  /** @param {ClusterVerdict} it */
  const order = (it) => (it.name === asked ? -1 : rank(lookOn(workload, it)));
  const entries = single
    .sort((a, b) => order(a) - order(b))
    .map((it) => verdict(it, workload, it.name === asked));
  const dropped = passedOver(clusters.filter((it) => !single.includes(it)));
  const later = entries.splice(MOST_NAMED);
  return (
    clusters.length > 0 &&
    section(
      "Why these clusters",
      h("ul.entries", {}, entries, !later.length && dropped),
      later.length > 0 && [
        h(
          "details",
          {},
          h("summary", {}, `${later.length} more that have it`),
          h("ul.entries", {}, later),
        ),
        h("ul.entries", {}, dropped),
      ],
    )
  );
}

/** @param {Workload} workload @param {ClusterVerdict} it */
function lookOn(workload, it) {
  const cell = cellOf(workload, it.name);
  if (cell) {
    return cellLook(cell, it.name);
  }
  return it.taken ? CELLS.pending : PASSED_OVER;
}

/** @param {ClusterVerdict} it @param {Workload} workload @param {boolean} asked */
function verdict(it, workload, asked) {
  const state = lookOn(workload, it);
  const [, ready = null, wanted = null] = cellOf(workload, it.name) ?? [];
  const counted = ready !== null && state !== CELLS.unknown && state !== CELLS.unapplied;
  const away = state === CELLS.unknown && fleet.tables.clusters.get(it.name)?.message;
  return h(
    "li",
    { "data-key": it.name, "aria-current": asked && "true" },
    mark(state),
    h("b", {}, clusterLink(it.name)),
    h("span.aside", {}, counted ? `${ready} of ${wanted} ready` : state.words),
    h("p", {}, prose(sentence(it.reason))),
    it.overrides.length > 0 && h("p", {}, `Changed by ${list(it.overrides)}.`),
    (away ? [`The cluster is not Ready. ${away}`] : complaints(it.member)).map((words) =>
      h("p.said", {}, words),
    ),
  );
}

/**
 * What a member holds against its copy.
 * @param {MemberReport | undefined} member
 */
function complaints(member) {
  const conditions = member?.health === "Unhealthy" ? member.status?.conditions : [];
  return [
    member?.message ?? "",
    ...(Array.isArray(conditions) ? conditions : [])
      .filter((it) => it?.message)
      .map((it) => `${it.type}=${it.status}: ${it.message}`),
  ].filter(Boolean);
}

/**
 * Clusters that were dropped for the same reason share an entry.
 * @param {ClusterVerdict[]} verdicts
 */
function passedOver(verdicts) {
  return [...new Set(verdicts.map((it) => it.reason))].map((reason) => {
    const names = verdicts.filter((it) => it.reason === reason).map((it) => it.name);
    const more = names.length - MOST_NAMED;
    return h(
      "li",
      { "data-key": reason },
      mark(PASSED_OVER),
      h(
        "span.links",
        { title: names.join(", ") },
        names.slice(0, MOST_NAMED).map(clusterLink),
        more > 0 && `and ${more} more`,
      ),
      h("span.aside", {}, PASSED_OVER.words),
      h("p", {}, prose(sentence(reason))),
    );
  });
}

/**
 * @param {Explanation} explanation
 * @param {string | undefined} told a note that is shown already
 */
function grounds({ policies, notes: all }, told) {
  const notes = all.filter((note) => note !== told);
  const entries = policies
    .toSorted((a, b) => +b.chosen - +a.chosen)
    .map((policy) =>
      h(
        "li",
        {},
        mark(policy.chosen ? CHOSEN : PASSED_OVER),
        h("b", {}, policy.name),
        h("span.aside", {}, policy.kind),
        h("p", {}, prose(sentence(policy.reason))),
      ),
    );
  const others = entries.splice(policies.some((it) => it.chosen) ? 1 : 0);
  return [
    policies.length > 0 &&
      section(
        "Why this policy",
        h("ul.entries", {}, entries),
        others.length > 0 &&
          h(
            "details",
            {},
            h("summary", {}, `${others.length} that do not hold it`),
            h("ul.entries", {}, others),
          ),
      ),
    notes.length > 0 &&
      section(
        "Notes",
        notes.map((note) => h("p.note", {}, prose(note))),
      ),
  ];
}
