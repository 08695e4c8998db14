import { call, here, withQuery } from "./api.js";
import { attempt, fill, find, h } from "./dom.js";
import { useFilters } from "./filters.js";
import * as format from "./format.js";
import { bars, empty, jobLink, offerDownloads, pager, table, text, time, wins } from "./widgets.js";

const filter = useFilters();
offerDownloads("/v1/results", filter);

async function showList() {
  /** @type {import("./api.js").Page<Required<import("./api.js").Job>>} */
  const page = await call(withQuery("/v1/results", { ...filter, cursor: here.cursor, limit: 50 }));
  const rows = page.data.map((job) => [
    jobLink(job.hash),
    text(format.game(job.input)),
    h("span", { class: "mono text" }, job.result.answer),
    h("span", { class: "nowrap" }, format.winners(job.result.winners)),
    time(job.solved_at),
  ]);
  if (rows.length > 0) fill("list", table(["Job", "Game", "Answer", "Outcome", "Solved"], rows), pager(page.next));
  else if (location.search) fill("list", empty("No results match these filters."));
  else fill("list", empty("No results yet. ", h("a", { href: "/" }, "Submit a game"), "."));
}

const groupBy = find("group-by", HTMLSelectElement);
const shownGroups = 14;

async function showStats() {
  const by = groupBy.value;
  /** @type {import("./api.js").Stats & {groups: import("./api.js").Group[], next: string | null}} */
  const stats = await call(withQuery("/v1/stats", { ...filter, group_by: by, limit: by === "day" ? 1000 : shownGroups }));
  while (by === "day" && stats.next) { // the last days are the ones to show
    Object.assign(stats, await call(withQuery("/v1/stats", { ...filter, group_by: by, limit: 1000, cursor: stats.next })));
  }
  if (by !== groupBy.value) return;
  fill("total", format.counted(stats.results, "result"));
  fill("wins", wins(stats));
  const rows = stats.groups.slice(-shownGroups).map(({ key, results }) => ({ label: key.length > 24 ? `${key.slice(0, 24)}…` : key, colour: "", value: results }));
  const more = stats.next !== null || stats.groups.length > shownGroups;
  fill("groups", rows.length > 0 ? bars(rows, stats.results) : h("p", { class: "empty" }, "No results to count."),
    more && h("p", { class: "muted" }, `The ${by === "day" ? "last" : "first"} ${shownGroups}. For all: `, h("code", {}, `cairn stats --by ${by}`)));
}

groupBy.addEventListener("change", () => attempt(showStats));
attempt(() => Promise.all([showList(), showStats()]));
