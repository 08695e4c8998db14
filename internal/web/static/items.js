import { here, withQuery } from "./address.js";
import { call } from "./api.js";
import { fill } from "./dom.js";
import { useFilters } from "./filters.js";
import { keepFresh } from "./live.js";
import { pager } from "./pager.js";
import { empty, itemTable, offerDownloads } from "./widgets.js";

const filters = useFilters("Search");

keepFresh(async () => {
  /** @type {import("./api.js").Page<import("./api.js").Item>} */
  const page = await call(withQuery("/v1/items", { ...filters.query(), cursor: here.cursor, limit: 50 }));
  offerDownloads("/v1/items", filters.query(), `items ${filters.words}`);
  if (page.data.length > 0) fill("list", itemTable(page.data), pager(page.next));
  else if (here.cursor) fill("list", empty("No more items."), pager(null));
  else fill("list", empty(filters.words ? "No items match." : "No batch has any items yet."));
  return page.data.some((item) => item.state === "pending") && 3000;
});
