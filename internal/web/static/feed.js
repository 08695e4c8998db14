import { withQuery } from "./address.js";
import { call } from "./api.js";
import { fill } from "./dom.js";
import { useFilters } from "./filters.js";
import { keepFresh } from "./live.js";
import { recall, remember, returning } from "./tab.js";
import { empty, itemTable } from "./widgets.js";

const filters = useFilters("Feed");
const name = `feed ${filters.words}`;

/** @type {{after: string, newest: import("./api.js").Item[]}} */
let { after, newest } = (returning && recall(name)) || { after: "now", newest: [] };
addEventListener("pagehide", () => remember(name, { after, newest }));

keepFresh(async () => {
  /** @type {{data: import("./api.js").Item[], next: string}} */
  const step = await call(withQuery("/v1/feed", { ...filters.query(), after, limit: 1000 }));
  after = step.next;
  newest = [...step.data.reverse(), ...newest].slice(0, 100);
  fill("list", newest.length > 0 ? itemTable(newest) : empty("Nothing has ended yet."));
  return step.data.length === 1000 ? 0 : true;
});
