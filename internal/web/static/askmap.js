import { here, withQuery } from "./address.js";
import { fillFromEarlier } from "./again.js";
import { call } from "./api.js";
import { hideMap, showMap, typedCastles } from "./castles.js";
import { fill, find, h, part } from "./dom.js";
import { acceptDrops } from "./drop.js";
import * as format from "./format.js";
import { problemOf } from "./http.js";
import { keepMap, keptMap, keptName } from "./keptmap.js";
import { onSubmit } from "./send.js";
import { ask, listedCastles } from "./sweepparts.js";
import { returning } from "./tab.js";
import * as typed from "./typed.js";

/** @typedef {import("./keptmap.js").MapFile} MapFile */

const form = find("form", HTMLFormElement);
const field = (/** @type {string} */ id) => find(id, HTMLInputElement);

/** @type {Promise<MapFile> | undefined} the file that was chosen last */
let chosen;

/** @type {Promise<MapFile | undefined> | undefined} the same file once it is shown, or nothing if it is no map */
let shown;

/** This counts the readings, so that one which a later one has overtaken shows nothing. */
let readings = 0;

/**
 * Has the service read a file, and shows the map or the fault.
 * @param {Promise<MapFile>} coming
 */
async function read(coming) {
  readings++;
  const reading = readings;
  hideMap();
  fill("chosen", h("span", { class: "muted" }, "Reading the map…"));
  let name = "";
  try {
    const file = await coming;
    name = file.name;
    const path = withQuery("/v1/maps", { walls: field("walls").value });
    /** @type {{speeds: number[], grid: string[]}} */
    const { speeds, grid } = await call(path, { method: "POST", body: file.content });
    if (reading !== readings) return undefined;
    field("speeds").placeholder = speeds.join(",");
    const hint = showMap(grid)
      ? "Click to set a fixed castle, or to take it away."
      : "It is too long to show; type its castles.";
    fill("chosen", h("bdi", {}, name), `: ${grid[0].length} × ${grid.length}. `, hint);
    return file;
  } catch (error) {
    if (reading !== readings) return undefined;
    fill("chosen", h("span", { class: "fault" }, name && h("bdi", {}, `${name}: `), faultOf(error)));
    return undefined;
  }
}

/** @param {unknown} error */
function faultOf(error) {
  const { code = "", detail = "", line, column } = problemOf(error);
  if (!line) return /** @type {Error} */ (error).message;
  const message = detail.replace(/\(--walls.*\)/, "under “Walls”");
  return `${format.fault({ code, message, line, column })}.`;
}

/** @param {Promise<MapFile>} file */
function choose(file) {
  chosen = file;
  shown = read(file);
}

/** @type {string | undefined} the name of the map that the fields were filled in for */
let filledFor;

/**
 * Returns the one file that the user picked. What was set for another map is cleared.
 * @param {Promise<import("./drop.js").NamedFile[]>} picked
 */
async function onlyFile(picked) {
  const files = await picked;
  if (files.length !== 1) {
    throw new Error(`A sweep takes one map, and these are ${format.counted(files.length, "file")}.`);
  }
  const [{ name, file }] = files;
  if (filledFor !== undefined) {
    field("castle").value = "";
    field("place").value = "";
    if (name !== filledFor) field("walls").value = "";
    form.dispatchEvent(new Event("input"));
  }
  filledFor = name;
  const content = new Blob([await file.arrayBuffer()]); // Copy the file, since it may change after it is shown.
  await keepMap({ name, content });
  return { name, content };
}

/**
 * Chooses an earlier sweep's map, and returns what the fields are to hold.
 * Its fixed castles go from the map to their field, where they can be changed.
 * @param {import("./sweepparts.js").Sweep} sweep
 */
async function takeMapOf({ id, name, options }) {
  /** @type {{speeds: number[], grid: string[]}} */
  const { speeds, grid } = await call(`/v1/sweeps/${id}/map`);
  const listsAll = options.castle.length < listedCastles;
  const board = { speeds, grid: listsAll ? grid.map((row) => row.replace(/\d/g, ".")) : grid };
  const file = { name: name ?? "map", content: new Blob([JSON.stringify(board)]) };
  await keepMap(file);
  filledFor = file.name;
  field("walls").value = "";
  choose(Promise.resolve(file));
  // The map itself gives the name, the speeds and who is placed, so those fields stay free for a change.
  return { ...options, castle: listsAll ? options.castle.join(" ") : "", name: "", speeds: "", place: "" };
}

acceptDrops(part("drop"), (picked) => choose(onlyFile(picked)));
const picker = field("files");
picker.addEventListener("change", () => {
  choose(onlyFile(Promise.resolve([...(picker.files ?? [])].map((file) => ({ name: file.name, file })))));
  picker.value = "";
});
field("walls").addEventListener("input", () => chosen && choose(chosen));

onSubmit(form, async () => {
  if (!shown) throw new Error("Choose a map first.");
  const map = await shown;
  if (!map) throw new Error(part("chosen").textContent ?? "");
  const options = {
    name: field("name").value.trim() || map.name,
    walls: field("walls").value, // A space may be one of them.
    castle: typedCastles(),
    speeds: typed.moves(field("speeds").value),
    place: typed.moves(field("place").value),
  };
  return ask("map", form, options, map.content);
});

// The draft has been restored by now. Its castles and walls are those of the kept map.
const needsKeptMap = returning || field("castle").value || field("walls").value;
if (!here.from && needsKeptMap && keptName()) {
  filledFor = keptName();
  choose(keptMap());
}
fillFromEarlier(form, takeMapOf);
