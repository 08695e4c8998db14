import { here, withQuery } from "./address.js";
import { call } from "./api.js";
import { fill } from "./dom.js";
import { useFilters } from "./filters.js";
import { idHint, nothingFound, singleJobHint } from "./hints.js";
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
  else if (filters.words) fill("list", nothingFound("No items match.", idHint("/batches"), singleJobHint()));
  else fill("list", nothingFound("No batch has any items yet.", singleJobHint()));
  return page.data.some((item) => item.state === "pending") && 3000;
});
