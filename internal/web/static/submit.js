import { withQuery } from "./address.js";
import { pointAt } from "./caret.js";
import { fill, find, part } from "./dom.js";
import * as format from "./format.js";
import { problemOf } from "./http.js";
import { chosenFiles } from "./picker.js";
import { onSubmit, postOnce } from "./send.js";
import * as typed from "./typed.js";

const text = find("text", HTMLTextAreaElement);

/** @param {string} id */
const valueOf = (id) => find(id, HTMLInputElement).value.trim();

/** @param {Record<string, unknown>} rule */
async function submitJob(rule) {
  /** @type {import("./api.js").Job & {warnings?: import("./api.js").Warning[]}} */
  const job = await postOnce(withQuery("/v1/jobs", rule), new Blob([text.value]));
  const notes = (job.warnings ?? []).map((warning) => `${format.warning({ ...warning, name: null })}.`);
  if (notes.length > 0) {
    notes.push(`Your text was read as: ${format.game(job)}. If you meant another game, go back and change it.`);
  }
  return { path: `/jobs/${job.hash}`, notes };
}

/**
 * @param {Record<string, unknown>} options
 * @param {import("./files.js").NamedFile[]} files
 */
async function submitBatch(options, files) {
  const body = new FormData();
  if (text.value.trim()) body.append("text", new Blob([text.value]), "pasted");
  for (const { file, name } of files) body.append("file", file, name);
  const batch = await postOnce(withQuery("/v1/batches", options), body);
  return `/batches/${batch.id}`;
}

onSubmit(find("form", HTMLFormElement), async () => {
  fill("faults");
  const { inputs, notes } = await chosenFiles();
  if (inputs.length === 0 && !text.value.trim()) {
    if (notes.length > 0) throw new Error(`No file is left to send. ${notes.join(" ")}`);
    throw new Error("Paste a game, or choose files, first.");
  }
  const rule = {
    moves: typed.moves(valueOf("moves")),
    misere: find("misere", HTMLInputElement).checked,
    counted: find("counted", HTMLSelectElement).value,
  };
  const options = {
    name: valueOf("name"),
    label: valueOf("label"),
    priority: find("priority", HTMLSelectElement).value,
  };

  // Only a batch has a name, labels or a priority.
  if (inputs.length === 0 && !options.name && !options.label && options.priority === "normal") {
    try {
      const next = await submitJob(rule);
      return { ...next, notes: [...next.notes, ...notes] };
    } catch (error) {
      const { code = "", reason, detail = "", line, column } = problemOf(error);
      if (!line) throw error;
      if (reason !== "several_games") {
        fill("faults", pointAt(text, { code, message: detail, line, column }));
        setTimeout(() => part("faults").querySelector("button")?.click()); // Wait until the form is enabled again.
        return;
      }
    }
  }
  return { path: await submitBatch({ ...rule, ...options }, inputs), notes };
});

const examples = {
  "example-board": "7 12 3\n1 2 1\n" +
    "1...#.......\n" +
    "....#..##...\n" +
    ".##....#...2\n" +
    "....#..#....\n" +
    "....#.......\n" +
    ".#......###.\n" +
    ".#...3......\n",
  "example-stones": "1000000000000 moves=1,3,4\n",
};

// An example never replaces the user's own text.
function offerExamples() {
  const own = text.value.trim() !== "" && !Object.values(examples).includes(text.value);
  for (const id of Object.keys(examples)) {
    Object.assign(part(id), { disabled: own, title: own ? "Empty the box first" : "" });
  }
}

for (const [id, example] of Object.entries(examples)) {
  part(id).addEventListener("click", () => {
    text.value = example;
    text.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
text.addEventListener("input", offerExamples);
offerExamples();
