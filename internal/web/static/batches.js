import { call, here, withQuery } from "./api.js";
import { fill, h, keepFresh } from "./dom.js";
import { useFilters } from "./filters.js";
import { badge, empty, labels, pager, progress, table, text, time, waiting } from "./widgets.js";

const filter = useFilters();

keepFresh(async () => {
  /** @type {import("./api.js").Page<import("./api.js").Batch>} */
  const page = await call(withQuery("/v1/batches", { ...filter, limit: 25, cursor: here.cursor }));
  const rows = page.data.map((batch) => [
    h("div", {}, h("a", { href: `/batches/${batch.id}` }, text(batch.name ?? batch.id)), labels(batch.labels)),
    badge(batch.state),
    h("div", {}, progress(batch.counts), waiting(batch.waiting_for)),
    batch.priority,
    time(batch.created_at),
  ]);
  if (rows.length === 0 && location.search) fill("list", empty("No batches match these filters."));
  else if (rows.length === 0) fill("list", empty("No batches yet. ", h("a", { href: "/" }, "Submit some games"), "."));
  else fill("list", table(["Batch", "State", "Progress", "Priority", "Created"], rows), pager(page.next));
  return true;
});
