// This module converts what users type in a field to the form that the API takes.
import * as format from "./format.js";
import { Refusal } from "./http.js";

/**
 * Lets spaces separate moves, as commas do.
 * @param {string} typed
 */
export const moves = (typed) => typed.trim().replace(/(?<=\d)\s+(?=\d)/g, ",");

/**
 * Turns an item's number into its index. The page counts items from 1, and the API from 0.
 * @param {string} typed
 */
export function itemIndex(typed) {
  const number = Number(typed);
  if (Number.isSafeInteger(number) && number >= 1) return number - 1;
  throw new Refusal({ status: 422, code: "invalid_parameter", detail: "item: expected a whole number, 1 or more" });
}

/**
 * Reads a day, or a time of day, on the user's clock. A time that names its zone is left as it is.
 * @param {"since" | "until"} edge until gives the end of the day, minute or second, so that it is included
 * @param {string} typed
 * @param {{inUTC?: boolean}} [options] inUTC reads it in UTC instead
 */
export function moment(edge, typed, { inUTC = false } = {}) {
  if (/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+ ]\d\d:\d\d)$/.test(typed)) return typed.replace(" ", "+");
  const dayAndTime = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:(?:T|\s+)([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?)?$/i;
  const match = typed.match(dayAndTime);
  const parts = match?.slice(1).filter(Boolean).map(Number) ?? [];
  if (new Date(parts[0], parts[1] - 1, parts[2]).getMonth() !== parts[1] - 1) {
    const detail = `${edge}: expected a day such as 2026-01-31, or a time such as 2026-01-31 09:00`;
    throw new Refusal({ status: 422, code: "invalid_parameter", detail });
  }
  if (edge === "until") parts[parts.length - 1]++;
  const [year, month, day, ...time] = parts;
  const date = inUTC ? new Date(Date.UTC(year, month - 1, day, ...time)) : new Date(year, month - 1, day, ...time);
  return date.toISOString();
}

/**
 * Undoes moment: gives the shortest text that means an instant on the user's clock.
 * @param {"since" | "until"} edge
 * @param {string} instant is returned as it is if no such text means it, as when it has a fraction of a second
 */
export function onClock(edge, instant) {
  const included = Date.parse(instant) - (edge === "until" ? 1 : 0);
  const [day, time] = format.localTime(included).split(/[T.]/);
  const texts = [day, `${day} ${time.slice(0, 5)}`, `${day} ${time}`];
  return texts.find((text) => Date.parse(moment(edge, text)) === Date.parse(instant)) ?? instant;
}
