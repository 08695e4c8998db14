// This module posts a submission under an Idempotency-Key, and shows its progress in #sending.
// After a break it sends the submission again under the same key, so the service stores it only once.
import { request } from "./api.js";
import { button, fill, h, pause } from "./dom.js";
import * as format from "./format.js";
import { problemOf, Refusal, refusalOf } from "./http.js";
import { withKey } from "./key.js";
import { requireUnchanged } from "./picked.js";
import { recall, remember } from "./tab.js";
import { meter } from "./widgets.js";

/** @typedef {FormData | Blob | null} Body */

/** An upload is aborted if it stalls for this many milliseconds, which is a little longer than the API allows. */
const idleTimeout = 75_000;

/** These are the seconds to pause before each resend. Together they outlast the API's wait for a stalled upload. */
const pauses = [1, 2, 4, 8, 15, 30, 30, 30];

/**
 * This holds the idempotency key of each submission that was not seen to succeed.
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
 * Reports whether the same request may succeed later.
 * @param {unknown} error
 */
function isPassing(error) {
  if (!(error instanceof Refusal)) return true;
  return !error.lasting || ["upload_in_progress", "upload_idle"].includes(error.problem.code ?? "");
}

/**
 * Posts a job, a batch or a sweep.
 * @param {string} path
 * @param {Body} body
 * @param {"job" | "batch" | "sweep"} what it makes, for messages
 * @returns {Promise<any>} the reply's JSON
 */
export async function postOnce(path, body, what) {
  const files = body instanceof FormData ? /** @type {File[]} */ ([...body.values()]) : [];
  const size = body instanceof Blob ? body.size : files.reduce((sum, file) => sum + file.size, 0);
  // The size is left out, so that a file which was edited after a break goes on in the same batch if it can.
  const submission = `${path} ${files.length} ${files[0]?.name}`;
  const stop = new AbortController();
  const stopped = new Promise((resolve) => stop.signal.addEventListener("abort", resolve));
  /** @param {string} cause */
  const unsure = (cause) =>
    new Error(`${cause} The ${what} may exist all the same. It is safe to submit again: that makes no second one.`);

  let resends = 0;
  while (!stop.signal.aborted) {
    await requireUnchanged(files);
    try {
      // A browser may miss a refusal of its API key while it is still sending, so check the key before a large upload.
      if (size > 1 << 16) await request("/v1/batches?limit=1");
      const reply = await withKey(() => upload(path, body, keyOf(submission), stop));
      dropKey(submission);
      return reply;
    } catch (error) {
      const { code } = problemOf(error);
      if (code === "idempotency_key_reused") {
        dropKey(submission); // The key was used for other games.
        continue;
      }
      if (!isPassing(error)) throw error;
      const { message } = /** @type {Error} */ (error);
      const cause = code === "upload_in_progress" ? "The last try has not ended yet." : message;
      if (resends === pauses.length) throw unsure(`${cause} Gave up after ${resends + 1} tries.`);
      const seconds = pauses[resends];
      resends++;
      showProgress(`${cause} Sending again in ${seconds} s (try ${resends + 1} of ${pauses.length + 1}).`, stop);
      await Promise.race([pause(seconds * 1000), stopped]);
    }
  }
  throw unsure("You stopped the upload.");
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
  if (xhr.status === 0) throw new Error("No reply came from the service.");
  if (xhr.status >= 300) throw await refusalOf(new Response(xhr.responseText || null, { status: xhr.status }));
  return JSON.parse(xhr.responseText);
}
