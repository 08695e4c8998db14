// This module links a list's pages. A cursor only leads forwards, so the tab remembers each previous cursor.
import { here, withQuery } from "./address.js";
import { h } from "./dom.js";
import { landOnRows } from "./place.js";
import { recall, remember } from "./tab.js";

/** @param {string} cursor */
const name = (cursor) => `before ${location.pathname} ${cursor}`;

/**
 * @param {string} label
 * @param {string} cursor
 * @param {string} rel
 */
function link(label, cursor, rel) {
  const href = withQuery(location.pathname, { ...here, cursor });
  const element = h("a", { class: "button", rel, href }, label);
  element.onclick = () => {
    if (rel === "next") remember(name(cursor), here.cursor ?? "");
    landOnRows(href);
  };
  return element;
}

/**
 * Links to the first, the previous and the next page.
 * @param {string | null} next
 */
export function pager(next) {
  /** @type {string | null} */
  const previous = here.cursor ? recall(name(here.cursor)) : null;
  return h("nav", { class: "row pager", "aria-label": "Pages" },
    here.cursor && previous !== "" && link("First page", "", "first"),
    previous !== null && link("Previous page", previous, "prev"),
    next && link("Next page", next, "next"));
}
