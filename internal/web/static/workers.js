import { call } from "./api.js";
import { fill, h } from "./dom.js";
import * as format from "./format.js";
import { keepFresh } from "./live.js";
import { empty, jobLink, meter, table, text, waiting } from "./widgets.js";

/**
 * Makes a table whose every cell repeats its heading on a phone.
 * @param {string[]} headings
 * @param {import("./dom.js").Child[][]} rows
 */
const headed = (headings, rows) => table(headings, rows, { bareFigures: headings.length });

/** @param {import("./api.js").Worker} worker */
const workerRow = (worker) => [
  text(worker.id),
  h("div", {}, meter([["reserved", worker.busy_slots]], worker.slots), `${worker.busy_slots} of ${worker.slots} busy`),
  `${format.number(worker.items_per_second)} items/s`,
  h("div", {}, meter([["reserved", worker.reserved_bytes]], worker.memory_bytes),
    `${format.bytes(worker.reserved_bytes)} reserved of ${format.bytes(worker.memory_bytes)}`),
  worker.version,
];

/**
 * Links to the batch or the sweep that some running work belongs to.
 * @param {import("./api.js").Running} running
 */
function source({ batch, sweep }) {
  if (batch) return h("a", { href: `/batches/${batch}`, class: "mono" }, batch);
  if (sweep) return h("a", { href: `/sweeps/${sweep}`, class: "mono" }, sweep);
  return "single jobs";
}

/** @param {import("./api.js").Running} running */
const runningRow = (running) => [
  text(running.worker),
  format.duration(running.seconds),
  source(running),
  format.number(running.items),
  running.hash && jobLink(running.hash),
];

/** @param {import("./api.js").Solver} solver */
const solverRow = (solver) => [
  h("a", { href: `/results?solver=${solver.name}` }, solver.name),
  `${format.bytes(solver.memory_bytes)} for a run`,
  h("span", { class: "mono" }, solver.sha256.slice(0, 12)),
  text(format.list(solver.workers, 10) || "no worker now"),
];

/** @param {import("./api.js").Receiver} receiver */
const receiverRow = (receiver) => [
  text(receiver.name),
  receiver.trouble ?? receiver.state,
  `${format.number(receiver.backlog)} waiting`,
  `${format.number(receiver.dropped_events)} dropped`,
];

/**
 * Tells of a receiver that is failing or paused. Only the operator can mend that, so it names the command.
 * @param {import("./api.js").Receiver} receiver
 */
const troubleNotice = ({ name, trouble }) => trouble && h("p", { class: "notice" },
  "The webhook ", text(name), ` is ${trouble}. `, h("code", {}, "cairn doctor"), " says how to mend that.");

// Nothing is drawn until both replies have come, since only a page that was once whole is marked as stale.
keepFresh(async () => {
  /** @type {import("./api.js").Status} */
  const status = await call("/v1/status");
  /** @type {import("./api.js").Page<import("./api.js").Solver>} */
  const { data: solvers } = await call("/v1/solvers");
  const figures = Object.entries({
    "Live workers": format.number(status.workers.length),
    "Pending items": format.number(status.pending_items),
    "Oldest pending": status.pending_items > 0 ? format.duration(status.oldest_pending_seconds) : "none",
    "Disk in use": format.bytes(status.disk_bytes),
    Redis: status.redis_reachable ? "up" : "down",
  }).map(([name, value]) => h("section", { class: "card" }, h("h2", {}, name), h("p", { class: "figure" }, value)));
  const workers = status.workers.length > 0
    ? headed(["Worker", "Slots", "Last minute", "Memory", "Version"], status.workers.map(workerRow))
    : empty("No worker is running. Start one with ", h("code", {}, "cairn-worker"), ".");
  const notices = [waiting(status.waiting_for), ...status.webhooks.map(troubleNotice)];
  fill("status", h("div", { class: "figures" }, ...figures), ...notices, workers);
  const running = status.running.map(runningRow);
  fill("running", running.length > 0 && headed(["Running on", "For", "Batch or sweep", "Items", "Job"], running));
  fill("solvers", solvers.length > 0 && headed(["Solver", "Memory", "SHA-256", "Offered by"], solvers.map(solverRow)));
  const receivers = status.webhooks.map(receiverRow);
  fill("webhooks", receivers.length > 0 && headed(["Webhook", "State", "Events", "Lost"], receivers));
  return true;
});
