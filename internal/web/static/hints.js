// This module says what else to try when a search has found nothing.
import { here, withQuery } from "./address.js";
import { h } from "./dom.js";
import { text } from "./widgets.js";

/** @typedef {import("./dom.js").Child} Child */

/** @param {...Child} words */
const hint = (...words) => h("p", {}, ...words);

/** Explains how a name matches, and links to the same search for names that start with it. */
function prefixHint() {
  if (!here.name || here.name.endsWith("*")) return undefined;
  const name = `${here.name}*`;
  return hint("The whole name must match, or the last part of its path. A final * matches any ending: try ",
    h("a", { href: withQuery(location.pathname, { ...here, name }) }, text(name)), ".");
}

/**
 * Links to the batch or the sweep whose id was searched for as a name.
 * @param {string} list its path, such as /batches
 */
export const idHint = (list) => /^[a-z2-7]{12}$/.test(here.name ?? "") &&
  hint("An id is not a name. If this is an id, ", h("a", { href: `${list}/${here.name}` }, "open it"), ".");

/** Says where the jobs are that belong to no batch, and links to the one whose hash was searched for. */
export function singleJobHint() {
  const hash = [here.hash, here.name].find((sought) => /^[0-9a-f]{6,64}$/i.test(sought ?? ""));
  const job = hash && h("a", { href: `/jobs/${hash.toLowerCase()}` }, "open the job with this hash");
  return hint("A game that was submitted by itself is in no batch. Look for it ",
    h("a", { href: "/results" }, "among the results"), job && ", or ", job, ".");
}

/**
 * @param {string} message says that nothing was found
 * @param {...Child} hints follow the one about names, which every search has
 */
export const nothingFound = (message, ...hints) =>
  h("div", { class: "card empty" }, h("strong", {}, message), prefixHint(), ...hints);
