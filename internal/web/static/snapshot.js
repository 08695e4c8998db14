// This module reads all that the Results page shows, as it stood at one moment.
import { here, withQuery } from "./address.js";
import { call } from "./api.js";
import { lastDays } from "./days.js";

/** @typedef {Record<string, string>} Filter */
/** @typedef {import("./api.js").Stats} Stats */
/** @typedef {import("./api.js").Page<Required<import("./api.js").Job>>} Page */

/**
 * @typedef {object} Snapshot
 * @property {Stats} stats
 * @property {string} by what the groups are by
 * @property {import("./api.js").Group[]} groups the last days or the largest groups, and one more if there is one
 * @property {Page} page
 */

/** The page shows this many groups. */
export const shownGroups = 14;

/**
 * @param {Filter} filter
 * @returns {Promise<Page>}
 */
export const readPage = (filter) => call(withQuery("/v1/results", { ...filter, cursor: here.cursor, limit: 50 }));

/**
 * Reports whether some stats are no longer true.
 * @param {Stats} stats
 * @param {Filter} filter
 */
export async function hasChanged(stats, filter) {
  const figures = (/** @type {Stats} */ { results, wins, ties }) => JSON.stringify([results, wins, ties]);
  return figures(await call(withQuery("/v1/stats", filter))) !== figures(stats);
}

/**
 * Narrows a filter so that it leaves out whatever is solved from now on.
 * @param {Filter} filter
 * @returns {Promise<Filter>}
 */
async function upToNow(filter) {
  /** @type {Page} */
  const { data: [newest] } = await call(withQuery("/v1/results", { ...filter, limit: 1 }));
  if (!newest) return filter;
  const end = Date.parse(newest.solved_at) + 1;
  return Date.parse(filter.until) < end ? filter : { ...filter, until: new Date(end).toISOString() };
}

/**
 * A snapshot takes several requests, so they all end at the newest result. A result can still be committed late or be
 * deleted between two of them. The totals then differ at the end, and everything is read again.
 * @param {Filter} wanted
 * @param {string} by
 * @returns {Promise<Snapshot>}
 */
export async function readSnapshot(wanted, by) {
  const filter = await upToNow(wanted);
  const grouping = by === "day" ? {} : { group_by: by, top: shownGroups + 1 };
  for (let tries = 0; tries < 5; tries++) {
    const stats = await call(withQuery("/v1/stats", { ...filter, ...grouping }));
    const groups = by === "day" ? await lastDays(filter, shownGroups) : stats.groups;
    const page = await readPage(filter);
    if (!(await hasChanged(stats, filter))) return { stats, by, groups, page };
  }
  throw new Error("The results keep changing while they are counted.");
}
