// This module shows a map sweep's heat map and best layouts. The user picks a game from either to replay it.
import { withQuery } from "./address.js";
import { call, request } from "./api.js";
import { button, fill, find, h, part } from "./dom.js";
import * as format from "./format.js";
import { showReplay } from "./replay.js";
import { cellAt, fit, percent, pin } from "./sweepparts.js";
import { empty, table } from "./widgets.js";

/** @typedef {import("./sweepparts.js").Sweep} Sweep */
/** @typedef {import("./sweepparts.js").LayoutRow} Row */

const picture = find("heat", HTMLImageElement);
const cellForm = find("cell", HTMLFormElement);
const xField = find("cell-x", HTMLInputElement);
const yField = find("cell-y", HTMLInputElement);

/** @param {Row} row */
const places = (row) => row.castles.map(({ player, x, y }) => `${player}:${x},${y}`).join(" ") || "as on the map";

/**
 * @param {Sweep} sweep
 * @param {Row} row
 */
function replay(sweep, row) {
  const path = `/v1/sweeps/${sweep.id}/rows/${row.index}`;
  const name = `${sweep.name ?? "map"} row ${row.index}`;
  const stage = h("div", {}); // Each pick gets a new element, so a late picture of an earlier pick is never shown.
  const title = h("h2", {}, `Castles ${places(row)} · unfairness ${percent(row.unfairness)}`);
  const download = h("a", { class: "button", href: `${path}/input`, download: `${format.filename(name)}.in` },
    "Download this board");
  part("replay").replaceChildren(h("div", { class: "heading" }, title, download), stage);
  part("replay").hidden = false;
  fill("miss");
  if (sweep.options.place.length === 1) aim(sweep.options, row.castles[0]);
  showReplay(stage, `${path}/board.png`, name).then(() => stage.scrollIntoView({ block: "nearest" }));
}

/**
 * Puts the pin and the two fields on the nearest cell that the sweep's step allows, and returns that cell.
 * @param {import("./sweepparts.js").MapOptions} options
 * @param {{x: number, y: number}} cell
 */
function aim(options, cell) {
  const { step, width, height, place: [player] } = options;
  /** @type {(n: number, cells: number) => number} */
  const nearest = (n, cells) => step * Math.min(Math.max(Math.round(n / step), 0), Math.floor((cells - 1) / step));
  const x = nearest(cell.x, width);
  const y = nearest(cell.y, height);
  xField.valueAsNumber = x;
  yField.valueAsNumber = y;
  fill("pins", pin({ player, x, y }, options));
  return { x, y };
}

let picks = 0;

/**
 * Replays a cell's row. A failure is told below the map, so that it does not move the map under the pointer.
 * @param {Sweep} sweep
 * @param {{x: number, y: number}} cell
 */
async function replayCell(sweep, cell) {
  const { x, y } = aim(sweep.options, cell);
  picks++;
  const pick = picks;
  try {
    /** @type {import("./api.js").Page<Row>} */
    const { data: [row] } = await call(withQuery(`/v1/sweeps/${sweep.id}/rows`, { cell: `${x},${y}`, limit: 1 }));
    if (row?.castles[0].x !== x || row.castles[0].y !== y) {
      throw new Error(`The cell ${x},${y} has no finished row: pick a coloured one.`);
    }
    if (pick === picks) replay(sweep, row);
  } catch (error) {
    if (pick === picks) fill("miss", /** @type {Error} */ (error).message);
  }
}

/** @type {Record<string, [number, number] | undefined>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Lets the user pick a cell by a click, by the arrow keys, or by typing it.
 * @param {Sweep} sweep
 */
function offerCells(sweep) {
  const { options } = sweep;
  const typedCell = () => ({ x: xField.valueAsNumber || 0, y: yField.valueAsNumber || 0 });
  xField.max = String(options.width - 1);
  yField.max = String(options.height - 1);
  cellForm.hidden = false;
  cellForm.onsubmit = (event) => {
    event.preventDefault();
    replayCell(sweep, typedCell());
  };
  picture.classList.add("pickable");
  picture.tabIndex = 0;
  picture.onclick = (click) => replayCell(sweep, cellAt(click, options));
  picture.onkeydown = (event) => {
    const { x, y } = typedCell();
    const arrow = arrows[event.key];
    if (event.key === "Enter") replayCell(sweep, { x, y });
    if (!arrow || event.altKey) return;
    event.preventDefault();
    aim(options, { x: x + arrow[0] * options.step, y: y + arrow[1] * options.step });
  };
}

/** @param {import("./sweepparts.js").MapOptions} options */
function legend({ place: [player], speeds, step, any_order: anyOrder }) {
  const marks = anyOrder ? ["0%: fair", "50%", "100% or more"] : ["0%", `${percent(1 / speeds.length)}: fair`, "100%"];
  const meaning = anyOrder
    ? `Unfairness in the worst turn order, with player ${player}'s castle on each cell. `
    : `Player ${player}'s share of the ground, with the castle on each cell. `;
  return h("div", { id: "legend" }, h("div", { class: anyOrder ? "scale unfairness" : "scale" }),
    h("div", { class: "row spread muted" }, ...marks.map((mark) => h("span", {}, mark))),
    h("p", { class: "muted legend" }, meaning,
      step > 1 && `Only cells whose x and y are multiples of ${step} are played. `,
      h("span", { class: "nowrap" }, h("i", { class: "wall" }), "wall"), " ",
      h("span", { class: "nowrap" }, h("i", { class: "unplayed" }), "not played")));
}

/** @param {import("./sweepparts.js").MapOptions} options */
const explanation = ({ any_order: anyOrder }) => h("p", { class: "muted explanation" },
  "Unfairness is the largest territory less the smallest, as a share of the mean territory. At 0%, all are equal.",
  anyOrder && " Here it is that of the worst turn order. The territories and the replay are those of the given order.");

/** @param {Sweep} sweep */
function layoutTable(sweep) {
  const rows = sweep.best.map((row) => [
    percent(row.unfairness),
    h("span", { class: "mono" }, places(row)),
    row.territories.map(format.number).join(" · "),
    button("Replay", () => {
      picks++;
      replay(sweep, row);
    }, { "aria-label": `Replay ${places(row)}` }),
  ]);
  return table(["Unfairness", "Castles", "Territories", "Game"], rows, { bareFigures: 3 });
}

/** This many rows were solved when the picture was last drawn. */
let drawn = -1;

/** @param {Sweep} sweep */
export async function showLayouts(sweep) {
  const { options, best, counts } = sweep;
  const pickable = options.place.length === 1;
  const title = counts.solved < counts.total ? "The fairest layouts so far" : "The fairest layouts";
  fill("best", h("h2", {}, title), explanation(options), best.length === 0 ? empty("None yet.") : layoutTable(sweep));
  const caption = best.length > 0 ? "The end of the fairest layout's game." : "The map.";
  fill("caption", pickable ? legend(options) : h("p", { class: "muted legend" }, caption));
  if (pickable) offerCells(sweep);
  fit(part("frame"), options);
  part("map").hidden = false;
  if (counts.solved === drawn) return;
  const old = picture.src;
  const response = await request(`/v1/sweeps/${sweep.id}/heat.png`, { signal: AbortSignal.timeout(90_000) });
  picture.src = URL.createObjectURL(await response.blob());
  URL.revokeObjectURL(old);
  drawn = counts.solved;
}
