// These functions are for a page that is served in place of another, at the other's address.
import { exchange, problemOf } from "./http.js";

/** Returns the HTTP status that the requested page has now, or zero if no reply comes. */
export const statusNow = () => exchange(location.pathname, { method: "HEAD" })
  .then(({ status }) => status, (error) => problemOf(error).status ?? 0);

/**
 * Goes to the requested page. A reload would not work: after a link from another site, the browser withholds the
 * key's cookie from a reload too.
 */
export const proceed = () => location.replace(location.pathname + location.search);
