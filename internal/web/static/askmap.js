import { call } from "./api.js";
import { fill, find, h, part } from "./dom.js";
import { acceptDrops } from "./drop.js";
import * as format from "./format.js";
import { problemOf } from "./http.js";
import { attempt } from "./notices.js";
import { onSubmit } from "./send.js";
import { ask, cellAt, fit, pin } from "./sweepparts.js";
import * as typed from "./typed.js";

/** @typedef {import("./sweepparts.js").Castle} Castle */

const form = find("form", HTMLFormElement);
const castles = find("castle", HTMLInputElement);
const canvas = find("terrain", HTMLCanvasElement);

/** No browser draws a canvas with a much longer side. */
const longestSide = 16_384;

/** @type {{name: string, content: Blob, width: number, height: number, grid: string[], own: Castle[]} | undefined} */
let map;

/** @param {Promise<import("./drop.js").NamedFile[]>} picked */
const open = (picked) => attempt("Reading the map", async () => {
  const files = await picked;
  if (files.length !== 1) {
    throw new Error(`A sweep takes one map, and these are ${format.counted(files.length, "file")}.`);
  }
  const [{ name, file }] = files;
  const content = new Blob([await file.arrayBuffer()]); // Copy the file, since it may change after it is shown.
  /** @type {{speeds: number[], grid: string[]}} */
  const { speeds, grid } = await call("/v1/maps", { method: "POST", body: content }).catch((error) => {
    const { code = "", detail = "", line, column } = problemOf(error);
    throw line ? new Error(`${name}: ${format.fault({ code, message: detail, line, column })}.`) : error;
  });
  const own = grid.flatMap((row, y) =>
    [...row.matchAll(/\d/g)].map((cell) => ({ player: Number(cell[0]), x: cell.index, y })));
  map = { name, content, width: grid[0].length, height: grid.length, grid, own };
  find("speeds", HTMLInputElement).placeholder = speeds.join(",");
  show();
});

function show() {
  if (!map) return;
  const { name, width, height, grid } = map;
  const drawn = Math.max(width, height) <= longestSide;
  const hint = drawn
    ? "Click to set a fixed castle, or to take it away."
    : "It is too long to show; type its castles.";
  fill("chosen", h("bdi", {}, name), `: ${width} × ${height}. `, hint);
  part("preview").hidden = !drawn;
  if (!drawn) return;
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const [wall, ground] = new Uint32Array(Uint8Array.of(0x4a, 0x4a, 0x52, 0xff, 0xf2, 0xef, 0xe9, 0xff).buffer);
  for (let i = 0; i < pixels.length; i++) pixels[i] = grid[Math.floor(i / width)][i % width] === "#" ? wall : ground;
  canvas.width = width;
  canvas.height = height;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  fit(part("frame"), map);
  showCastles();
}

/** Returns the castles as they were typed. It does not validate them, since the service does. */
const typedCastles = () => castles.value
  .replace(/\s*([:,])\s*(?=\d+\b(?!\s*:))/g, "$1")
  .split(/[\s;]+/)
  .map((each) => each.replace(/,$/, ""))
  .filter(Boolean);

function showCastles() {
  const shown = map;
  if (!shown) return;
  const lifted = find("place", HTMLInputElement).value;
  const set = typedCastles().map((each) => each.split(/[:,]/).map(Number)).map(([player, x, y]) => ({ player, x, y }));
  const all = [...shown.own.filter(({ player }) => !lifted.includes(String(player))).slice(0, 200), ...set];
  fill("pins", ...all.filter(({ x, y }) => x < shown.width && y < shown.height).map((castle) => pin(castle, shown)));
}

canvas.addEventListener("click", (click) => {
  if (!map) return;
  const { x, y } = cellAt(click, map); // This comes first, since removing a notice shifts the page.
  const cell = map.grid[y][x];
  attempt("Setting a castle", async () => {
    const others = typedCastles().filter((each) => !each.endsWith(`:${x},${y}`));
    if (others.length === typedCastles().length) {
      const lifted = find("place", HTMLInputElement).value.includes(cell);
      if (cell !== "." && !lifted) {
        const obstacle = cell === "#" ? "a wall" : "a castle of the map's own; to lift it, name its player under Place";
        throw new Error(`The cell ${x},${y} is ${obstacle}.`);
      }
      others.push(`${find("owner", HTMLSelectElement).value}:${x},${y}`);
    }
    castles.value = others.join(" ");
    castles.dispatchEvent(new Event("input", { bubbles: true }));
  });
});

form.addEventListener("input", showCastles);
acceptDrops(part("drop"), open);
const picker = find("files", HTMLInputElement);
picker.addEventListener("change", () => {
  open(Promise.resolve([...(picker.files ?? [])].map((file) => ({ name: file.name, file }))));
  picker.value = "";
});

onSubmit(form, () => {
  if (!map) throw new Error("Choose a map first.");
  const list = (/** @type {string} */ id) => typed.moves(find(id, HTMLInputElement).value);
  const name = find("name", HTMLInputElement).value.trim() || map.name;
  return ask("map", form, { name, castle: typedCastles(), speeds: list("speeds"), place: list("place") }, map.content);
});
