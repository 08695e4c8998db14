// This module links a list's pages. A cursor only leads forwards, so the tab remembers each previous cursor.
import { here, withQuery } from "./address.js";
import { h } from "./dom.js";
import { recall, remember } from "./tab.js";

/** @param {string} cursor */
const name = (cursor) => `before ${location.pathname} ${cursor}`;

/**
 * Links to the first, the previous and the next page.
 * @param {string | null} next
 */
export function pager(next) {
  /** @type {(label: string, cursor: string, rel: string) => HTMLElement} */
  const link = (label, cursor, rel) =>
    h("a", { class: "button", rel, href: withQuery(location.pathname, { ...here, cursor }) }, label);
  /** @type {string | null} */
  const previous = here.cursor ? recall(name(here.cursor)) : null;
  return h("nav", { class: "row pager", "aria-label": "Pages" },
    here.cursor && previous !== "" && link("First page", "", "first"),
    previous !== null && link("Previous page", previous, "prev"),
    next && Object.assign(link("Next page", next, "next"), {
      onclick: () => void remember(name(next), here.cursor ?? ""),
    }));
}
