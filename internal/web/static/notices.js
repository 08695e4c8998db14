// This module shows notices that the user must not miss. A notice stays until it is dismissed.
import { button, h, part } from "./dom.js";
import { problemOf } from "./http.js";
import { askForKey, signedIn, usesKeys } from "./key.js";
import { recall, remember } from "./tab.js";

/** @type {Map<string, HTMLElement>} the last failure of each action */
const failures = new Map();

/**
 * Does something that the user asked for, and shows its failure. Trying the same action again removes the notice.
 * @param {string} action its name, as on its button
 * @param {() => Promise<unknown>} work
 * @returns {Promise<boolean>} whether it succeeded
 */
export async function attempt(action, work) {
  failures.get(action)?.remove();
  try {
    await work();
    return true;
  } catch (error) {
    const otherKey = usesKeys && ["forbidden", "unauthorized"].includes(problemOf(error).code ?? "");
    /** @type {HTMLElement} */
    const notice = h("div", { class: "notice bad dismissible", role: "alert" },
      h("span", {}, h("strong", {}, `${action} failed. `), /** @type {Error} */ (error).message),
      otherKey && button("Use another key", () => askForKey("This page stays as it is.")),
      button("Dismiss", () => notice.remove()));
    // What the notice says of the key is no longer true of another.
    if (otherKey) signedIn.addEventListener("change", () => notice.remove(), { once: true });
    failures.get(action)?.remove();
    failures.set(action, notice);
    part("errors").append(notice);
    return false;
  }
}

/**
 * Makes a button do an action, and ignore presses while that is under way.
 * @param {HTMLElement} control
 * @param {() => Promise<unknown>} work
 */
export function onPress(control, work) {
  control.addEventListener("click", async () => {
    if (control.ariaBusy === "true") return;
    control.ariaBusy = "true";
    await attempt(control.textContent?.trim() ?? "", work);
    control.ariaBusy = "false";
  });
}

/**
 * Goes to another page, which shows some notes.
 * @param {string} path
 * @param {string[]} notes
 */
export function leaveFor(path, notes) {
  remember(`notes ${path}`, notes.length > 0 ? notes : undefined);
  location.assign(path);
}

/** Shows the notes that were left for this page. */
export function showNotes() {
  const name = `notes ${location.pathname}`;
  /** @type {string[] | null} */
  const notes = recall(name);
  if (!notes) return;
  part("notes").append(h("div", { class: "notice dismissible", role: "status" },
    h("div", {}, ...notes.map((note) => h("div", {}, note))),
    button("Dismiss", () => {
      remember(name, undefined);
      part("notes").replaceChildren();
    })));
}
