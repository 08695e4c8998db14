// This module runs a page's form of filters. The filters are stored in the address, and the form shows them.
// The address has Since and Until as instants, so it means the same to everyone. The form has them on the user's clock.
import { entitle, here, withQuery } from "./address.js";
import { find, h } from "./dom.js";
import * as format from "./format.js";
import { landOnRows } from "./place.js";
import * as typed from "./typed.js";

/**
 * @typedef {object} Filters
 * @property {string} words says which are set, and is empty if none is
 * @property {() => Record<string, string>} query gives them as the API takes them; it throws if one makes no sense
 */

/**
 * Fills the form #filters from the address, makes submitting it go to a new address, and sets the title.
 * A parameter counts as a filter only if the form has a field for it.
 * @param {string} title
 * @param {string[]} [kept] other parameters of the address, which are kept when the filters change
 * @param {{toRows?: boolean}} [options] toRows makes the filtered page start at its rows
 * @returns {Filters}
 */
export function useFilters(title, kept = [], { toRows = false } = {}) {
  const form = find("filters", HTMLFormElement);
  const fields = [...form.elements]
    .filter((field) => field instanceof HTMLInputElement || field instanceof HTMLSelectElement);
  const set = fields.filter((field) => here[field.name]);
  if (fields.some((field) => isTime(field.name))) {
    form.append(h("p", { class: "muted aside" }, `Days and times are in your time zone, ${format.zone}.`));
  }
  // A day or a time in the address that names no zone is in UTC, or it would mean something else to each reader.
  const times = set.map((field) => field.name).filter(isTime);
  for (const name of times) here[name] = forAddress(name, here[name], { inUTC: true });
  if (times.length > 0) history.replaceState(null, "", withQuery(location.pathname, here));

  function show() {
    for (const field of fields) {
      const value = forForm(field.name, here[field.name] ?? "");
      if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value)) {
        field.add(new Option(value));
      }
      field.value = value;
    }
  }
  show();
  addEventListener("pageshow", (event) => event.persisted && show()); // Back may restore an edited form.
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const entries = [
      ...fields.map((field) => [field.name, forAddress(field.name, field.value.trim())]),
      ...kept.map((name) => [name, here[name]]),
    ];
    const address = withQuery(location.pathname, Object.fromEntries(entries));
    if (toRows) landOnRows(address);
    location.assign(address);
  });

  const words = set.map((field) => {
    const value = field instanceof HTMLSelectElement ? field.selectedOptions[0].text : field.value;
    return `${field.labels?.[0].firstChild?.textContent?.trim().toLowerCase()} ${value}`;
  }).join(", ");
  entitle(words ? `${title}: ${words}` : title);
  return { words, query: () => Object.fromEntries(set.map(({ name }) => [name, forAPI(name, here[name])])) };
}

/**
 * @param {string} name
 * @param {string} value
 */
function forAPI(name, value) {
  if (isTime(name)) return typed.moment(name, value);
  return name === "moves" ? typed.moves(value) : value;
}

/**
 * @param {string} name
 * @returns {name is "since" | "until"}
 */
function isTime(name) {
  return name === "since" || name === "until";
}

/**
 * @param {string} name
 * @param {string} value
 * @param {{inUTC?: boolean}} [options]
 */
function forAddress(name, value, options) {
  try {
    return isTime(name) ? typed.moment(name, value, options).replace(".000Z", "Z") : value;
  } catch {
    return value; // The query will say what is wrong with it.
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
function forForm(name, value) {
  try {
    return isTime(name) ? typed.onClock(name, typed.moment(name, value)) : value;
  } catch {
    return value; // The user can then mend it.
  }
}
