import { part } from "./dom.js";
import { signedIn } from "./key.js";
import { proceed, statusNow } from "./standin.js";

const standsIn = location.pathname !== "/signin";
signedIn.addEventListener("change", () => (standsIn ? proceed() : location.assign("/")));

// A browser withholds the cookie when it follows a link from another site, but sends it when this page asks.
const fromElsewhere = !document.referrer.startsWith(`${location.origin}/`);
if (standsIn && fromElsewhere && [200, 404].includes(await statusNow())) {
  proceed();
} else {
  part("asking").hidden = false;
  part("key").focus();
}
