// This module holds the pieces that the pages of sweeps share.
import { withQuery } from "./address.js";
import { h } from "./dom.js";
import * as format from "./format.js";
import { postOnce } from "./upload.js";
import { meter } from "./widgets.js";

/**
 * @typedef {{player: number, x: number, y: number}} Castle
 * @typedef {{index: number, castles: Castle[], territories: number[], unclaimed: number, unfairness: number}} LayoutRow
 * @typedef {{index: number, moves: number[], start: number, period: number}} RuleRow
 * @typedef {{width: number, height: number, speeds: number[], castle: string[], place: number[], step: number,
 *   clearance: number, apart: number, any_order: boolean, tries: number, seed: number, top: number}} MapOptions
 * @typedef {{min_move: number, max_move: number, size?: number, sequence: string, misere: boolean,
 *   max_steps: number}} RuleOptions
 * @typedef {Omit<import("./api.js").Batch, "counts" | "warnings"> & {kind: string, hash: string, cached: boolean,
 *   options: MapOptions & RuleOptions, counts: Record<"total" | "pending" | "solved" | "failed" | "cancelled", number>,
 *   best: (LayoutRow & RuleRow)[], error?: import("./api.js").Fault,
 *   warnings: (import("./api.js").Warning & {code: string})[]}} Sweep
 */

/** @param {Sweep} sweep */
export function question({ kind, options: o }) {
  if (kind === "map") return `${o.width} × ${o.height} map, ${format.counted(o.speeds.length, "player")}`;
  if (kind !== "rules") return `A sweep of ${kind}`;
  const sets = o.size ? `Sets of ${format.counted(o.size, "move")}` : "All sets of moves";
  const largest = o.min_move === o.max_move ? o.max_move : `${o.min_move} to ${o.max_move}`;
  const nim = o.sequence === "nim" ? ", nim values" : "";
  const misere = o.misere ? ", misère" : "";
  return `${sets}, the largest ${largest}${nim}${misere}`;
}

/** A sweep's options list at most this many of its fixed castles. */
export const listedCastles = 100;

/** @param {number} share */
export const percent = (share) => `${+(100 * share).toFixed(2)}%`;

/**
 * Returns the options that tell a sweep from others with the same question. Those at their defaults have no value.
 * @param {Sweep} sweep
 * @returns {[string, string | false][]}
 */
export function particulars({ kind, options: o }) {
  if (kind === "rules") return [["Given up at", o.max_steps !== 1e9 && format.counted(o.max_steps, "step")]];
  if (kind !== "map") return [];
  const fixed = o.castle.length < listedCastles ? format.list(o.castle, 9) : `${listedCastles} castles or more`;
  return [
    ["Fixed", fixed],
    ["Placed", o.place.length > 0 && `player${o.place.length > 1 ? "s" : ""} ${o.place.join(", ")}`],
    ["Speeds", o.speeds.some((speed) => speed !== 1) && o.speeds.join(", ")],
    ["Step", o.step > 1 && format.counted(o.step, "cell")],
    ["Clearance", o.clearance > 0 && format.counted(o.clearance, "cell")],
    ["Apart", o.apart > 1 && format.counted(o.apart, "step")],
    ["Searches", o.place.length > 1 && `${format.number(o.tries)} with the seed ${o.seed}`],
    ["Judged by", o.any_order && "the worst turn order"],
    ["Listing", o.top !== 10 && format.counted(o.top, "layout")],
  ];
}

/**
 * Returns the first of a rule sweep's best rows that has the longest period.
 * @param {RuleRow[]} best must not be empty
 */
export const record = (best) => best.reduce((longest, row) => (row.period > longest.period ? row : longest));

/** @param {Sweep} sweep */
export function progress({ counts, cached }) {
  const { solved, failed, cancelled, total } = counts;
  return h("div", {},
    meter(Object.entries({ solved, failed, cancelled }), total),
    format.progress({ ...counts, invalid: 0, cached: cached ? total : 0 }, false));
}

/**
 * Submits a form whose fields are named after the options.
 * @param {string} kind
 * @param {HTMLFormElement} form
 * @param {Record<string, unknown>} others replace the form's own
 * @param {Blob | null} body
 */
export async function ask(kind, form, others, body) {
  const options = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
  /** @type {Sweep} */
  const sweep = await postOnce(withQuery(`/v1/sweeps/${kind}`, { ...options, ...others }), body, "sweep");
  return { path: `/sweeps/${sweep.id}`, notes: [] };
}

/**
 * Returns the cell of a map that was clicked, in an element that the map fills.
 * @param {MouseEvent} click
 * @param {{width: number, height: number}} map
 */
export function cellAt(click, { width, height }) {
  const box = /** @type {Element} */ (click.currentTarget).getBoundingClientRect();
  /** @type {(share: number, cells: number) => number} */
  const within = (share, cells) => Math.min(Math.max(Math.floor(share * cells), 0), cells - 1);
  return {
    x: within((click.clientX - box.x) / box.width, width),
    y: within((click.clientY - box.y) / box.height, height),
  };
}

/**
 * Sizes the frame of a map so that all of it is on the screen.
 * @param {HTMLElement} frame
 * @param {{width: number, height: number}} map
 */
export function fit(frame, { width, height }) {
  frame.style.width = `min(100%, ${(70 * width) / height}vh)`;
  frame.style.aspectRatio = `${width} / ${height}`;
}

/**
 * Marks a castle in a map's frame.
 * @param {Castle} castle
 * @param {{width: number, height: number}} map
 * @param {HTMLElement} mark is made into the pin
 */
export function pin({ player, x, y }, { width, height }, mark = h("b", {})) {
  mark.className = `pin p${player}`;
  mark.textContent = String(player);
  mark.style.left = `${(100 * (x + 0.5)) / width}%`;
  mark.style.top = `${(100 * (y + 0.5)) / height}%`;
  return mark;
}
