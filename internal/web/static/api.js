// The API, and the objects that it serves. /docs describes them in full.

/**
 * @typedef {{code: string, message: string, line?: number, column?: number}} Fault
 * @typedef {{rows?: number, cols?: number, speeds?: number[], stones?: string, moves?: number[], misere?: boolean}} Input
 * @typedef {{start: number, period: number}} Cycle
 * @typedef {{answer: string, winners: number[], territories?: number[], unclaimed?: number, winning_moves?: number[], cycle?: Cycle}} Result
 * @typedef {{hash?: string, game?: string, state: string, input?: Input, result?: Result, error?: Fault, solved_at?: string,
 *   waiting_for?: string}} Job
 * @typedef {Job & {batch?: string, index: number, name: string | null, cached: boolean}} Item
 * @typedef {Record<"total" | "pending" | "solved" | "failed" | "invalid" | "cancelled" | "cached", number>} Counts
 * @typedef {{message: string, name: string | null, line: number}} Warning
 * @typedef {{id: string, name: string | null, labels: string[], state: string, priority: string, counts: Counts, waiting_for: string | null,
 *   warnings: Warning[], solve_seconds: number, created_at: string, finished_at: string | null}} Batch
 * @typedef {{results: number, wins: Record<string, number>, ties: number}} Stats
 * @typedef {Stats & {key: string}} Group
 * @typedef {{id: string, version: string, memory_bytes: number, reserved_bytes: number, slots: number, busy_slots: number,
 *   items_per_second: number}} Worker
 * @typedef {{worker: string, batch: string | null, items: number, seconds: number, hash?: string}} Running
 * @typedef {{workers: Worker[], running: Running[], pending_items: number, oldest_pending_seconds: number, waiting_for: string | null,
 *   disk_bytes: number, redis_reachable: boolean}} Status
 */

/**
 * @template T
 * @typedef {{data: T[], next: string | null}} Page
 */

/** A request that the API refused. */
export class Refusal extends Error {
  /** @param {{status: number, detail: string, code?: string, line?: number, column?: number}} problem */
  constructor(problem) {
    super(problem.detail.charAt(0).toUpperCase() + problem.detail.slice(1) + ".");
    this.problem = problem;
    this.lasting = problem.status < 500 && problem.status !== 429;
  }
}

/**
 * Makes a request, and throws unless it succeeds.
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The service cannot be reached.");
  });
  if (response.ok) return response;
  if (response.status === 401 && path !== "/signin") location.reload(); // which asks for a key
  throw new Refusal(await response.json().catch(() => ({ status: response.status, detail: `the service answered ${response.status}` })));
}

/**
 * Makes a request, and returns its JSON.
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
export const call = async (path, options) => (await request(path, options)).json();

/**
 * Adds a query to a path, without the parameters that are empty. Several labels are given with commas, which no label has.
 * @param {string} path
 * @param {Record<string, unknown>} parameters
 */
export function withQuery(path, parameters) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    const values = name === "label" ? String(value ?? "").split(",").map((label) => label.trim()) : [value];
    for (const each of values.filter(Boolean)) query.append(name, String(each));
  }
  return query.size > 0 ? `${path}?${query}` : path;
}

const address = new URLSearchParams(location.search);

/** The parameters of this page's own address. */
export const here = Object.fromEntries([...address.keys()].map((name) => [name, address.getAll(name).join(", ")]));

/** The last part of this page's path: a batch's id, or a job's hash. */
export const subject = location.pathname.split("/").at(-1) ?? "";
