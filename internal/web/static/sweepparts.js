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
 *   clearance: number, apart: number, any_order: boolean}} MapOptions
 * @typedef {{min_move: number, max_move: number, size?: number, sequence: string, misere: boolean}} RuleOptions
 * @typedef {Omit<import("./api.js").Batch, "counts"> & {kind: string, hash: string, cached: boolean,
 *   options: MapOptions & RuleOptions, counts: Record<"total" | "pending" | "solved" | "failed" | "cancelled", number>,
 *   best: (LayoutRow & RuleRow)[], error?: import("./api.js").Fault}} Sweep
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
 */
export function pin({ player, x, y }, { width, height }) {
  const mark = h("b", { class: `pin p${player}` }, String(player));
  mark.style.left = `${(100 * (x + 0.5)) / width}%`;
  mark.style.top = `${(100 * (y + 0.5)) / height}%`;
  return mark;
}
