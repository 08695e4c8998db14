import { call } from "./api.js";
import { fill, h, keepFresh } from "./dom.js";
import * as format from "./format.js";
import { empty, meter, table, text, waiting } from "./widgets.js";

keepFresh(async () => {
  /** @type {import("./api.js").Status} */
  const status = await call("/v1/status");
  const figures = Object.entries({
    "Live workers": format.number(status.workers.length),
    "Pending items": format.number(status.pending_items),
    "Oldest pending": status.pending_items > 0 ? format.duration(status.oldest_pending_seconds) : "none",
    Redis: status.redis_reachable ? "up" : "down",
  }).map(([name, value]) => h("section", { class: "card" }, h("h2", {}, name), h("p", { class: "figure" }, value)));
  const rows = status.workers.map((worker) => [
    text(worker.id),
    h("div", {}, meter([["reserved", worker.reserved_bytes]], worker.memory_bytes),
      `${format.bytes(worker.reserved_bytes)} reserved of ${format.bytes(worker.memory_bytes)}`),
    `${worker.concurrency} at once`,
    worker.version,
  ]);
  fill("status", h("div", { class: "figures" }, ...figures), waiting(status.waiting_for), rows.length > 0
    ? table(["Worker", "Memory", "Solves", "Version"], rows)
    : empty("No worker is running. Start one with ", h("code", {}, "cairn-worker"), "."));
  return true;
});
