// The strip of winning and losing heaps of a stone game.
import { fill, h, part } from "./dom.js";
import * as format from "./format.js";

const shown = 120;

/**
 * Says, for each of the first heaps, whether the player to move wins.
 * @param {number[]} moves
 * @param {boolean} misere
 */
function firstHeaps(moves, misere) {
  /** @type {boolean[]} */
  const wins = [];
  for (let heap = 0; heap < shown; heap++) {
    const legal = moves.filter((move) => move <= heap);
    wins.push(legal.length === 0 ? misere : legal.some((move) => !wins[heap - move]));
  }
  return wins;
}

/**
 * @param {import("./api.js").Input} input
 * @param {import("./api.js").Cycle} [cycle]
 */
export function showHeaps({ stones = "0", moves = [], misere = false }, cycle) {
  const heap = BigInt(stones);
  let like = heap;
  if (cycle && heap >= shown && heap >= cycle.start) like = BigInt(cycle.start) + ((heap - BigInt(cycle.start)) % BigInt(cycle.period));
  const cells = firstHeaps(moves, misere).map((wins, n) =>
    h("li", { class: `${wins ? "wins" : "loses"} ${BigInt(n) === like ? "this" : ""}` }, String(n), h("b", {}, wins ? "W" : "L")));
  let note = `This heap lies beyond the first ${shown}.`;
  if (like !== heap) note = `By the cycle, this heap plays like heap ${format.number(like)}.`;
  else if (heap < shown) note = "This heap is outlined.";
  fill("heaps",
    h("h2", {}, "Winning and losing heaps"),
    h("ol", { class: "strip" }, ...cells),
    h("p", { class: "muted" }, `W: the player to move wins. L: that player loses. ${note}`));
  part("heaps").hidden = false;
}
