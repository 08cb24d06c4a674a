// How each state is shown: in a tone, a shape and words, so never by colour alone.

/** @import { Cluster } from "./types.js" */

/**
 * @typedef {"bad" | "warn" | "busy" | "idle" | "good"} Tone
 * @typedef {{tone: Tone, shape: string, words: string}} Look
 */

/** @type {Tone[]} Gravest first. */
export const TONES = ["bad", "warn", "busy", "idle", "good"];

/** @type {(tone: Tone, shape: string, words: string) => Look} */
export const look = (tone, shape, words) => ({ tone, shape, words });

/** @param {Look} it */
export const rank = (it) => TONES.indexOf(it.tone);

/** @param {Look} it */
export const isProblem = (it) => it.tone === "bad" || it.tone === "warn";

export const CELLS = {
  healthy: look("good", "check", "Healthy"),
  applied: look("good", "dot", "Applied"),
  pending: look("busy", "ring", "Waiting"),
  suspended: look("idle", "pause", "Suspended"),
  leaving: look("idle", "arrow", "Leaving"),
  degraded: look("warn", "triangle", "Partly ready"),
  unapplied: look("warn", "bar", "Not applied"),
  unknown: look("warn", "dashed", "Unknown"),
  failing: look("bad", "cross", "Not healthy"),
};

export const SEVERITIES = {
  error: look("bad", "cross", "Error"),
  warning: look("warn", "triangle", "Warning"),
  info: look("idle", "ring", "Note"),
};

export const COMPLETE = look("good", "check", "Complete");

const PHASES = new Map([
  ["Progressing", look("busy", "half", "Rolling out")],
  ["Soaking", look("busy", "half", "Soaking")],
  ["AwaitingPromotion", look("busy", "pause", "Awaits promotion")],
  ["AwaitingMembers", look("warn", "pause", "Awaits members")],
  ["Halted", look("warn", "triangle", "Halted")],
  ["Failed", look("bad", "cross", "Rollout failed")],
  ["RollingBack", look("bad", "back", "Rolling back")],
  ["RolledBack", look("bad", "back", "Rolled back")],
  ["Complete", COMPLETE],
]);

const STEPS = new Map([
  ["Pending", look("idle", "ring", "Pending")],
  ["Changing", look("busy", "half", "Changing")],
  ["Scaling", look("busy", "half", "Scaling")],
  ["Healthy", look("good", "check", "Healthy")],
  ["Done", look("good", "check", "Done")],
  ["Skipped", look("idle", "arrow", "Skipped")],
]);

/** @param {string} phase */
export const phaseLook = (phase) => PHASES.get(phase) ?? look("busy", "half", phase);

/** @param {string} state of one cluster in a rollout */
export const stepLook = (state) => STEPS.get(state) ?? look("warn", "triangle", state);

/** @param {Cluster | undefined} cluster */
export function clusterLook(cluster) {
  if (!cluster) {
    return look("idle", "dashed", "Not known");
  }
  if (cluster.leaving) {
    return look("idle", "arrow", "Leaving");
  }
  if (!cluster.ready) {
    return cluster.since ? look("bad", "cross", "Not Ready") : look("busy", "ring", "Joining");
  }
  if (cluster.nodes && cluster.nodes.readyNum < cluster.nodes.totalNum) {
    return look("warn", "triangle", "Nodes down");
  }
  return cluster.taints.length ? look("idle", "pause", "Tainted") : look("good", "check", "Ready");
}
