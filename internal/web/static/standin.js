// For a page that is served in place of another, at that one's address.
import { exchange } from "./http.js";

/** Reports whether the page that was asked for can be had now. */
export const available = () => exchange(location.pathname, { method: "HEAD" }).then(() => true, () => false);

/** Goes to that page. A reload would not do: after a link from another site, it is sent without the key's cookie too. */
export const proceed = () => location.replace(location.pathname + location.search);
