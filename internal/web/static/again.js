// This module fills a sweep's form from an earlier sweep, so that it can be asked again with an option changed.
import { here } from "./address.js";
import { call } from "./api.js";
import { attempt } from "./notices.js";

/**
 * Fills the form from the sweep that the address names as ?from=, if it names one.
 * @param {HTMLFormElement} form whose fields are named after the options
 * @param {(sweep: import("./sweepparts.js").Sweep) => Promise<object>} valuesOf returns what the fields are to hold
 */
export async function fillFromEarlier(form, valuesOf) {
  if (!here.from) return;
  form.inert = true;
  await attempt("Reading the earlier sweep", async () => {
    const sweep = await call(`/v1/sweeps/${encodeURIComponent(here.from)}`);
    const values = { name: sweep.name, label: sweep.labels.join(", "), priority: sweep.priority };
    Object.assign(values, await valuesOf(sweep));
    form.reset();
    for (const [name, value] of Object.entries(values)) {
      const field = form.elements.namedItem(name);
      if (field) Reflect.set(field, typeof value === "boolean" ? "checked" : "value", value ?? "");
    }
    form.dispatchEvent(new Event("input"));
    history.replaceState(null, "", location.pathname); // From now on, Back and Reload show the form's own draft.
  });
  form.inert = false;
}
