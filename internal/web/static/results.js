import { here, withQuery } from "./address.js";
import { call } from "./api.js";
import { lastDays } from "./days.js";
import { fill, find, h } from "./dom.js";
import { useFilters } from "./filters.js";
import * as format from "./format.js";
import { keepFresh } from "./live.js";
import { pager } from "./pager.js";
import { answer, bars, empty, jobLink, offerDownloads, table, text, time, wins } from "./widgets.js";

const filters = useFilters("Results", ["by"]);

const refreshList = keepFresh(async () => {
  /** @type {import("./api.js").Page<Required<import("./api.js").Job>>} */
  const page = await call(withQuery("/v1/results", { ...filters.query(), cursor: here.cursor, limit: 50 }));
  offerDownloads("/v1/results", filters.query(), `results ${filters.words}`);
  const rows = page.data.map((job) => [
    jobLink(job.hash),
    text(format.game(job)),
    answer(job.result),
    h("span", { class: "nowrap" }, format.winners(job.result.winners)),
    time(job.solved_at),
  ]);
  if (rows.length > 0) fill("list", table(["Job", "Game", "Answer", "Outcome", "Solved"], rows), pager(page.next));
  else if (here.cursor) fill("list", empty("No more results."), pager(null));
  else if (filters.words) fill("list", empty("No results match these filters."));
  else fill("list", empty("No results yet. ", h("a", { href: "/" }, "Submit a game"), "."));
  return false;
});

const groupBy = find("group-by", HTMLSelectElement);
const shownGroups = 14;
groupBy.value = here.by;
groupBy.value ||= "day";

const refreshStats = keepFresh(async () => {
  const by = groupBy.value;
  const grouping = by === "day" ? {} : { group_by: by, limit: shownGroups + 1 };
  /** @type {import("./api.js").Stats & {groups: import("./api.js").Group[]}} */
  const stats = await call(withQuery("/v1/stats", { ...filters.query(), ...grouping }));
  fill("total", format.counted(stats.results, "result"));
  fill("wins", wins(stats));
  const groups = by === "day" ? await lastDays(filters.query(), shownGroups) : stats.groups;
  if (by !== groupBy.value) return false;
  const shown = by === "day" ? groups.slice(-shownGroups) : groups.slice(0, shownGroups);
  const rows = shown.map(({ key, results }) => ({
    label: key.length > 24 ? `${key.slice(0, 24)}…` : key,
    colour: "",
    value: results,
  }));
  const hint = by === "day"
    ? `The last ${shownGroups}. For all, by the days of UTC: `
    : `The first ${shownGroups}. For all: `;
  fill("groups",
    rows.length > 0 ? bars(rows, stats.results) : h("p", { class: "empty" }, "No results to count."),
    groups.length > shownGroups && h("p", { class: "muted" }, hint, h("code", {}, `cairn stats --by ${by}`)));
  return false;
});

groupBy.addEventListener("change", () => {
  here.by = groupBy.value;
  history.replaceState(null, "", withQuery(location.pathname, here));
  fill("groups", h("p", { class: "loading" }, "Loading…"));
  refreshStats();
  refreshList(); // The list's links include the grouping.
});
