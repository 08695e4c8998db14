import { call, here, request, subject, withQuery } from "./api.js";
import { attempt, fill, find, h, keepFresh, part } from "./dom.js";
import * as format from "./format.js";
import { badge, empty, facts, itemTable, labels, offerDownloads, pager, progress, text, time, waiting, wins } from "./widgets.js";

/** @typedef {import("./api.js").Batch} Batch */

const path = `/v1/batches/${subject}`;

/** @param {Batch} batch */
function showBatch(batch) {
  const { counts, finished_at: finished } = batch;
  document.title = `${batch.name ?? batch.id} · Cairn`;
  fill("title", text(batch.name ?? `Batch ${batch.id}`));
  fill("summary", badge(batch.state), progress(counts), waiting(batch.waiting_for), facts([
    ["Id", h("code", {}, batch.id)],
    ["Labels", labels(batch.labels)],
    ["Priority", batch.priority],
    ["Created", time(batch.created_at)],
    ["Took", finished && format.duration((Date.parse(finished) - Date.parse(batch.created_at)) / 1000)],
    ["Solving", batch.solve_seconds > 0 && `${format.duration(batch.solve_seconds)} of workers' time`],
  ]), batch.warnings.length > 0 && h("details", { class: "notice" },
    h("summary", {}, format.counted(batch.warnings.length, "warning")),
    ...batch.warnings.map((warning) => h("div", {}, text(`${warning.name ?? "Line"}:${warning.line}: ${warning.message}`)))));

  const states = /** @type {const} */ (["total", "solved", "pending", "failed", "invalid", "cancelled"]);
  fill("states", ...states.filter((name) => counts[name] > 0 || name === here.state).map((name) => {
    const state = name === "total" ? undefined : name;
    const link = h("a", { href: withQuery(location.pathname, { state }) }, `${format.number(counts[name])} ${state ?? "in all"}`);
    if (state === here.state) link.setAttribute("aria-current", "page");
    return link;
  }));
  find("cancel", HTMLButtonElement).disabled = finished !== null;
  find("retry", HTMLButtonElement).disabled = counts.failed + counts.cancelled === 0 || batch.state === "aborted";
  [part("loading").hidden, part("batch").hidden] = [true, false];
}

async function showItems() {
  /** @type {import("./api.js").Page<import("./api.js").Item>} */
  const page = await call(withQuery(`${path}/items`, { limit: 50, state: here.state, cursor: here.cursor }));
  if (page.data.length === 0) fill("items", empty(`No ${here.state ?? ""} items.`));
  else fill("items", itemTable(page.data), pager(page.next));
}

async function showWins() {
  const { items, ...counts } = await call(`${path}/stats`);
  fill("wins", wins({ results: items, ...counts }));
}

let following = false;

async function follow() {
  if (following) return;
  following = true;
  await keepFresh(async () => {
    /** @type {Batch} */
    const batch = await call(path);
    showBatch(batch);
    await Promise.all([showItems(), showWins()]);
    return batch.finished_at === null;
  });
  following = false;
}

for (const action of ["cancel", "retry"]) {
  part(action).addEventListener("click", async () => {
    const batch = await attempt(() => call(`${path}/${action}`, { method: "POST" }));
    if (batch instanceof Error) return;
    showBatch(batch);
    follow();
  });
}
const deletion = find("deletion", HTMLDialogElement);
part("delete").addEventListener("click", () => deletion.showModal());
part("confirm").addEventListener("click", () => attempt(async () => {
  await request(withQuery(path, { results: find("with-results", HTMLInputElement).checked }), { method: "DELETE" });
  location.assign("/batches");
}));
offerDownloads(`${path}/items`, { state: here.state });
follow();
