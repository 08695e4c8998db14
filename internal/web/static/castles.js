// This module draws the map of the form, and lets the user set and remove its fixed castles.
import { button, fill, find, h, part } from "./dom.js";
import { cellAt, fit, pin } from "./sweepparts.js";

/** @typedef {import("./sweepparts.js").Castle} Castle */

const field = find("castle", HTMLInputElement);
const canvas = find("terrain", HTMLCanvasElement);

/** No browser draws a canvas with a much longer side. */
const longestSide = 16_384;

/** @type {{width: number, height: number, grid: string[], own: Castle[]} | undefined} */
let map;

/**
 * Draws a map, unless it is too long.
 * @param {string[]} grid
 * @returns {boolean} whether it is drawn
 */
export function showMap(grid) {
  const width = grid[0].length;
  const height = grid.length;
  hideMap();
  if (Math.max(width, height) > longestSide) return false;
  const own = grid.flatMap((row, y) =>
    [...row.matchAll(/\d/g)].map((cell) => ({ player: Number(cell[0]), x: cell.index, y })));
  map = { width, height, grid, own };
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const [wall, ground] = new Uint32Array(Uint8Array.of(0x4a, 0x4a, 0x52, 0xff, 0xf2, 0xef, 0xe9, 0xff).buffer);
  for (let i = 0; i < pixels.length; i++) pixels[i] = grid[Math.floor(i / width)][i % width] === "#" ? wall : ground;
  canvas.width = width;
  canvas.height = height;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  fit(part("frame"), map);
  showPins();
  part("preview").hidden = false;
  return true;
}

export function hideMap() {
  map = undefined;
  part("preview").hidden = true;
  fill("miss");
}

/** Returns the castles as they were typed. It does not validate them, since the service does. */
export const typedCastles = () => field.value
  .replace(/\s*([:,])\s*(?=\d+\b(?!\s*:))/g, "$1")
  .split(/[\s;]+/)
  .map((each) => each.replace(/,$/, ""))
  .filter(Boolean);

/** @param {string} typed */
function parsed(typed) {
  const [player, x, y] = typed.split(/[:,]/).map(Number);
  return { player, x, y };
}

/** @param {string[]} castles */
function setCastles(castles) {
  fill("miss");
  field.value = castles.join(" ");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {string} typed */
const remove = (typed) => setCastles(typedCastles().filter((other) => other !== typed));

/** @param {number | string} player */
const isLifted = (player) => find("place", HTMLInputElement).value.includes(String(player));

/**
 * Says why a click did nothing. The words stand below the map, so that they do not move it under the pointer.
 * @param {{x: number, y: number}} cell
 * @param {string} obstacle
 */
const miss = ({ x, y }, obstacle) => fill("miss", `The cell ${x},${y} is ${obstacle}.`);

const ownCastle = "a castle of the map's own; to lift it, name its player under “Place”";

/** A pin is larger than its cell, so it takes its own clicks. */
function showPins() {
  const shown = map;
  if (!shown) return;
  const own = shown.own.filter(({ player }) => !isLifted(player)).slice(0, 200).map((castle) => {
    const mark = h("b", {});
    mark.onclick = () => miss(castle, ownCastle);
    return pin(castle, shown, mark);
  });
  const set = typedCastles().flatMap((typed) => {
    const castle = parsed(typed);
    const mark = button("", () => remove(typed), { "aria-label": `Remove the castle ${typed}` });
    return castle.x < shown.width && castle.y < shown.height ? [pin(castle, shown, mark)] : [];
  });
  fill("pins", ...own, ...set);
}

canvas.addEventListener("click", (click) => {
  if (!map) return;
  const { x, y } = cellAt(click, map);
  const cell = map.grid[y][x];
  const standing = typedCastles().find((typed) => parsed(typed).x === x && parsed(typed).y === y);
  if (standing) remove(standing);
  else if (cell === "#") miss({ x, y }, "a wall");
  else if (cell !== "." && !isLifted(cell)) miss({ x, y }, ownCastle);
  else setCastles([...typedCastles(), `${find("owner", HTMLSelectElement).value}:${x},${y}`]);
});

part("form").addEventListener("input", showPins);
