// What the console sends. Its records in dev.slipway.console say what each field means.
// A false boolean is left out.

/**
 * @typedef {"healthy" | "applied" | "pending" | "suspended" | "leaving" | "degraded" | "failing"
 *   | "unapplied" | "unknown"} CellState
 * @typedef {[state: CellState, ready: number | null, wanted: number | null]} Cell
 */

/**
 * @typedef {object} Workload
 * @property {string} kind
 * @property {string} namespace
 * @property {string} name
 * @property {string} policy
 * @property {boolean} [runsPods]
 * @property {boolean} [deleting]
 * @property {string} unplaced
 * @property {Record<string, Cell>} cells
 */

/** @typedef {{requested: number, waiting: number, total: number}} Share */

/**
 * @typedef {object} Cluster
 * @property {boolean} [ready]
 * @property {boolean} [leaving]
 * @property {string} message
 * @property {string} since
 * @property {string} mode
 * @property {string} version
 * @property {string[]} place
 * @property {string[]} labels
 * @property {string[]} taints
 * @property {{totalNum: number, readyNum: number} | null} nodes
 * @property {{cpu?: Share, memory?: Share, pods?: Share}} capacity
 */

/**
 * @typedef {{name: string, revision: number, state: string, message: string}} Step
 * @typedef {{name: string, clusters: Step[]}} Stage
 * @typedef {{phase: string, message: string, revision: number, stableRevision: number,
 *   stage: string, due: string | null, stages: Stage[]}} RolloutReport
 * @typedef {{report: RolloutReport, advice: string}} Rollout
 */

/**
 * @typedef {object} Cause
 * @property {string} code
 * @property {"error" | "warning" | "info"} severity
 * @property {string} subject
 * @property {string} message
 * @property {string} fix
 * @property {string[]} evidence
 * @property {string[]} symptoms
 * @property {string[]} workloads
 * @property {string[]} clusters
 */

/**
 * @typedef {{stack: string, name: string, charts: string[], lacks: string[]}} Component
 * @typedef {{taken: string | null, running?: boolean, missed: string, causes: Cause[],
 *   componentsMissed: string, components: Component[]}} Exam
 */

/**
 * @typedef {{hub: string, user: string, namespaces: string[], clustersHidden?: boolean,
 *   hidden: string[]}} Session
 * @typedef {{state: "loading" | "live" | "stale", why: string, fix: string,
 *   asOf: string | null}} Contact
 */

/**
 * @typedef {object} Tables
 * @property {Map<string, Session>} session
 * @property {Map<string, Contact>} contact
 * @property {Map<string, Cluster>} clusters
 * @property {Map<string, Workload>} workloads
 * @property {Map<string, Rollout>} rollouts
 * @property {Map<string, Exam>} exams
 */

/** @typedef {{changes?: [keyof Tables, string, unknown][], more?: boolean}} Batch */

/**
 * @typedef {{type?: string, status?: string, message?: string}} Condition
 * @typedef {{applied: boolean, health: string, message: string,
 *   status?: {conditions?: Condition[]}}} MemberReport
 * @typedef {{name: string, taken: boolean, replicas?: number, reason: string, overrides: string[],
 *   member?: MemberReport}} ClusterVerdict
 * @typedef {{kind: string, name: string, chosen: boolean, reason: string}} PolicyVerdict
 * @typedef {{summary: string, policies: PolicyVerdict[], clusters: ClusterVerdict[],
 *   notes: string[]}} Explanation
 * @typedef {{explanation: Explanation, unread: string[]}} Why
 */

export {};
