// This module holds the pieces that several pages show.
import { withQuery } from "./address.js";
import { find, h } from "./dom.js";
import * as format from "./format.js";

/** @typedef {import("./dom.js").Child} Child */

/** @param {string} state */
export const badge = (state) => h("span", { class: `badge ${state}` }, state);

const timeFormat = new Intl.DateTimeFormat([], {
  year: "numeric", month: "short", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short",
});

/** @param {string} when */
export const time = (when) => h("time", { datetime: when }, timeFormat.format(new Date(when)));

/**
 * Shows text that a user gave, which may be long and may run in either direction.
 * @param {string} content
 */
export const text = (content) => h("bdi", { class: "text" }, content);

/**
 * Shows the name of the API key that sent a batch or a sweep, as a link to all that it sent.
 * @param {string | null} name
 * @param {string} list the path of the list that the link leads to
 */
export const sender = (name, list) => name && h("a", { href: withQuery(list, { submitted_by: name }) }, text(name));

/**
 * Shows when a batch or a sweep was sent, and by whom. They share a cell, since a service without keys has no senders.
 * @param {{created_at: string, submitted_by: string | null}} sent
 * @param {string} list
 */
export const created = ({ created_at: when, submitted_by: name }, list) =>
  h("div", {}, time(when), name && h("div", {}, "by ", sender(name, list)));

/** @type {Record<string, string>} */
const meanings = { SK: "first player wins", CY: "second player wins" };

/**
 * Shows the start of an answer, in a list. Those of Cairn's own games fit whole, and SK and CY are explained.
 * @param {import("./api.js").Job} job
 */
export function answer({ game, result }) {
  if (!result) return undefined;
  const start = result.answer.match(/^.{0,100}/su)?.[0];
  const meaning = game !== "custom" && meanings[result.answer];
  return h("span", {},
    h("bdi", { class: "mono text" }, start, start !== result.answer && "…"),
    meaning && h("span", { class: "muted" }, ` (${meaning})`));
}

/** @param {string} hash */
export const jobLink = (hash) => h("a", { href: `/jobs/${hash}`, class: "mono" }, hash.slice(0, 12));

/** @param {string | null} reason */
export const waiting = (reason) => reason && h("p", { class: "notice" }, `Waiting: ${reason}.`);

/** @param {...Child} message */
export const empty = (...message) => h("p", { class: "card empty" }, ...message);

/**
 * A phone shows no row of headings, and bare figures mean nothing without one.
 * So each cell in the given number of leading columns repeats its heading.
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows, { bareFigures = 0 } = {}) {
  /** @type {(cell: Child, i: number) => Record<string, string>} */
  const column = (cell, i) => (cell && i < bareFigures ? { "data-heading": headings[i] } : {});
  const head = h("thead", {}, h("tr", {}, ...headings.map((heading) => h("th", { scope: "col" }, heading))));
  const body = h("tbody", {},
    ...rows.map((cells) => h("tr", {}, ...cells.map((cell, i) => h("td", column(cell, i), cell)))));
  return h("div", { class: "card scroll" }, h("table", {}, head, body));
}

/**
 * Links to the batches, or to the entries of another list, that have each label.
 * @param {string[]} names
 */
export function labels(names, list = "/batches") {
  const links = names.map((label) => h("a", { class: "badge", href: withQuery(list, { label }) }, text(label)));
  return links.length > 0 && h("span", { class: "labels" }, ...links);
}

/**
 * Lists items, with their batches if they come from several, and otherwise with their numbers.
 * @param {import("./api.js").Item[]} items
 */
export function itemTable(items) {
  const headings = ["Name", "State", "Game", "Answer", "Job"];
  return table(items[0].batch ? ["Batch", ...headings] : [...headings, "Item"], items.map((item) => [
    ...(item.batch ? [h("a", { href: `/batches/${item.batch}`, class: "mono" }, item.batch)] : []),
    text(item.name ?? `#${item.index + 1}`),
    badge(item.cached ? "cached" : item.state),
    text(format.game(item)),
    item.error ? text(format.fault(item.error)) : answer(item),
    item.hash && jobLink(item.hash),
    ...(item.batch ? [] : [h("span", { class: "muted nowrap" }, `no. ${format.number(item.index + 1)}`)]),
  ]));
}

/**
 * Draws a bar that shows parts of a whole. Screen readers skip it, since the text beside it says the same.
 * @param {[string, number][]} parts each with its class
 * @param {number} whole
 */
export function meter(parts, whole) {
  const segments = parts.filter(([, size]) => size > 0).map(([name, size]) => {
    const segment = h("div", { class: name });
    segment.style.width = `${(100 * size) / whole}%`;
    return segment;
  });
  return h("div", { class: "meter", "aria-hidden": "true" }, ...segments);
}

/**
 * Reports whether a batch's upload ended early, so that its counts leave out what never arrived.
 * @param {import("./api.js").Batch} batch
 */
export const cutShort = (batch) =>
  batch.state === "aborted" || (batch.state !== "receiving" && batch.upload_complete === false);

/** @param {import("./api.js").Batch} batch */
export function progress(batch) {
  const { solved, failed, invalid, cancelled, total } = batch.counts;
  let missing = "";
  if (cutShort(batch)) missing = " · the rest never arrived";
  else if (batch.state === "receiving") missing = " · more are arriving";
  const bar = meter(Object.entries({ solved, failed, invalid, cancelled }), total);
  bar.classList.toggle("partial", Boolean(missing));
  return h("div", {}, bar, format.progress(batch.counts, Boolean(missing)), missing);
}

/**
 * Draws a bar chart, with the share that each row has of them all.
 * @param {{label: string, colour: string, value: number}[]} rows
 * @param {number} [longest] the value that fills a bar
 */
export function bars(rows, longest = Math.max(...rows.map((row) => row.value))) {
  const total = rows.reduce((sum, row) => sum + row.value, 0);
  return h("div", { class: "bars" }, ...rows.flatMap(({ label, colour, value }) => [
    h("span", {}, label),
    meter([[colour, value]], longest),
    h("span", { class: "amount" }, format.number(value)),
    h("span", { class: "amount muted" }, `${Math.round((100 * value) / (total || 1))}%`),
  ]));
}

/** @param {import("./api.js").Stats} stats */
export function wins(stats) {
  if (stats.results === 0) return h("p", { class: "empty" }, "No results to count.");
  const rows = Object.entries(stats.wins)
    .map(([player, value]) => ({ label: `Player ${player}`, colour: `p${player}`, value }));
  if (stats.ties === 0 && rows.every((row) => row.value === 0)) {
    return h("p", { class: "empty" }, "None of these results has a winner.");
  }
  rows.push({ label: "Ties", colour: "tie", value: stats.ties });
  const rest = rows.reduce((left, row) => left - row.value, stats.results);
  if (rest > 0) rows.push({ label: "No winner", colour: "rest", value: rest });
  return h("div", {},
    bars(rows),
    rest > 0 && h("p", { class: "muted aside" }, "A range of heaps or a custom game has no winner."));
}

/** @param {[string, Child][]} entries those without a value are left out */
export function facts(entries) {
  const children = entries.flatMap(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : []));
  return h("dl", { class: "facts" }, ...children);
}

/**
 * Points the page's two download links at a list.
 * @param {string} path
 * @param {Record<string, unknown>} filter
 * @param {string} content what the list holds, which names the files
 */
export function offerDownloads(path, filter, content) {
  for (const kind of ["csv", "ndjson"]) {
    const query = { ...filter, format: kind, filename: format.filename(content) };
    find(kind, HTMLAnchorElement).href = withQuery(path, query);
  }
}
