// This module counts results by day in the user's time zone. The API groups them by day in UTC.
import { withQuery } from "./address.js";
import { call } from "./api.js";
import * as format from "./format.js";
import { moment } from "./typed.js";

/** @typedef {import("./api.js").Group} Group */

const dayLength = 86_400_000;

/** @param {number} instant */
const localDay = (instant) => format.localTime(instant).slice(0, 10);

/**
 * Returns the last days that have results, and one more if there is one.
 * @param {Record<string, string>} filter
 * @param {number} most
 * @returns {Promise<Group[]>}
 */
export async function lastDays(filter, most) {
  /** @type {Group[]} */
  const groups = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await call(withQuery("/v1/stats", { ...filter, group_by: "day", limit: 1000, cursor }));
    groups.push(...page.groups);
    cursor = page.next ?? null;
  }
  // Each UTC day gives two entries: the local days on which it starts and ends.
  const overlapped = groups.flatMap(({ key }) => {
    const start = Date.parse(key);
    return [localDay(start), localDay(start + dayLength - 1)];
  });
  if (overlapped.every((day, i) => day === groups[i >> 1].key)) return groups.slice(-most - 1);

  /** @type {Group[]} */
  const days = [];
  const left = [...new Set(overlapped)];
  while (left.length > 0 && days.length <= most) {
    const counted = await Promise.all(left.splice(-most - 1).map((day) => countDay(filter, day)));
    days.unshift(...counted.filter((day) => day.results > 0));
  }
  return days.slice(-most - 1);
}

/**
 * @param {Record<string, string>} filter
 * @param {string} key
 * @returns {Promise<Group>}
 */
async function countDay(filter, key) {
  const [start, end] = [moment("since", key), moment("until", key)];
  const since = Date.parse(filter.since) > Date.parse(start) ? filter.since : start;
  const until = Date.parse(filter.until) < Date.parse(end) ? filter.until : end;
  if (Date.parse(since) >= Date.parse(until)) return { key, results: 0, wins: {}, ties: 0 };
  return { ...(await call(withQuery("/v1/stats", { ...filter, since, until }))), key };
}
