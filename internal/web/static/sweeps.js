import { here, withQuery } from "./address.js";
import { call } from "./api.js";
import { fill, h } from "./dom.js";
import { useFilters } from "./filters.js";
import * as format from "./format.js";
import { idHint, nothingFound } from "./hints.js";
import { keepFresh } from "./live.js";
import { pager } from "./pager.js";
import { particulars, percent, progress, question, record } from "./sweepparts.js";
import { badge, created, empty, labels, table, text, waiting } from "./widgets.js";

const filters = useFilters("Sweeps");

/** @typedef {import("./sweepparts.js").Sweep} Sweep */

/**
 * Says what was asked. An unnamed sweep has its question for a name, so that is not repeated.
 * @param {Sweep} sweep
 */
function asked(sweep) {
  const set = particulars(sweep).flatMap(([name, value]) => (value ? [`${name.toLowerCase()} ${value}`] : []));
  return h("div", {}, sweep.name && question(sweep), h("div", { class: "muted" }, set.join(" · ")));
}

/** @param {Sweep} sweep */
function finding({ kind, best, counts }) {
  if (best.length === 0) return "";
  const soFar = counts.solved < counts.total ? " so far" : "";
  if (kind === "map") return `unfairness ${percent(best[0].unfairness)}${soFar}`;
  return kind === "rules" ? `period ${format.number(record(best).period)}${soFar}` : "";
}

keepFresh(async () => {
  /** @type {import("./api.js").Page<Sweep>} */
  const page = await call(withQuery("/v1/sweeps", { ...filters.query(), limit: 25, cursor: here.cursor }));
  const rows = page.data.map((sweep) => [
    h("div", {},
      h("a", { href: `/sweeps/${sweep.id}` }, text(sweep.name ?? question(sweep))),
      labels(sweep.labels, "/sweeps")),
    asked(sweep),
    finding(sweep),
    badge(sweep.state),
    h("div", {}, progress(sweep), waiting(sweep.waiting_for)),
    created(sweep, "/sweeps"),
  ]);
  const headings = ["Sweep", "Question", "Best", "State", "Rows", "Created"];
  if (rows.length > 0) fill("list", table(headings, rows), pager(page.next));
  else if (here.cursor) fill("list", empty("No more sweeps."), pager(null));
  else if (filters.words) fill("list", nothingFound("No sweeps match these filters.", idHint("/sweeps")));
  else fill("list", empty("No sweeps yet."));
  return true;
});
