// This module is the view of a custom game. Its input may be any bytes, and its answer any text.
import { request } from "./api.js";
import { fill, h, part } from "./dom.js";
import * as format from "./format.js";

/** The page fetches no larger input than this. */
const mostInputBytes = 2 ** 20;

/** @param {string} content */
const block = (content) => h("pre", { class: "verbatim", tabindex: "0" }, content);

/** @param {string} message */
const note = (message) => h("p", { class: "muted" }, message);

/**
 * Returns a job's input as text, or a note that says why it is not shown.
 * @param {import("./views.js").Job} job
 */
async function inputOf({ hash, input: { bytes = 0 } }) {
  if (bytes === 0) return note("It is empty.");
  if (bytes > mostInputBytes) return note("It is too large to show. Download it instead.");
  const content = await (await request(`/v1/jobs/${hash}/input`)).arrayBuffer();
  const text = new TextDecoder().decode(content);
  return /[\0\uFFFD]/.test(text) ? note("It is not text. Download it instead.") : block(text);
}

/** @param {import("./views.js").Job} job */
async function showInput(job) {
  fill("detail", h("p", { class: "loading" }, "Loading…"));
  const input = await inputOf(job).catch((error) => note(`It could not be read. ${error.message}`));
  fill("detail", h("h2", {}, "Input"), input);
}

/** @type {import("./views.js").View} */
export const custom = {
  outcome: () => ["Solved"],
  answer: ({ answer }) => (answer ? block(answer) : "none: the program printed nothing"),
  facts: ({ input: { solver = "", bytes = 0 } }) => [
    ["Solver", h("a", { href: `/results?solver=${solver}` }, solver)],
    ["Input", format.size(bytes)],
  ],
  detail(job) {
    if (!part("detail").hasChildNodes()) void showInput(job);
  },
};
