import { here, withQuery } from "./address.js";
import { call } from "./api.js";
import { fill, h } from "./dom.js";
import { useFilters } from "./filters.js";
import { idHint, nothingFound, singleJobHint } from "./hints.js";
import { keepFresh } from "./live.js";
import { pager } from "./pager.js";
import { titleOf } from "./titles.js";
import { badge, created, empty, labels, progress, table, text, waiting } from "./widgets.js";

const filters = useFilters("Batches");

keepFresh(async () => {
  /** @type {import("./api.js").Page<import("./api.js").Batch>} */
  const page = await call(withQuery("/v1/batches", { ...filters.query(), limit: 25, cursor: here.cursor }));
  const titles = await Promise.all(page.data.map(titleOf));
  const rows = page.data.map((batch, i) => [
    h("div", {},
      h("a", { href: `/batches/${batch.id}` }, text(titles[i])),
      !batch.name && h("div", { class: "mono muted" }, batch.id),
      labels(batch.labels)),
    badge(batch.state),
    h("div", {}, progress(batch), waiting(batch.waiting_for)),
    batch.priority,
    created(batch, "/batches"),
  ]);
  const headings = ["Batch", "State", "Progress", "Priority", "Created"];
  const hints = [idHint("/batches"), singleJobHint()];
  if (rows.length > 0) fill("list", table(headings, rows), pager(page.next));
  else if (here.cursor) fill("list", empty("No more batches."), pager(null));
  else if (filters.words) fill("list", nothingFound("No batches match these filters.", ...hints));
  else fill("list", empty("No batches yet. ", h("a", { href: "/" }, "Submit some games"), "."));
  return true;
});
