// This module sends a form once, however often its button is pressed.
// It shows the upload's progress, and warns the user against leaving the page.
import { request } from "./api.js";
import { button, fill, h, pause } from "./dom.js";
import { keepDraft } from "./draft.js";
import * as format from "./format.js";
import { problemOf, refusalOf } from "./http.js";
import { withKey } from "./key.js";
import { attempt, leaveFor } from "./notices.js";
import { recall, remember } from "./tab.js";
import { meter } from "./widgets.js";

/** @typedef {FormData | Blob | null} Body */

/** An upload is aborted if it stalls for this many milliseconds, which is a little longer than the API allows. */
const idleTimeout = 75_000;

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

/**
 * This holds the idempotency key of each submission that was not seen to succeed, by its address and size.
 * @type {Record<string, string>}
 */
const keys = recall("unanswered") ?? {};

/** @param {string} submission */
function keyOf(submission) {
  keys[submission] ??= crypto.getRandomValues(new Uint32Array(4)).join("-");
  remember("unanswered", keys);
  return keys[submission];
}

/** @param {string} submission */
function dropKey(submission) {
  delete keys[submission];
  remember("unanswered", keys);
}

/**
 * Posts under an Idempotency-Key, so that sending again after a lost reply stores no duplicate.
 * @param {string} path
 * @param {Body} body
 * @returns {Promise<any>} the reply's JSON
 */
export async function postOnce(path, body) {
  const parts = body instanceof FormData ? [...body.values()] : [body];
  const size = parts.reduce((sum, part) => sum + (part instanceof Blob ? part.size : 0), 0);
  // A browser may miss a refusal of its API key while it is still sending, so check the key before a large upload.
  if (size > 1 << 16) await request("/v1/batches?limit=1");
  const stop = new AbortController();
  const submission = `${path} ${size}`;
  for (;;) {
    try {
      const reply = await withKey(() => upload(path, body, keyOf(submission), stop));
      dropKey(submission);
      return reply;
    } catch (error) {
      const { code } = problemOf(error);
      if (code === "idempotency_key_reused") {
        dropKey(submission); // The key was used for different games of the same size.
      } else if (code === "upload_in_progress") {
        showProgress("Waiting for the last try to end…", stop);
        await pause(2000);
      } else {
        throw error;
      }
    }
  }
}

/**
 * @param {string} words
 * @param {AbortController} stop
 * @param {number} [share] that has been sent
 */
function showProgress(words, stop, share = 0) {
  const stopButton = button("Stop", () => stop.abort(), { id: "stop" });
  fill("sending", meter([["sent", share]], 1), h("div", { class: "row spread" }, h("span", {}, words), stopButton));
}

/**
 * Posts a body with XMLHttpRequest, since fetch does not report an upload's progress.
 * @param {string} path
 * @param {Body} body
 * @param {string} key
 * @param {AbortController} stop
 */
async function upload(path, body, key, stop) {
  const xhr = new XMLHttpRequest();
  let idle = 0;
  const keepWaiting = () => {
    clearTimeout(idle);
    idle = setTimeout(() => xhr.abort(), idleTimeout);
  };
  xhr.upload.addEventListener("progress", ({ loaded, total }) => {
    keepWaiting();
    const words = loaded < total
      ? `Sent ${format.size(loaded)} of ${format.size(total)}. Keep this page open.`
      : "Sent. Waiting for the reply…";
    showProgress(words, stop, loaded / total);
  });
  stop.signal.addEventListener("abort", () => xhr.abort());
  if (!stop.signal.aborted) {
    showProgress("Sending…", stop);
    xhr.open("POST", path);
    xhr.setRequestHeader("Idempotency-Key", key);
    xhr.send(body);
    keepWaiting();
    await new Promise((resolve) => xhr.addEventListener("loadend", resolve));
    clearTimeout(idle);
  }
  if (xhr.status === 0) {
    const cause = stop.signal.aborted ? "You stopped the upload." : "No reply came from the service.";
    throw new Error(`${cause} It is safe to submit again: what arrived whole is not added twice.`);
  }
  if (xhr.status >= 300) throw await refusalOf(new Response(xhr.responseText || null, { status: xhr.status }));
  return JSON.parse(xhr.responseText);
}
