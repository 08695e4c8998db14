import { entitle, here, subject, withQuery } from "./address.js";
import { call, request } from "./api.js";
import { fill, find, h, part } from "./dom.js";
import { useFilters } from "./filters.js";
import * as format from "./format.js";
import { nothingFound } from "./hints.js";
import { keepFresh } from "./live.js";
import { onPress } from "./notices.js";
import { pager } from "./pager.js";
import { landOnRows } from "./place.js";
import { titleOf } from "./titles.js";
import * as typed from "./typed.js";
import {
  badge, cutShort, empty, facts, itemTable, labels, offerDownloads, progress, sender, text, time, waiting, wins,
} from "./widgets.js";

/** @typedef {import("./api.js").Batch} Batch */

const path = `/v1/batches/${subject}`;

const filters = useFilters("Batch", ["state"], { toRows: true });
find("clear", HTMLAnchorElement).href = withQuery(location.pathname, { state: here.state });

/**
 * Lists a batch's warnings. The list starts open if any concerns whole files, such as those that were left out.
 * @param {import("./api.js").Warning[]} warnings
 */
function warningList(warnings) {
  const list = h("details", { class: "notice" },
    h("summary", {}, format.counted(warnings.length, "warning")),
    ...warnings.map((warning) => h("p", {}, text(format.warning(warning)))));
  list.open = warnings.some((warning) => !warning.line);
  return list;
}

/**
 * @param {Batch} batch
 * @param {string} title
 */
function showBatch(batch, title) {
  const { counts, finished_at: finished } = batch;
  const name = batch.name ?? `Batch ${batch.id}`;
  entitle(title, batch.state);
  const content = `${name} ${here.state ?? ""} items ${here.name ?? ""}`;
  offerDownloads(`${path}/items`, { name: here.name, state: here.state }, content);
  fill("title", text(title));
  fill("summary", badge(batch.state), progress(batch), waiting(batch.waiting_for), facts([
    ["Id", h("code", {}, batch.id)],
    ["Labels", labels(batch.labels)],
    ["Priority", batch.priority],
    ["Submitted by", sender(batch.submitted_by, "/batches")],
    ["Created", time(batch.created_at)],
    ["Took", finished && format.duration((Date.parse(finished) - Date.parse(batch.created_at)) / 1000)],
    ["Solving", batch.solve_seconds > 0 && `${format.duration(batch.solve_seconds)} of workers' time`],
  ]), batch.warnings.length > 0 && warningList(batch.warnings));

  const states = /** @type {const} */ (["total", "solved", "pending", "failed", "invalid", "cancelled"]);
  fill("states", ...states.map((name) => {
    const state = name === "total" ? undefined : name;
    const label = `${format.number(counts[name])} ${state ?? "in all"}`;
    const href = withQuery(location.pathname, { state });
    const link = h("a", { href }, label);
    link.onclick = () => landOnRows(href);
    if (state === (here.state || undefined)) link.setAttribute("aria-current", "page");
    return (counts[name] > 0 || name === here.state) && link;
  }));
  find("cancel", HTMLButtonElement).disabled = finished !== null;
  const nothingToRetry = counts.failed + counts.cancelled === 0;
  find("retry", HTMLButtonElement).disabled = nothingToRetry || batch.state === "receiving" || cutShort(batch);
  part("loading").hidden = true;
  part("batch").hidden = false;
}

/**
 * Says where an upload broke off, and what to do.
 * @param {Batch} batch
 */
async function showMissing({ id, state, counts: { total } }) {
  /** @type {import("./api.js").Item | undefined} */
  const last = total > 0 ? (await call(withQuery(`${path}/items`, { from: total - 1 }))).data[0] : undefined;
  const advice = state === "aborted"
    ? ["To resume it, submit the same files and options from the tab that sent them, or run ",
      h("code", {}, `cairn submit --resume ${id} FILE…`), " with the same files. Nothing is stored twice."]
    : [h("a", { href: "/" }, "Submit all of it again"), ": what was solved comes back at once."];
  fill("missing", h("p", { class: "notice bad" },
    h("strong", {}, "This batch is incomplete. "),
    total === 0
      ? "Its upload broke off before any game was stored. "
      : `Its upload broke off after ${format.counted(total, "game")}`,
    last?.name && h("span", {}, ", the last being ", text(last.name)),
    total > 0 && ". Whatever came after that is missing, and is in no count here. ",
    ...advice));
}

// The items and the chart can be slow, so each has a loop of its own, which runs when the counts have changed.
const refreshItems = keepFresh(async () => {
  const from = here.item ? typed.itemIndex(here.item) : undefined;
  const query = { name: here.name, state: here.state, from, cursor: here.cursor, limit: 50 };
  /** @type {import("./api.js").Page<import("./api.js").Item>} */
  const page = await call(withQuery(`${path}/items`, query));
  const none = `No ${here.cursor ? "more " : ""}${here.state ?? ""} items`;
  if (page.data.length > 0) fill("items", itemTable(page.data), pager(page.next));
  else if (filters.words) fill("items", nothingFound(`${none} of this batch match: ${filters.words}.`), pager(null));
  else fill("items", empty(`${none}.`), pager(null));
  return false;
});

const refreshWins = keepFresh(async () => {
  const { items, ...counts } = await call(`${path}/stats`);
  // The chart may be behind or ahead of the progress beside it, so it says what it has counted.
  const scope = h("p", { class: "muted aside" }, `Of the ${format.counted(items, "item")} solved at the last count.`);
  fill("wins", wins({ results: items, ...counts }), items > 0 && scope);
  return false;
});

let shown = "";

const refresh = keepFresh(async () => {
  /** @type {Batch} */
  const batch = await call(path);
  showBatch(batch, await titleOf(batch));
  const snapshot = JSON.stringify([batch.state, batch.counts, batch.finished_at]);
  if (snapshot !== shown) {
    refreshItems();
    refreshWins();
    if (cutShort(batch)) await showMissing(batch);
    else fill("missing"); // The upload may have been resumed.
    shown = snapshot;
  }
  return batch.finished_at === null || 3000; // A finished batch may still be retried or deleted from elsewhere.
});

for (const action of ["cancel", "retry"]) {
  onPress(part(action), () => request(`${path}/${action}`, { method: "POST" }).finally(refresh));
}

const deletion = find("deletion", HTMLDialogElement);
part("delete").addEventListener("click", () => deletion.showModal());
onPress(part("confirm"), async () => {
  const results = find("with-results", HTMLInputElement).checked;
  const signal = AbortSignal.timeout(600_000); // Deleting a large batch takes a long time.
  await request(withQuery(path, { results }), { method: "DELETE", signal });
  location.replace("/batches");
});
