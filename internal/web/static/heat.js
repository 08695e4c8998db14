// This module shows a map sweep's heat map and best layouts. The user picks a game from either to replay it.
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
  const stage = h("div", {}); // Each pick gets a new element, so a late picture of an earlier pick is never shown.
  const title = h("h2", {}, `Castles ${places(row)} · unfairness ${percent(row.unfairness)}`);
  const download = h("a", { class: "button", href: `${path}/input`, download: `${format.filename(name)}.in` },
    "Download this board");
  part("replay").replaceChildren(h("div", { class: "heading" }, title, download), stage);
  part("replay").hidden = false;
  if (sweep.options.place.length === 1) fill("pins", pin(row.castles[0], sweep.options));
  showReplay(stage, `${path}/board.png`, name).then(() => stage.scrollIntoView({ block: "nearest" }));
}

let picks = 0;

/**
 * Replays the row that gave a cell its colour.
 * @param {Sweep} sweep
 * @param {{x: number, y: number}} cell
 */
async function replayCell(sweep, cell) {
  const { step, width, height } = sweep.options;
  const [x, y] = [cell.x, cell.y].map((n) => Math.floor((n + Math.floor(step / 2)) / step) * step);
  picks++;
  const pick = picks;
  const onMap = x < width && y < height;
  const path = withQuery(`/v1/sweeps/${sweep.id}/rows`, { cell: `${x},${y}`, limit: 1 });
  /** @type {Row | undefined} */
  const row = onMap ? (await call(path)).data[0] : undefined;
  if (row?.castles[0].x !== x || row.castles[0].y !== y) {
    throw new Error(`The cell ${x},${y} has no finished row: click a coloured one.`);
  }
  if (pick === picks) replay(sweep, row);
}

/** @param {import("./sweepparts.js").MapOptions} options */
function legend({ place: [player], speeds }) {
  return h("div", { id: "legend" }, h("div", { class: "scale" }),
    h("div", { class: "row spread muted" },
      h("span", {}, "0%"), h("span", {}, `${percent(1 / speeds.length)}: fair`), h("span", {}, "100%")),
    h("p", { class: "muted legend" },
      `Player ${player}'s share of the ground, with the castle on each cell. Click one to replay its game. `,
      h("i", { class: "wall" }), "wall ", h("i", { class: "open" }), "not allowed, or not yet played"));
}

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
  const picture = find("heat", HTMLImageElement);
  const title = counts.solved < counts.total ? "The fairest layouts so far" : "The fairest layouts";
  fill("best", h("h2", {}, title), best.length === 0 ? empty("None yet.") : layoutTable(sweep));
  const caption = best.length > 0 ? "The end of the fairest layout's game." : "The map.";
  fill("caption", pickable ? legend(options) : h("p", { class: "muted legend" }, caption));
  /** @param {MouseEvent} click */
  const onClick = (click) => {
    const cell = cellAt(click, options); // This comes first, since removing a notice shifts the page.
    attempt("Replaying a cell", () => replayCell(sweep, cell));
  };
  picture.onclick = pickable ? onClick : null;
  picture.classList.toggle("pickable", pickable);
  fit(part("frame"), options);
  part("map").hidden = false;
  if (counts.solved === drawn) return;
  const old = picture.src;
  const response = await request(`/v1/sweeps/${sweep.id}/heat.png`, { signal: AbortSignal.timeout(90_000) });
  picture.src = URL.createObjectURL(await response.blob());
  URL.revokeObjectURL(old);
  drawn = counts.solved;
}
