// A page's form of filters. The address is the truth, and the form shows it.
import { here, withQuery } from "./api.js";
import { find } from "./dom.js";

/** Fills the form #filters from the address, makes it lead to a new one, and returns the filters. */
export function useFilters() {
  const form = find("filters", HTMLFormElement);
  const { cursor: _, ...filter } = here;
  const show = () => {
    for (const field of form.elements) {
      if (field instanceof HTMLInputElement || field instanceof HTMLSelectElement) field.value = filter[field.name] ?? "";
    }
  };
  show();
  addEventListener("pageshow", (event) => event.persisted && show()); // after Back
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.assign(withQuery(location.pathname, Object.fromEntries(new FormData(form))));
  });
  return filter;
}
