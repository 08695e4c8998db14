// This module makes one HTTP request to the service, and turns each kind of failure into an error.
import { withLabels } from "./fields.js";

/**
 * @typedef {{status: number, detail: string, code?: string, reason?: string, line?: number, column?: number}} Problem
 */

/** A request gives up after this many milliseconds, unless it brings a signal of its own. */
const timeout = 20_000;

/** A Refusal is an error reply from the API. Tell refusals apart by their problem's code, never by their message. */
export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    const detail = problem.code === "invalid_parameter" ? withLabels(problem.detail) : problem.detail;
    super(`${detail.charAt(0).toUpperCase()}${detail.slice(1)}.`);
    this.problem = problem;
    this.lasting = problem.status < 500 && problem.status !== 429;
  }
}

/**
 * Reads the reply to a failed request. If a proxy sent it, it may not be a problem document.
 * @param {Response} response
 */
export async function refusalOf(response) {
  const problem = await response.json().catch(() => null);
  if (typeof problem?.detail === "string") return new Refusal(problem);
  return new Refusal({ status: response.status, detail: `the service answered ${response.status}` });
}

/**
 * Makes a request, and throws unless it succeeds. The timeout covers the reply's body too.
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function exchange(path, options) {
  const signal = options?.signal ?? AbortSignal.timeout(timeout);
  let response;
  try {
    response = await fetch(path, { ...options, signal });
    await response.clone().blob();
  } catch {
    throw new Error(signal.aborted ? "The service did not answer in time." : "The service cannot be reached.");
  }
  if (!response.ok) throw await refusalOf(response);
  return response;
}

/**
 * @param {unknown} error
 * @returns {Partial<Problem>} empty unless the error is a refusal
 */
export const problemOf = (error) => (error instanceof Refusal ? error.problem : {});
