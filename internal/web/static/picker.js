// This module keeps a form's files in a list, since the browser's own control is emptied after each pick.
// It does not look into them. The service decides which are inputs.
import { button, fill, find, h, part } from "./dom.js";
import { acceptDrops } from "./drop.js";
import * as format from "./format.js";
import { attempt } from "./notices.js";
import { supersedes } from "./picked.js";
import { text } from "./widgets.js";

/** @typedef {import("./drop.js").NamedFile} NamedFile */

/** @type {NamedFile[]} */
let files = [];
/** Picks are added one after another. This settles when the last one has been. */
let adding = Promise.resolve();
let picksToAdd = 0;
/** The list shows this many files, until the user asks for all. */
let listed = 200;

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** @param {NamedFile[]} unwanted */
function remove(unwanted) {
  const gone = new Set(unwanted);
  files = files.filter((file) => !gone.has(file));
  show();
}

function showAll() {
  listed = Infinity;
  show();
}

/** @param {NamedFile} picked */
const row = (picked) => h("li", {},
  text(picked.name),
  h("span", { class: "muted" }, format.size(picked.file.size)),
  button("Remove", () => remove([picked]), { "aria-label": `Remove ${picked.name}` }));

function show() {
  const heading = h("div", { class: "row" },
    h("strong", {}, `${format.counted(files.length, "file")} to send`),
    files.length > 1 && button("Remove all", () => remove(files)));
  const more = files.length > listed && h("li", {}, button("Show all", showAll));
  const list = h("ul", {}, ...files.slice(0, listed).map(row), more);
  fill("chosen",
    picksToAdd > 0 && h("p", { class: "muted" }, "Adding the files…"),
    files.length > 0 && h("section", { class: "files" }, heading, list));
  part("file-options").hidden = files.length === 0;
}

/** @param {NamedFile[]} fresh replace the earlier picks of the same files */
async function merge(fresh) {
  const earlier = Map.groupBy(files, (each) => each.name);
  const replaced = new Set();
  for (const { name, file } of fresh) {
    for (const other of earlier.get(name) ?? []) {
      if (await supersedes(file, other.file)) replaced.add(other);
    }
  }
  files = [...files.filter((each) => !replaced.has(each)), ...fresh].sort((a, b) => byName(a.name, b.name));
}

/** @param {Promise<NamedFile[]>} picked */
function add(picked) {
  picksToAdd++;
  show();
  adding = adding.then(async () => {
    await attempt("Adding files", async () => merge(await picked));
    picksToAdd--;
    show();
  });
}

const picker = find("files", HTMLInputElement);
picker.addEventListener("change", () => {
  add(Promise.resolve([...(picker.files ?? [])].map((file) => ({ name: file.name, file }))));
  picker.value = "";
});
acceptDrops(part("drop"), add);

/** Returns the files to send, once every pick has been added. */
export async function chosenFiles() {
  await adding;
  return files;
}
