// This module runs a page's form of filters. The filters are stored in the address, and the form shows them.
import { entitle, here, withQuery } from "./address.js";
import { find } from "./dom.js";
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
 * @returns {Filters}
 */
export function useFilters(title, kept = []) {
  const form = find("filters", HTMLFormElement);
  const fields = [...form.elements]
    .filter((field) => field instanceof HTMLInputElement || field instanceof HTMLSelectElement);
  const set = fields.filter((field) => here[field.name]);

  function show() {
    for (const field of fields) {
      const value = here[field.name] ?? "";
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
      ...fields.map((field) => [field.name, field.value.trim()]),
      ...kept.map((name) => [name, here[name]]),
    ];
    location.assign(withQuery(location.pathname, Object.fromEntries(entries)));
  });

  const words = set.map((field) => {
    const value = field instanceof HTMLSelectElement ? field.selectedOptions[0].text : here[field.name];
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
  if (name === "since" || name === "until") return typed.moment(name, value);
  return name === "moves" ? typed.moves(value) : value;
}
