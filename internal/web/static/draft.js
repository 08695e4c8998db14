// This module keeps what was typed in a form through a reload, a visit to another page, and Back.
import { recall, remember, returning } from "./tab.js";

/**
 * @param {HTMLFormElement} form whose fields are identified by their ids
 * @returns {() => void} marks the form as sent, after which only Back, Forward or Reload restores the draft
 */
export function keepDraft(form) {
  const name = `draft ${location.pathname} ${form.id}`;
  const selector = "input:not([type=file]), textarea, select";
  const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll(selector)]);
  /** @param {HTMLInputElement} field */
  const property = (field) => (["checkbox", "radio"].includes(field.type) ? "checked" : "value");

  const draft = recall(name);
  if (draft && (returning || !draft.sent)) {
    for (const field of fields) {
      if (field.id in draft.values) Reflect.set(field, property(field), draft.values[field.id]);
    }
  }

  let unsaved = false;
  /** @param {boolean} sent */
  function save(sent) {
    const values = Object.fromEntries(fields.map((field) => [field.id, field[property(field)]]));
    const saved = remember(name, { values, sent });
    unsaved = !saved && !sent;
  }
  form.addEventListener("input", () => save(false));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  return () => save(true);
}
