// This module draws the strip of winning and losing heaps of a stone game.
import { h } from "./dom.js";
import * as format from "./format.js";

/** The strip shows at least this many heaps. */
const shortest = 120;

/** The strip grows up to this many heaps, if it can then show the game's heap or the whole cycle. */
const longest = 600;

/**
 * Says, for each of the first heaps, whether the player to move wins.
 * @param {number} count
 * @param {number[]} moves
 * @param {boolean} misere
 */
function firstHeaps(count, moves, misere) {
  /** @type {boolean[]} */
  const wins = [];
  for (let heap = 0; heap < count; heap++) {
    const legal = moves.filter((move) => move <= heap);
    wins.push(legal.length === 0 ? misere : legal.some((move) => !wins[heap - move]));
  }
  return wins;
}

/**
 * @param {import("./api.js").Input} input without stones, no heap is outlined
 * @param {import("./api.js").Cycle} [cycle]
 */
export function strip({ stones, moves = [], misere = false }, cycle) {
  const [start, end] = cycle ? [cycle.start, cycle.start + cycle.period] : [0, 0];
  const heap = BigInt(stones ?? -1);
  // If the heap is large, the strip outlines the heap in the first cycle that plays like it.
  const like = cycle && heap >= shortest && heap >= end
    ? BigInt(start) + ((heap - BigInt(start)) % BigInt(cycle.period))
    : heap;
  const count = Math.max(shortest, ...[end, Number(like) + 1].filter((wanted) => wanted <= longest));
  const cells = firstHeaps(count, moves, misere).map((wins, n) => {
    const marks = [wins ? "wins" : "loses", n >= start && n < end && "cycle", BigInt(n) === like && "this"];
    return h("li", { class: marks.filter(Boolean).join(" ") }, String(n), h("b", {}, wins ? "W" : "L"));
  });

  let ofHeap = "This heap is outlined.";
  if (like >= count) {
    ofHeap = `This heap lies beyond the ${count} that are shown.`;
  } else if (like !== heap) {
    ofHeap = `By the cycle, this heap plays like heap ${format.number(like)}, which is outlined.`;
  }
  let marked = "They are underlined.";
  if (end > count) marked = start < count ? "The first of them are underlined." : "They lie beyond the strip.";
  const ofCycle = cycle && (cycle.period === 1
    ? `Every heap from ${format.number(start)} on ends alike. `
    : `The outcomes of heaps ${format.number(start)} to ${format.number(end - 1)} repeat for ever. ${marked} `);
  return h("div", {},
    h("h2", {}, "Winning and losing heaps"),
    h("p", { class: "muted" }, "W: the player to move wins. L: that player loses. ", ofCycle, stones && ofHeap),
    h("ol", { class: "strip" }, ...cells));
}
