// This module shows which key is in use and what it may do, and lets the user sign in and out.
import { fill, h, part } from "./dom.js";
import { exchange, problemOf } from "./http.js";
import { askForKey } from "./key.js";
import { onPress } from "./notices.js";
import { forgetAll } from "./tab.js";
import { text } from "./widgets.js";

/** @param {{name: string, role: string} | null} key null if the user has none that is valid */
function show(key) {
  if (key) fill("who", text(key.name), h("span", {}, ` · role ${key.role}`));
  else fill("who", "Not signed in");
  part("sign-in").hidden = key !== null;
  part("sign-out").hidden = key === null;
  if (!document.getElementById("delete")) return;
  part("delete").hidden = key?.role !== "admin";
  part("no-delete").hidden = key?.role === "admin";
}

/** This counts the requests for the key. Only the last one's reply is shown, since the key may change meanwhile. */
let requests = 0;

async function showKey() {
  const mine = ++requests;
  try {
    const key = await (await exchange("/v1/key")).json();
    if (mine === requests) show(key);
  } catch (error) {
    if (mine !== requests) return;
    if (problemOf(error).code === "unauthorized") show(null);
    else setTimeout(showKey, 2000);
  }
}

/** Runs the masthead's part about the key. Only a page that uses keys has one. */
export function showAccount() {
  showKey();
  part("key-dialog").addEventListener("close", showKey);
  // Another tab may have signed in or out meanwhile.
  document.addEventListener("visibilitychange", () => document.hidden || showKey());
  part("sign-in").addEventListener("click", () => askForKey("This page stays as it is."));
  onPress(part("sign-out"), async () => {
    await exchange("/signout", { method: "POST" });
    forgetAll();
    location.assign("/signin");
  });
}
