import { call, withQuery } from "./api.js";
import { fill, keepFresh } from "./dom.js";
import { useFilters } from "./filters.js";
import { empty, itemTable } from "./widgets.js";

const { label } = useFilters();
let after = "now";

/** @type {import("./api.js").Item[]} */
let newest = [];

keepFresh(async () => {
  for (let behind = true; behind; ) {
    /** @type {{data: import("./api.js").Item[], next: string}} */
    const step = await call(withQuery("/v1/feed", { after, label, limit: 1000 }));
    [after, behind] = [step.next, step.data.length === 1000];
    newest = [...step.data.reverse(), ...newest].slice(0, 100);
    fill("list", newest.length > 0 ? itemTable(newest) : empty("Nothing has ended yet."));
  }
  return true;
});
