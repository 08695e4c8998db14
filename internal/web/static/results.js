import { call, here, withQuery } from "./api.js";
import { attempt, fill, find, h } from "./dom.js";
import * as format from "./format.js";
import { empty, jobLink, offerDownloads, pager, table, text, time, wins } from "./widgets.js";

const form = find("filters", HTMLFormElement);
const { cursor, ...filter } = here;

for (const [name, value] of Object.entries(filter)) {
  const field = form.elements.namedItem(name);
  if (field instanceof HTMLInputElement || field instanceof HTMLSelectElement) field.value = value;
}
form.addEventListener("submit", (event) => {
  event.preventDefault();
  location.assign(withQuery("/results", Object.fromEntries(new FormData(form))));
});
offerDownloads("/v1/results", filter);

attempt(async () => {
  /** @type {import("./api.js").Page<Required<import("./api.js").Job>>} */
  const page = await call(withQuery("/v1/results", { ...filter, cursor, limit: 50 }));
  const rows = page.data.map((job) => [
    jobLink(job.hash),
    text(format.game(job.input)),
    h("span", { class: "mono text" }, job.result.answer),
    h("span", { class: "nowrap" }, format.winners(job.result.winners)),
    time(job.solved_at),
  ]);
  if (rows.length > 0) fill("list", table(["Job", "Game", "Answer", "Outcome", "Solved"], rows), pager(page.next));
  else if (location.search) fill("list", empty("No results match these filters."));
  else fill("list", empty("No results yet. ", h("a", { href: "/" }, "Submit a game"), "."));
  fill("wins", wins(await call(withQuery("/v1/stats", filter))));
});
