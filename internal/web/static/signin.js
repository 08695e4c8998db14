import { part } from "./dom.js";
import { signedIn } from "./key.js";
import { proceed, statusNow } from "./standin.js";

const standsIn = location.pathname !== "/signin";
signedIn.addEventListener("change", () => (standsIn ? proceed() : location.assign("/")));

// A browser keeps the cookie from a link on another site, but sends it when this page asks.
const fromElsewhere = !document.referrer.startsWith(`${location.origin}/`);
if (standsIn && fromElsewhere && [200, 404].includes(await statusNow())) {
  proceed();
} else {
  part("asking").hidden = false;
  part("key").focus();
}
