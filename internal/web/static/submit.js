import { call, Refusal, withQuery } from "./api.js";
import { attempt, fill, find, h, part } from "./dom.js";
import { acceptDrops } from "./drop.js";
import * as format from "./format.js";

/** @typedef {import("./api.js").Fault} Fault */

const text = find("text", HTMLTextAreaElement);
const picker = find("files", HTMLInputElement);
const [name, label] = [find("name", HTMLInputElement), find("label", HTMLInputElement)];
const send = find("send", HTMLButtonElement);

/** @type {import("./drop.js").NamedFile[]} */
let files = [];

/** @param {typeof files} chosen */
function choose(chosen) {
  files = chosen.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const clear = h("button", { type: "button" }, "Clear");
  clear.addEventListener("click", () => {
    picker.value = "";
    choose([]);
  });
  part("chosen").hidden = files.length === 0;
  fill("chosen", files.length === 1 ? files[0].name : format.counted(files.length, "file"), clear);
}

/**
 * Shows a fault with its line and a caret, and a way to put the cursor there.
 * @param {Fault} fault
 */
function pointAt(fault) {
  const lines = text.value.split("\n");
  const row = (fault.line ?? 1) - 1;
  const characters = [...(lines[row] ?? "")];
  const column = (fault.column ?? 1) - 1;
  const from = Math.max(column - 40, 0);
  const jump = h("button", { type: "button" }, "Go there");
  jump.addEventListener("click", () => {
    const offset = lines.slice(0, row).reduce((sum, line) => sum + line.length + 1, characters.slice(0, column).join("").length);
    text.focus();
    text.setSelectionRange(offset, offset + 1);
  });
  const excerpt = `${characters.slice(from, column + 40).join("")}\n${" ".repeat(column - from)}^`;
  return h("div", { class: "notice bad" }, format.fault(fault), h("pre", {}, excerpt), jump);
}

/**
 * Submits pasted text as one job. It returns false if the text holds several games.
 * @param {Record<string, unknown>} rule
 */
async function submitJob(rule) {
  try {
    const job = await call(withQuery("/v1/jobs", rule), { method: "POST", body: text.value });
    location.assign(`/jobs/${job.hash}`);
  } catch (error) {
    if (!(error instanceof Refusal) || !error.problem.line) throw error;
    const { code = "", detail, line, column } = error.problem;
    if (detail.startsWith("a second game")) return false;
    fill("faults", pointAt({ code, message: detail, line, column }));
    part("faults").querySelector("button")?.click();
  }
  return true;
}

/** @param {Record<string, unknown>} rule */
async function submitBatch(rule) {
  const body = new FormData();
  if (text.value.trim()) body.append("text", new Blob([text.value]), "pasted");
  for (const chosen of files) body.append("file", chosen.file, chosen.name);
  const options = { ...rule, name: name.value, label: label.value, priority: find("priority", HTMLSelectElement).value };
  const batch = await call(withQuery("/v1/batches", options), { method: "POST", body });
  location.assign(`/batches/${batch.id}`);
}

async function submit() {
  fill("faults");
  if (files.length === 0 && !text.value.trim()) throw new Error("Paste a game, or choose files, first.");
  const rule = { moves: find("moves", HTMLInputElement).value, misere: find("misere", HTMLInputElement).checked };
  const wantsBatch = files.length > 0 || name.value !== "" || label.value !== "";
  if (wantsBatch || !(await submitJob(rule))) await submitBatch(rule);
}

part("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  [send.disabled, send.textContent] = [true, "Submitting…"];
  if ((await attempt(submit)) instanceof Error) part("error").scrollIntoView({ block: "nearest" });
  [send.disabled, send.textContent] = [false, "Submit"];
});
picker.addEventListener("change", () => choose([...(picker.files ?? [])].map((file) => ({ name: file.name, file }))));
acceptDrops(part("drop"), (dropped) => choose([...files, ...dropped]));
part("example-board").addEventListener("click", () => {
  text.value = "7 12 3\n1 2 1\n1...#.......\n....#..##...\n.##....#...2\n....#..#....\n....#.......\n.#......###.\n.#...3......\n";
});
part("example-stones").addEventListener("click", () => {
  text.value = "1000000000000 moves=1,3,4\n";
});
