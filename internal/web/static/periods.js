// This module shows a rule sweep's longest period for each largest move, as a plot and as a table.
import { fill, h, part } from "./dom.js";
import * as format from "./format.js";
import { record } from "./sweepparts.js";
import { empty, table } from "./widgets.js";

/** @typedef {import("./sweepparts.js").RuleRow} Row */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {Row} row */
const largest = (row) => row.moves[row.moves.length - 1];

// These are the plot's size and margins, in the units of its viewBox.
const width = 520;
const height = 320;
const left = 58;
const right = 16;
const top = 12;
const bottom = 44;

/**
 * Periods span many powers of ten, so their scale is logarithmic.
 * @param {Row[]} rows
 * @param {import("./sweepparts.js").RuleOptions} options
 */
function plot(rows, { min_move: least, max_move: most }) {
  const decades = Math.max(Math.ceil(Math.log10(Math.max(...rows.map((row) => row.period)))), 1);
  /** @param {number} move */
  const x = (move) => left + ((move - least + 0.5) / (most - least + 1)) * (width - left - right);
  /** @param {number} period */
  const y = (period) => height - bottom - (Math.log10(period) / decades) * (height - top - bottom);
  const every = [1, 2, 5, 10, 20].find((step) => (most - least) / step < 12) ?? 20;
  const moves = Array.from({ length: most - least + 1 }, (_, i) => least + i).filter((move) => move % every === 0);
  const gridLines = Array.from({ length: decades + 1 }, (_, power) => 10 ** power).flatMap((period) => [
    svg("line", { x1: left, x2: width - right, y1: y(period), y2: y(period) }),
    svg("text", { x: left - 8, y: y(period) + 4, "text-anchor": "end" },
      period.toLocaleString("en-US", { notation: "compact" })),
  ]);
  const moveLabels = moves.map((move) =>
    svg("text", { x: x(move), y: height - bottom + 18, "text-anchor": "middle" }, String(move)));
  const dots = rows.map((row) => svg("circle", { cx: x(largest(row)), cy: y(row.period), r: 3.5 },
    svg("title", {}, `${row.moves.join(", ")}: period ${format.number(row.period)}`)));
  const description = "The longest period against the largest move; the table has the same";
  return svg("svg", { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    ...gridLines,
    ...moveLabels,
    svg("text", { x: (left + width - right) / 2, y: height - 4, "text-anchor": "middle" }, "Largest move"),
    svg("polyline", { points: rows.map((row) => `${x(largest(row))},${y(row.period)}`).join(" ") }),
    ...dots);
}

/**
 * @param {Row} row
 * @param {boolean} whole whether every set of moves has its period
 */
function recordOf({ period, start, moves }, whole) {
  return h("div", { id: "record" },
    h("p", { class: "figure" }, `Period ${format.number(period)}`),
    h("p", {}, whole ? "The record is" : "The record so far is", " held by the moves ",
      h("span", { class: "mono" }, moves.join(", ")), `, whose cycle starts at heap ${format.number(start)}.`));
}

let plotted = "";

/** @param {import("./sweepparts.js").Sweep} sweep */
export function showPeriods({ best, options, counts, warnings }) {
  const whole = counts.solved === counts.total && !warnings.some((warning) => warning.code === "given_up");
  const title = `The longest period${whole ? "" : " so far"}`;
  const headings = ["Largest move", "Longest period", "From heap", "First with the moves"];
  const rows = best.map((row) => [
    String(largest(row)),
    format.number(row.period),
    format.number(row.start),
    h("span", { class: "mono text" }, row.moves.join(", ")),
  ]);
  fill("best", best.length > 0 ? h("div", { class: "columns" }, table(headings, rows)) : empty("No period yet."));
  part("plot").hidden = best.length === 0;
  const content = JSON.stringify([title, best]);
  if (content !== plotted && best.length > 0) {
    part("plot").replaceChildren(h("h2", {}, title), recordOf(record(best), whole), plot(best, options));
  }
  plotted = content;
}
