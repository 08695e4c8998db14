// Keeps what was typed in a form through a reload, a visit to another page, and Back.
import { recall, remember, returning } from "./tab.js";

/**
 * @param {HTMLFormElement} form its fields are told by their ids
 * @returns {() => void} says that the form was sent: from then on only Back brings the draft up
 */
export function keepDraft(form) {
  const name = `draft ${location.pathname} ${form.id}`;
  const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("input:not([type=file]), textarea, select")]);
  const property = (/** @type {HTMLInputElement} */ field) => (["checkbox", "radio"].includes(field.type) ? "checked" : "value");

  const draft = recall(name);
  if (draft && (returning || !draft.sent)) {
    for (const field of fields) if (field.id in draft.values) Reflect.set(field, property(field), draft.values[field.id]);
  }

  let unsaved = false;
  /** @param {boolean} sent */
  function save(sent) {
    const values = Object.fromEntries(fields.map((field) => [field.id, field[property(field)]]));
    unsaved = !remember(name, { values, sent }) && !sent;
  }
  form.addEventListener("input", () => save(false));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  return () => save(true);
}
