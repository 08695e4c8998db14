import { entitle, subject, withQuery } from "./address.js";
import { call } from "./api.js";
import { fill, find, h, part } from "./dom.js";
import * as format from "./format.js";
import { keepFresh } from "./live.js";
import { onPress } from "./notices.js";
import { nameOf, viewOf } from "./views.js";
import { badge, facts, table, text, time, waiting } from "./widgets.js";

/** @typedef {import("./views.js").Job} Job */
/** @typedef {import("./api.js").Page<import("./api.js").Item>} ItemPage */

/** @param {Job} job */
function showJob(job) {
  const { hash, state, result, error } = job;
  const view = viewOf(job);
  const [headline, meaning] = result ? view.outcome(result, job) : [];
  entitle(format.game(job));
  fill("title", format.game(job));
  const input = find("input", HTMLAnchorElement);
  input.href = `/v1/jobs/${hash}/input`;
  input.download = `${nameOf(job)}.in`;
  part("cancel").hidden = state !== "pending";
  if (state !== "pending") part("kept").hidden = true;
  fill("outcome",
    h("h2", {}, "Outcome"),
    headline ? h("p", { class: "figure" }, headline) : badge(state),
    meaning && h("p", {}, meaning),
    error && h("p", { class: "notice bad" }, format.fault(error)),
    waiting(job.waiting_for ?? null),
    facts([
      ["Answer", result && (view.answer?.(result) ?? h("code", {}, result.answer))],
      ...view.facts(job),
      ["Solved", job.solved_at && time(job.solved_at)],
      ["Hash", h("code", {}, hash)],
    ]));
  view.detail?.(job);
  part("loading").hidden = true;
  part("job").hidden = false;
  part("detail").hidden = !view.detail;
}

/**
 * @param {string} hash
 * @param {ItemPage} page the job's newest items
 */
function showOccurrences(hash, page) {
  const rows = page.data.map(({ batch, name, index, state }) => [
    h("a", { href: `/batches/${batch}`, class: "mono" }, batch), text(name ?? `#${index + 1}`), badge(state),
  ]);
  fill("occurrences",
    rows.length > 0 && table(["In the batch", "Under the name", "State"], rows, { bareFigures: 2 }),
    page.next && h("div", { class: "row pager" },
      h("a", { class: "button", href: withQuery("/items", { hash }) }, "All its items")));
}

const refresh = keepFresh(async () => {
  /** @type {Job} */
  const job = await call(`/v1/jobs/${subject}?wait=300ms`);
  /** @type {ItemPage} */
  const items = await call(withQuery("/v1/items", { hash: job.hash, limit: 10 }));
  showJob(job);
  showOccurrences(job.hash, items);
  if ([job, ...items.data].some(({ state }) => state === "pending")) return true;
  return job.state !== "solved" && 3000; // An unsolved job may be submitted again.
});

onPress(part("cancel"), async () => {
  /** @type {Job} */
  const job = await call(`/v1/jobs/${subject}/cancel`, { method: "POST" }).finally(refresh);
  part("kept").hidden = job.state !== "pending";
});
