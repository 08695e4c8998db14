// This module keeps a form's files in a list, since the browser's own control is emptied after each pick.
import { button, fill, find, h, part } from "./dom.js";
import { acceptDrops } from "./drop.js";
import { readable, sortOut, supersedes } from "./files.js";
import * as format from "./format.js";
import { attempt } from "./notices.js";
import { text } from "./widgets.js";

/** @typedef {import("./files.js").NamedFile} NamedFile */

/** @type {NamedFile[]} */
let files = [];
let sorting = Promise.resolve();
let unsorted = 0;
/** Each list shows this many files, until the user asks for all. */
let listed = 200;

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** @param {NamedFile} file */
const isInput = (file) => !file.aside && !file.fault;

/**
 * @param {string} label
 * @param {NamedFile[]} which
 * @param {() => unknown} change
 */
const control = (label, which, change) => button(label, () => {
  change();
  show();
}, which.length === 1 ? { "aria-label": `${label} ${which[0].name}` } : {});

/** @type {(which: NamedFile[], label?: string) => HTMLElement} */
function remove(which, label = "Remove") {
  return control(label, which, () => {
    const gone = new Set(which);
    files = files.filter((file) => !gone.has(file));
  });
}

/** @type {(which: NamedFile[], label?: string) => HTMLElement} */
function include(which, label = "Include") {
  return control(label, which, () => {
    for (const file of which) delete file.aside;
  });
}

/**
 * @param {string} id
 * @param {string} heading
 * @param {NamedFile[]} which
 * @param {typeof remove} act
 * @param {string} all the label for acting on all of them
 * @returns {HTMLElement | false} false if there are no files to list
 */
function list(id, heading, which, act, all) {
  if (which.length === 0) return false;
  const title = h("strong", {}, `${format.counted(which.length, "file")} ${heading}`);
  const rows = which.slice(0, listed).map((each) => {
    const note = each.aside ?? each.fault ?? format.size(each.file.size);
    return h("li", {}, text(each.name), h("span", { class: "muted" }, note), act([each]));
  });
  const showAll = () => {
    listed = Infinity;
  };
  return h("section", { id, class: "files" },
    h("div", { class: "row" }, title, which.length > 1 && act(which, all)),
    h("ul", {}, ...rows, which.length > listed && h("li", {}, control("Show all", [], showAll))));
}

const passedOver = () => files.filter((file) => file.aside);
const faulty = () => files.filter((file) => file.fault && !file.aside);

function show() {
  fill("chosen",
    unsorted > 0 && h("p", { class: "muted" }, "Checking the files…"),
    list("inputs", "to send", files.filter(isInput), remove, "Remove all"),
    list("faulty", "that cannot be sent", faulty(), remove, "Remove all"),
    list("passed-over", "passed over", passedOver(), include, "Include all"));
}

/** @param {Promise<NamedFile[]>} picked */
function add(picked) {
  unsorted++;
  show();
  sorting = sorting.then(async () => {
    await attempt("Adding files", async () => {
      const earlier = Map.groupBy(files, (each) => each.name);
      const fresh = await sortOut(await picked);
      const names = new Set([...(await picked), ...fresh].map(({ name }) => name));
      const old = new Set(files.filter(({ name, fault }) => fault && names.has(name)));
      for (const { name, file } of fresh) {
        for (const other of earlier.get(name) ?? []) {
          if (await supersedes(file, other.file)) old.add(other);
        }
      }
      files = [...files.filter((each) => !old.has(each)), ...fresh].sort((a, b) => byName(a.name, b.name));
    });
    unsorted--;
    show();
  });
}

const picker = find("files", HTMLInputElement);
picker.addEventListener("change", () => {
  add(Promise.resolve([...(picker.files ?? [])].map((file) => ({ name: file.name, file }))));
  picker.value = "";
});
acceptDrops(part("drop"), add);

/** Returns the files to send, and notes on those left out. It throws if a file has changed since it was picked. */
export async function chosenFiles() {
  await sorting;
  const inputs = files.filter(isInput);
  const changed = [];
  for (const each of inputs) {
    if (!(await readable(each.file))) changed.push(each.name);
  }
  if (changed.length > 0) {
    const advice = "Pick again, or remove from the list. Nothing was sent.";
    throw new Error(`Changed or moved since being picked: ${format.list(changed, 10)}. ${advice}`);
  }
  const notSent = faulty().map(({ name, fault }) => `${name} (${fault})`);
  const skipped = passedOver().map(({ name }) => name);
  const notes = [
    notSent.length > 0 && `Not sent: ${format.list(notSent, 100)}.`,
    skipped.length > 0 && `Passed over, as answers or side files: ${format.list(skipped, 10)}.`,
  ];
  return { inputs, notes: notes.filter((note) => note !== false) };
}
