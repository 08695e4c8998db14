import { entitle, subject } from "./address.js";
import { call, request } from "./api.js";
import { fill, find, h, part } from "./dom.js";
import * as format from "./format.js";
import { showLayouts } from "./heat.js";
import { keepFresh } from "./live.js";
import { onPress } from "./notices.js";
import { showPeriods } from "./periods.js";
import { particulars, progress, question } from "./sweepparts.js";
import { badge, facts, labels, offerDownloads, sender, text, time, waiting } from "./widgets.js";

const path = `/v1/sweeps/${subject}`;

/** @param {import("./sweepparts.js").Sweep} sweep */
function showSweep(sweep) {
  const { counts, finished_at: finished } = sweep;
  const name = sweep.name ?? question(sweep);
  entitle(name, sweep.state);
  offerDownloads(`${path}/rows`, {}, `${name} rows`);
  fill("title", text(name));
  markPartial(sweep);
  find("again", HTMLAnchorElement).href = `/sweeps/${sweep.kind}?from=${sweep.id}`;
  fill("summary", badge(sweep.state), progress(sweep), waiting(sweep.waiting_for),
    sweep.error && h("p", { class: "notice bad" },
      `${format.counted(counts.failed, "row")} failed: ${sweep.error.message}.`),
    ...sweep.warnings.map((warning) => h("p", { class: "notice" }, text(worded(warning)))),
    facts([
      ["Question", question(sweep)],
      ...particulars(sweep),
      ["Id", h("code", {}, sweep.id)],
      ["Labels", labels(sweep.labels, "/sweeps")],
      ["Submitted by", sender(sweep.submitted_by, "/sweeps")],
      ["Created", time(sweep.created_at)],
      ["Took", finished && format.duration((Date.parse(finished) - Date.parse(sweep.created_at)) / 1000)],
    ]));
  find("cancel", HTMLButtonElement).disabled = finished !== null;
  find("retry", HTMLButtonElement).disabled = counts.failed + counts.cancelled === 0;
  part("loading").hidden = true;
  part("sweep").hidden = false;
}

/**
 * Says on the download links, and beside the progress, that the files would lack rows.
 * @param {import("./sweepparts.js").Sweep} sweep
 */
function markPartial({ counts: { solved, total } }) {
  const partial = solved < total;
  part("csv").textContent = partial ? "Download partial CSV" : "Download CSV";
  part("ndjson").textContent = partial ? "Partial JSON lines" : "JSON lines";
  part("partial").hidden = !partial;
  fill("partial", `A download has only the solved rows: ${format.number(solved)} of ${format.number(total)}.`);
}

/** @param {import("./api.js").Warning} warning */
function worded(warning) {
  if (warning.line) return format.warning(warning);
  return `Warning: ${warning.message.replace("max_steps", "“Steps to give up at”")}.`;
}

const refresh = keepFresh(async () => {
  /** @type {import("./sweepparts.js").Sweep} */
  const sweep = await call(`${path}?wait=300ms`);
  showSweep(sweep);
  if (sweep.kind === "map") await showLayouts(sweep);
  else if (sweep.kind === "rules") showPeriods(sweep);
  return sweep.finished_at === null ? 700 : 3000; // A finished sweep may still be retried or deleted from elsewhere.
});

for (const action of ["cancel", "retry"]) {
  onPress(part(action), () => request(`${path}/${action}`, { method: "POST" }).finally(refresh));
}

part("delete").addEventListener("click", () => find("deletion", HTMLDialogElement).showModal());
onPress(part("confirm"), async () => {
  const signal = AbortSignal.timeout(600_000); // Deleting very many rows takes a long time.
  await request(path, { method: "DELETE", signal });
  location.replace("/sweeps");
});
