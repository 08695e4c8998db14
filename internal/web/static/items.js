import { call, here, withQuery } from "./api.js";
import { attempt, fill } from "./dom.js";
import { useFilters } from "./filters.js";
import { empty, itemTable, offerDownloads, pager } from "./widgets.js";

const filter = useFilters();
offerDownloads("/v1/items", filter);

attempt(async () => {
  /** @type {import("./api.js").Page<import("./api.js").Item>} */
  const page = await call(withQuery("/v1/items", { ...filter, cursor: here.cursor, limit: 50 }));
  if (page.data.length > 0) fill("list", itemTable(page.data), pager(page.next));
  else fill("list", empty(location.search ? "No items match." : "No batch has any items yet."));
});
