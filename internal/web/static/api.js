// This module calls the API, and gives types to the objects that it serves. /docs describes them in full.
import { exchange } from "./http.js";
import { withKey } from "./key.js";

/**
 * @typedef {{code: string, message: string, line?: number, column?: number}} Fault
 * @typedef {{rows?: number, cols?: number, speeds?: number[], stones?: string, heaps?: string[], from?: string,
 *   to?: string, moves?: number[], any_move?: boolean, misere?: boolean, solver?: string, bytes?: number}} Input
 * @typedef {{start: number, period: number}} Cycle
 * @typedef {{answer: string, winners: number[], territories?: number[], unclaimed?: number, winning_moves?: number[],
 *   cycle?: Cycle, nim_value?: string, nim_values?: string[], winning_takes?: {heap: string, take: string}[],
 *   nim_cycle?: Cycle, first_losses?: string[]}} Result
 * @typedef {{hash?: string, game?: string, state: string, input?: Input, result?: Result, error?: Fault,
 *   solved_at?: string, waiting_for?: string}} Job
 * @typedef {Job & {batch?: string, index: number, name: string | null, cached: boolean}} Item
 * @typedef {Record<"total" | "pending" | "solved" | "failed" | "invalid" | "cancelled" | "cached", number>} Counts
 * @typedef {{message: string, name: string | null, line: number}} Warning
 * @typedef {{id: string, name: string | null, labels: string[], state: string, priority: string, counts: Counts,
 *   waiting_for: string | null, warnings: Warning[], solve_seconds: number, created_at: string,
 *   finished_at: string | null, upload_complete?: boolean, submitted_by: string | null}} Batch
 * @typedef {{results: number, wins: Record<string, number>, ties: number}} Stats
 * @typedef {Stats & {key: string}} Group
 * @typedef {{id: string, version: string, memory_bytes: number, reserved_bytes: number, slots: number,
 *   busy_slots: number, items_per_second: number}} Worker
 * @typedef {{name: string, sha256: string, memory_bytes: number, workers: string[]}} Solver
 * @typedef {{worker: string, batch: string | null, sweep?: string, items: number, seconds: number,
 *   hash?: string}} Running
 * @typedef {{name: string, state: string, trouble: string | null, backlog: number, dropped_events: number}} Receiver
 * @typedef {{workers: Worker[], running: Running[], pending_items: number, oldest_pending_seconds: number,
 *   waiting_for: string | null, disk_bytes: number, redis_reachable: boolean, webhooks: Receiver[]}} Status
 */

/**
 * @template T
 * @typedef {{data: T[], next: string | null}} Page
 */

/**
 * Makes a request, and throws unless it succeeds. If the API key is refused, it asks for another and retries.
 * @param {string} path
 * @param {RequestInit} [options]
 */
export const request = (path, options) => withKey(() => exchange(path, options));

/**
 * Makes a request, and returns its JSON.
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
export const call = async (path, options) => (await request(path, options)).json();
