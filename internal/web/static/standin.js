// For a page that is served in place of another, at that one's address.
import { exchange, problemOf } from "./http.js";

/** Returns the status with which the page that was asked for is answered now, or zero. */
export const statusNow = () => exchange(location.pathname, { method: "HEAD" }).then(({ status }) => status, (error) => problemOf(error).status ?? 0);

/** Goes to that page. A reload would not do: after a link from another site, it is sent without the key's cookie too. */
export const proceed = () => location.replace(location.pathname + location.search);
