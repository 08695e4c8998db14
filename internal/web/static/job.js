import { call, subject, withQuery } from "./api.js";
import { showBoard } from "./board.js";
import { attempt, fill, find, h, keepFresh, part } from "./dom.js";
import * as format from "./format.js";
import { showHeaps } from "./heaps.js";
import { badge, bars, facts, table, text, time, waiting } from "./widgets.js";

/** @typedef {import("./api.js").Job} Job */

/** @param {Job} job */
function showOutcome({ hash, state, input, result, error, solved_at: solved, waiting_for: waitingFor }) {
  part("cancel").hidden = state !== "pending";
  if (state !== "pending") part("kept").hidden = true;
  const territories = result?.territories?.map((value, i) => ({ label: `Player ${i + 1}`, colour: `p${i + 1}`, value }));
  fill("outcome",
    h("h2", {}, "Outcome"),
    result ? h("p", { class: "figure" }, format.winners(result.winners)) : badge(state),
    error && h("p", { class: "notice bad" }, format.fault(error)),
    waiting(waitingFor ?? null),
    territories && bars(territories),
    facts([
      ["Answer", result && h("code", {}, result.answer)],
      ["Speeds", input?.speeds?.join(", ")],
      ["Unclaimed", result?.unclaimed !== undefined && format.counted(result.unclaimed, "cell")],
      ["Winning moves", result?.winning_moves && (format.list(result.winning_moves, 40) || "none")],
      ["Cycle", result?.cycle && `period ${format.number(result.cycle.period)}, from heap ${format.number(result.cycle.start)}`],
      ["Solved", solved && time(solved)],
      ["Hash", h("code", {}, hash)],
    ]));
}

/** @param {string} hash */
async function showOccurrences(hash) {
  /** @type {import("./api.js").Page<import("./api.js").Item>} */
  const page = await call(withQuery("/v1/items", { hash, limit: 10 }));
  const rows = page.data.map(({ batch, name, index, state }) => [
    h("a", { href: `/batches/${batch}`, class: "mono" }, batch), text(name ?? `#${index + 1}`), badge(state),
  ]);
  fill("occurrences", rows.length > 0 && table(["In the batch", "Under the name", "State"], rows),
    page.next && h("div", { class: "row pager" }, h("a", { class: "button", href: withQuery("/items", { hash }) }, "All its items")));
}

part("cancel").addEventListener("click", () => attempt(async () => {
  /** @type {Job} */
  const job = await call(`/v1/jobs/${subject}/cancel`, { method: "POST" });
  showOutcome(job);
  part("kept").hidden = job.state !== "pending";
}));

let first = true;

keepFresh(async () => {
  /** @type {Job & {hash: string, input: import("./api.js").Input}} */
  const job = await call(`/v1/jobs/${subject}?wait=${first ? "300ms" : "2s"}`);
  const pending = job.state === "pending";
  showOutcome(job);
  if (job.game === "stones") showHeaps(job.input, job.result?.cycle);
  if (first) {
    first = false;
    fill("title", format.game(job.input));
    Object.assign(find("input", HTMLAnchorElement), { href: `/v1/jobs/${job.hash}/input`, download: `${job.hash.slice(0, 12)}.in` });
    [part("loading").hidden, part("job").hidden] = [true, false];
    if (job.game === "expansion") showBoard(job.hash);
  }
  await showOccurrences(job.hash);
  return pending;
});
