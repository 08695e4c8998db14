// The strip of nim values of a rule.
import { h } from "./dom.js";
import * as format from "./format.js";

/** The strip shows this many heaps, and up to longest if that takes in the whole cycle. */
const [shortest, longest] = [120, 600];

/**
 * A heap's nim value is the least that none of its moves leads to.
 * @param {number} count
 * @param {number[]} moves
 */
function firstValues(count, moves) {
  /** @type {number[]} */
  const values = [];
  for (let heap = 0; heap < count; heap++) {
    const reached = new Set(moves.filter((move) => move <= heap).map((move) => values[heap - move]));
    for (values[heap] = 0; reached.has(values[heap]); values[heap]++);
  }
  return values;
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
      own.size > 0 && "This game's heaps are outlined."),
    h("ol", { class: "strip" }, ...cells));
}
