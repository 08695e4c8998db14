import { withQuery } from "./address.js";
import { request } from "./api.js";
import { pointAt } from "./caret.js";
import { fill, find, part } from "./dom.js";
import * as format from "./format.js";
import { problemOf } from "./http.js";
import { chosenFiles } from "./picker.js";
import { onSubmit } from "./send.js";
import { chooseNoSolver, chosenSolver, offerSolvers } from "./solver.js";
import * as typed from "./typed.js";
import { postOnce } from "./upload.js";

const text = find("text", HTMLTextAreaElement);
const asTheyAre = find("as-they-are", HTMLInputElement);
const judgesProblem = find("problem", HTMLSelectElement);

/** @param {string} id */
const valueOf = (id) => find(id, HTMLInputElement).value.trim();

/** @param {Record<string, unknown>} rule */
async function submitJob(rule) {
  /** @type {import("./api.js").Job & {warnings?: import("./api.js").Warning[]}} */
  const job = await postOnce(withQuery("/v1/jobs", rule), new Blob([text.value]), "job");
  const notes = (job.warnings ?? []).map((warning) => `${format.warning({ ...warning, name: null })}.`);
  if (notes.length > 0) {
    notes.push(`Your text was read as: ${format.game(job)}. If you meant another game, go back and change it.`);
  }
  return { path: `/jobs/${job.hash}`, notes };
}

/**
 * @param {Record<string, unknown>} options
 * @param {import("./drop.js").NamedFile[]} files
 * @param {string} [textName] the file name that the pasted text is sent under
 */
async function submitBatch(options, files, textName = "pasted") {
  const body = new FormData();
  if (text.value.trim()) body.append("text", new Blob([text.value]), textName);
  for (const { file, name } of files) body.append("file", file, name);
  const batch = await postOnce(withQuery("/v1/batches", options), body, "batch");
  return { path: `/batches/${batch.id}`, notes: [] };
}

/**
 * Has the service find the inputs among some files.
 * @param {Record<string, unknown>} options
 * @param {import("./drop.js").NamedFile[]} files
 */
function submitTestSet(options, files) {
  // The pasted text must never be passed over. So it is named like a test, and is picked beside any pattern.
  const textName = "pasted.in";
  const pattern = valueOf("inputs");
  const inputs = pattern && text.value.trim() ? [pattern, textName] : pattern;
  return submitBatch({ ...options, tests: true, inputs, zip_encoding: valueOf("zip_encoding") }, files, textName);
}

/**
 * Submits the pasted text by itself. If it holds no valid game, this points at the fault, and nothing is stored.
 * @param {Record<string, unknown>} rule
 * @param {{name: string, label: string, priority: string}} naming
 */
async function submitText(rule, naming) {
  // Only a batch has a name, labels or a priority.
  const needsBatch = naming.name || naming.label || naming.priority !== "normal";
  try {
    if (!needsBatch) return await submitJob(rule);
    await request(withQuery("/v1/jobs/check", rule), { method: "POST", body: text.value });
  } catch (error) {
    const { code = "", reason, detail = "", line, column } = problemOf(error);
    if (!line) throw error;
    if (reason !== "several_games") {
      fill("faults", pointAt(text, { code, message: detail, line, column }));
      setTimeout(() => part("faults").querySelector("button")?.click()); // Wait until the form is enabled again.
      return;
    }
  }
  return submitBatch({ ...rule, ...naming }, []);
}

/** @returns {Record<string, unknown>} the parameters that say how to read the games */
function chosenRule() {
  if (judgesProblem.value) return { problem: judgesProblem.value };
  return {
    moves: typed.moves(valueOf("moves")),
    misere: find("misere", HTMLInputElement).checked,
    counted: find("counted", HTMLSelectElement).value,
  };
}

onSubmit(find("form", HTMLFormElement), async () => {
  fill("faults");
  const files = await chosenFiles();
  if (files.length === 0 && !text.value.trim()) throw new Error("Paste a game, or choose files, first.");
  const rule = chosenSolver() ?? chosenRule();
  const naming = {
    name: valueOf("name"),
    label: valueOf("label"),
    priority: find("priority", HTMLSelectElement).value,
  };
  if (files.length === 0) return submitText(rule, naming);
  if (asTheyAre.checked) return submitBatch({ ...rule, ...naming }, files);
  return submitTestSet({ ...rule, ...naming }, files);
});

function offerTestSetOptions() {
  part("test-set").hidden = asTheyAre.checked;
}

asTheyAre.addEventListener("change", offerTestSetOptions);
offerTestSetOptions();

// A problem has its own rule, so its layout takes the place of the fields for one.
function offerRule() {
  const layout = judgesProblem.selectedOptions[0]?.dataset.layout;
  part("own-rule").hidden = Boolean(layout);
  part("layout").hidden = !layout;
  part("layout").textContent = layout ? `The judge expects ${layout}.` : "";
}

judgesProblem.addEventListener("change", offerRule);
offerRule();
void offerSolvers();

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
  "example-heaps": "heaps=3,5,7 moves=1,3,4\n",
  "example-range": "1..1000000 moves=1,3,4\n",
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
    judgesProblem.value = ""; // The examples are written for Cairn.
    offerRule();
    chooseNoSolver();
    text.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
text.addEventListener("input", offerExamples);
offerExamples();
