// This module signs the user in. A dialog asks for the API key, so the page keeps any work in progress.
import { fill, find, part } from "./dom.js";
import { exchange, problemOf } from "./http.js";

export const usesKeys = document.getElementById("key-dialog") !== null;

/** Reports whether the user is being asked for a key. */
export const asking = () => document.querySelector("#key-dialog[open]") !== null;

/** Sends "change" when a new key has been accepted. */
export const signedIn = new EventTarget();

document.getElementById("key-form")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const key = find("key", HTMLInputElement);
  try {
    const headers = { Authorization: `Bearer ${encodeURIComponent(key.value.trim())}` };
    await exchange("/signin", { method: "POST", headers });
  } catch (error) {
    fill("key-fault", /** @type {Error} */ (error).message);
    key.select();
    return;
  }
  key.value = "";
  signedIn.dispatchEvent(new Event("change"));
});

if (usesKeys) {
  const dialog = find("key-dialog", HTMLDialogElement);
  signedIn.addEventListener("change", () => dialog.close("accepted"));
  part("key-later").addEventListener("click", () => dialog.close());
}

/**
 * @param {string} why
 * @returns {Promise<boolean>} whether a key was given
 */
export function askForKey(why) {
  const dialog = find("key-dialog", HTMLDialogElement);
  if (!dialog.open) {
    fill("key-why", why);
    fill("key-fault");
    dialog.returnValue = "";
    dialog.showModal();
  }
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "accepted"), { once: true });
  });
}

/**
 * Makes a request, and makes it again with a new key if the old one is refused.
 * @template T
 * @param {() => Promise<T>} send
 * @returns {Promise<T>}
 */
export async function withKey(send) {
  for (;;) {
    try {
      return await send();
    } catch (error) {
      if (!usesKeys || problemOf(error).code !== "unauthorized") throw error;
      const why = "Your key was revoked, or you were signed out. Sign in to go on: nothing on this page is lost.";
      if (!(await askForKey(why))) throw error;
    }
  }
}
