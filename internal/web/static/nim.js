// This module draws the strip of a rule's nim values.
import { h } from "./dom.js";
import * as format from "./format.js";

/** The strip shows at least this many heaps. */
const shortest = 120;

/** The strip grows up to this many heaps, if it can then show the whole cycle. */
const longest = 600;

/**
 * A heap's nim value is the smallest value that none of its moves leads to.
 * @param {number} count
 * @param {number[]} moves
 */
function firstValues(count, moves) {
  /** @type {number[]} */
  const values = [];
  for (let heap = 0; heap < count; heap++) {
    const reached = new Set(moves.filter((move) => move <= heap).map((move) => values[heap - move]));
    let value = 0;
    while (reached.has(value)) value++;
    values.push(value);
  }
  return values;
}

/**
 * Says which of a game's heaps the strip outlines.
 * @param {string[]} heaps
 * @param {number} count how many heaps the strip shows
 */
function outlined(heaps, count) {
  const beyond = heaps.filter((heap) => Number(heap) >= count).length;
  if (heaps.length === 0) return "";
  if (beyond === 0) return "This game's heaps are outlined.";
  if (beyond === heaps.length) return "This game's heaps are too large for the strip.";
  return `Only this game's heaps below ${count} are outlined. ` +
    `That leaves out ${format.number(beyond)} of its ${format.number(heaps.length)}.`;
}

/**
 * @param {import("./api.js").Input} input
 * @param {import("./api.js").Cycle} [cycle]
 */
export function nimStrip({ heaps = [], moves = [] }, cycle) {
  const [start, end] = cycle ? [cycle.start, cycle.start + cycle.period] : [0, 0];
  const count = end <= longest ? Math.max(shortest, end) : shortest;
  const own = new Set(heaps.filter((heap) => Number(heap) < count).map(Number));
  const cells = firstValues(count, moves).map((value, heap) => {
    const marks = [value === 0 && "loses", heap >= start && heap < end && "cycle", own.has(heap) && "this"];
    return h("li", { class: marks.filter(Boolean).join(" ") }, String(heap), h("b", {}, String(value)));
  });
  let marked = "They are underlined.";
  if (end > count) marked = start < count ? "The first of them are underlined." : "They lie beyond the strip.";
  return h("div", {},
    h("h2", {}, "Nim values"),
    h("p", { class: "muted" }, "Each heap, over its value. Alone, a heap of value 0 loses. ",
      cycle && `The values of heaps ${format.number(start)} to ${format.number(end - 1)} repeat for ever. ${marked} `,
      outlined(heaps, count)),
    h("ol", { class: "strip" }, ...cells));
}
