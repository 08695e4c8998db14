import { here, withQuery } from "./address.js";
import { call } from "./api.js";
import { fill, h } from "./dom.js";
import { useFilters } from "./filters.js";
import { keepFresh } from "./live.js";
import { pager } from "./pager.js";
import { progress, question } from "./sweepparts.js";
import { badge, created, empty, labels, table, text, waiting } from "./widgets.js";

const filters = useFilters("Sweeps");

keepFresh(async () => {
  /** @type {import("./api.js").Page<import("./sweepparts.js").Sweep>} */
  const page = await call(withQuery("/v1/sweeps", { ...filters.query(), limit: 25, cursor: here.cursor }));
  const rows = page.data.map((sweep) => [
    h("div", {},
      h("a", { href: `/sweeps/${sweep.id}` }, text(sweep.name ?? sweep.id)),
      labels(sweep.labels, "/sweeps")),
    question(sweep),
    badge(sweep.state),
    h("div", {}, progress(sweep), waiting(sweep.waiting_for)),
    created(sweep, "/sweeps"),
  ]);
  if (rows.length > 0) fill("list", table(["Sweep", "Question", "State", "Rows", "Created"], rows), pager(page.next));
  else if (here.cursor) fill("list", empty("No more sweeps."), pager(null));
  else fill("list", empty(filters.words ? "No sweeps match these filters." : "No sweeps yet."));
  return true;
});
