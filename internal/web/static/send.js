// This module sends a form once, however often its button is pressed, and warns the user against leaving meanwhile.
import { fill } from "./dom.js";
import { keepDraft } from "./draft.js";
import { attempt, leaveFor } from "./notices.js";

/**
 * Makes a form submit itself by a script, and keeps its draft. The form needs a button #send and an element #sending.
 * @param {HTMLFormElement} form
 * @param {() => Promise<{path: string, notes: string[]} | undefined>} submit returns the page to go to,
 *   or undefined to stay on this one
 */
export function onSubmit(form, submit) {
  const send = /** @type {HTMLButtonElement} */ (form.querySelector("#send"));
  const label = send.textContent;
  const markSent = keepDraft(form);
  let underWay = false;
  /** @param {boolean} busy */
  function show(busy) {
    send.disabled = busy;
    send.textContent = busy ? "Submitting…" : label;
    for (const fields of form.querySelectorAll("fieldset")) fields.inert = busy;
  }
  show(false);
  addEventListener("pageshow", (event) => event.persisted && show(underWay));
  addEventListener("beforeunload", (event) => underWay && event.preventDefault());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (send.disabled) return;
    underWay = true;
    show(true);
    attempt(label ?? "", async () => {
      let next;
      try {
        next = await submit();
      } finally {
        underWay = false;
        fill("sending");
        show(next !== undefined); // The button stays disabled while the next page loads.
      }
      if (!next) return;
      markSent();
      leaveFor(next.path, next.notes);
    });
  });
}
