// A map sweep's picture and best layouts, from which a game is picked to replay.
import { withQuery } from "./address.js";
import { call, request } from "./api.js";
import { button, fill, find, h, part } from "./dom.js";
import * as format from "./format.js";
import { attempt } from "./notices.js";
import { showReplay } from "./replay.js";
import { cellAt, fit, pin } from "./sweepparts.js";
import { empty, table } from "./widgets.js";

/** @typedef {import("./sweepparts.js").Sweep} Sweep */
/** @typedef {import("./sweepparts.js").LayoutRow} Row */

/** @param {number} share */
const percent = (share) => `${+(100 * share).toFixed(2)}%`;

/** @param {Row} row */
const places = (row) => row.castles.map(({ player, x, y }) => `${player}:${x},${y}`).join(" ") || "as on the map";

/**
 * @param {Sweep} sweep
 * @param {Row} row
 */
function replay(sweep, row) {
  const path = `/v1/sweeps/${sweep.id}/rows/${row.index}`;
  const name = `${sweep.name ?? "map"} row ${row.index}`;
  const stage = h("div", {}); // new for each pick, so a late picture of an earlier one is never shown
  part("replay").replaceChildren(
    h("div", { class: "heading" }, h("h2", {}, `Castles ${places(row)} · unfairness ${percent(row.unfairness)}`),
      h("a", { class: "button", href: `${path}/input`, download: `${format.filename(name)}.in` }, "Download this board")),
    stage);
  part("replay").hidden = false;
  if (sweep.options.place.length === 1) fill("pins", pin(row.castles[0], sweep.options));
  showReplay(stage, `${path}/board.png`, name).then(() => stage.scrollIntoView({ block: "nearest" }));
}

let picks = 0;

/**
 * Replays the row whose colour a cell has.
 * @param {Sweep} sweep
 * @param {{x: number, y: number}} cell
 */
async function replayCell(sweep, cell) {
  const { step, width, height } = sweep.options;
  const [x, y] = [cell.x, cell.y].map((n) => Math.floor((n + Math.floor(step / 2)) / step) * step);
  const pick = ++picks;
  /** @type {Row | undefined} */
  const row = x < width && y < height ? (await call(withQuery(`/v1/sweeps/${sweep.id}/rows`, { cell: `${x},${y}`, limit: 1 }))).data[0] : undefined;
  if (row?.castles[0].x !== x || row.castles[0].y !== y) throw new Error(`The cell ${x},${y} has no finished row: click a coloured one.`);
  if (pick === picks) replay(sweep, row);
}

/** @param {import("./sweepparts.js").MapOptions} options */
function legend({ place: [player], speeds }) {
  return h("div", { id: "legend" }, h("div", { class: "scale" }),
    h("div", { class: "row spread muted" }, h("span", {}, "0%"), h("span", {}, `${percent(1 / speeds.length)}: fair`), h("span", {}, "100%")),
    h("p", { class: "muted legend" }, `Player ${player}'s share of the ground, with the castle on each cell. Click one to replay its game. `,
      h("i", { class: "wall" }), "wall ", h("i", { class: "open" }), "not allowed, or not yet played"));
}

/** The number of rows that the picture shows. */
let drawn = -1;

/** @param {Sweep} sweep */
export async function showLayouts(sweep) {
  const { options, best, counts } = sweep;
  const [one, picture] = [options.place.length === 1, find("heat", HTMLImageElement)];
  fill("best", h("h2", {}, counts.solved < counts.total ? "The fairest layouts so far" : "The fairest layouts"), best.length === 0 ? empty("None yet.")
    : table(["Unfairness", "Castles", "Territories", "Game"], best.map((row) => [
      percent(row.unfairness), h("span", { class: "mono" }, places(row)), row.territories.map(format.number).join(" · "),
      button("Replay", () => (picks++, replay(sweep, row)), { "aria-label": `Replay ${places(row)}` }),
    ]), { bareFigures: 3 }));
  fill("caption", one ? legend(options) : h("p", { class: "muted legend" }, best.length > 0 ? "The end of the fairest layout's game." : "The map."));
  picture.onclick = one ? (click) => {
    const cell = cellAt(click, options); // first, since removing a notice shifts the page
    attempt("Replaying a cell", () => replayCell(sweep, cell));
  } : null;
  picture.classList.toggle("pickable", one);
  fit(part("frame"), options);
  part("map").hidden = false;
  if (counts.solved === drawn) return;
  const old = picture.src;
  picture.src = URL.createObjectURL(await (await request(`/v1/sweeps/${sweep.id}/heat.png`, { signal: AbortSignal.timeout(90_000) })).blob());
  URL.revokeObjectURL(old);
  drawn = counts.solved;
}
