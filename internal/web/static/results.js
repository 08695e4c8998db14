import { here, withQuery } from "./address.js";
import { fill, find, h } from "./dom.js";
import { useFilters } from "./filters.js";
import * as format from "./format.js";
import { keepFresh } from "./live.js";
import { pager } from "./pager.js";
import { hasChanged, readPage, readSnapshot, shownGroups } from "./snapshot.js";
import { answer, bars, empty, jobLink, offerDownloads, table, text, time, wins } from "./widgets.js";

const filters = useFilters("Results", ["by"]);

const groupBy = find("group-by", HTMLSelectElement);
groupBy.value = here.by;
groupBy.value ||= "day";

/** @param {import("./snapshot.js").Page} page */
function showList(page) {
  offerDownloads("/v1/results", filters.query(), `results ${filters.words}`);
  const rows = page.data.map((job) => [
    jobLink(job.hash),
    text(format.game(job)),
    answer(job),
    h("span", { class: "nowrap" }, format.winners(job.result.winners)),
    time(job.solved_at),
  ]);
  if (rows.length > 0) fill("list", table(["Job", "Game", "Answer", "Outcome", "Solved"], rows), pager(page.next));
  else if (here.cursor) fill("list", empty("No more results."), pager(null));
  else if (filters.words) fill("list", empty("No results match these filters."));
  else fill("list", empty("No results yet. ", h("a", { href: "/" }, "Submit a game"), "."));
}

/** @type {Record<string, string>} what the results are that have no group */
const ungrouped = { players: "Not boards", moves: "Not stone games" };

/** @param {import("./snapshot.js").Snapshot} snapshot */
function showGroups({ stats, by, groups }) {
  const byDay = by === "day";
  const hasMore = groups.length > shownGroups;
  const shown = byDay ? groups.slice(-shownGroups) : groups.slice(0, shownGroups);
  const rows = shown.map(({ key, results }) => ({
    label: key.length > 24 ? `${key.slice(0, 24)}…` : key,
    colour: "",
    value: results,
  }));
  const rest = { colour: "rest", value: rows.reduce((left, row) => left - row.value, stats.results) };
  if (rest.value > 0 && byDay) rows.unshift({ label: "Earlier days", ...rest });
  else if (rest.value > 0) rows.push({ label: hasMore ? "All others" : ungrouped[by], ...rest });
  const hint = byDay
    ? `The last ${shownGroups}. For all, by the days of UTC: `
    : `The largest ${shownGroups}. For all: `;
  fill("groups",
    rows.length > 0 ? bars(rows) : h("p", { class: "empty" }, "No results to count."),
    hasMore && h("p", { class: "muted" }, hint, h("code", {}, `cairn stats --by ${by}`)));
}

/** @type {import("./snapshot.js").Snapshot | undefined} */
let shown;

const refresh = keepFresh(async () => {
  const began = new Date();
  const filter = filters.query();
  if (shown?.by !== groupBy.value || (await hasChanged(shown.stats, filter))) {
    const snapshot = await readSnapshot(filter, groupBy.value).catch(async (error) => {
      // The rows can often be listed even when there are too many results to count in time.
      if (!shown) showList(await readPage(filter));
      throw error;
    });
    if (snapshot.by !== groupBy.value) return 0;
    shown = snapshot;
    fill("total", format.counted(snapshot.stats.results, "result"));
    fill("wins", wins(snapshot.stats));
    showGroups(snapshot);
    showList(snapshot.page);
  }
  fill("as-of", `As of ${format.clock(began)}`);
  // A slow count is repeated less often, so that an open tab does not keep the database busy.
  return Math.max(3000, 5 * (Date.now() - began.getTime()));
});

groupBy.addEventListener("change", () => {
  here.by = groupBy.value;
  history.replaceState(null, "", withQuery(location.pathname, here));
  fill("groups", h("p", { class: "loading" }, "Loading…"));
  if (shown) shown.by = ""; // Its groups are gone from the page, even if the user goes back to them at once.
  refresh();
});
