// This module keeps a page up to date, and warns the user when it is stale.
import { button, fill, h, part } from "./dom.js";
import * as format from "./format.js";
import { problemOf, Refusal } from "./http.js";
import { askForKey, asking, signedIn } from "./key.js";
import { restorePlace } from "./place.js";

/** A refresh that takes this many milliseconds marks what it would replace as stale. */
const slowAfter = 5000;

/** @typedef {{tried: boolean, freshAt?: Date, trouble?: string, needsKey?: boolean}} Loop */

/** @type {Loop[]} */
const loops = [];

function showTrouble() {
  const troubled = loops.filter((loop) => loop.trouble);
  const stale = troubled.find((loop) => loop.freshAt)?.freshAt;
  document.body.classList.toggle("stale", stale !== undefined);
  part("trouble").hidden = troubled.length === 0;
  fill("trouble",
    stale && h("strong", {}, `Not live: this is as it was at ${format.clock(stale)}. `),
    troubled[0]?.trouble, " ",
    troubled[0]?.needsKey && button("Sign in", () => askForKey("This page stays as it is.")));
}

/**
 * Runs refresh now and then repeatedly. Runs never overlap, and they continue through an outage.
 * @param {() => Promise<boolean | number>} refresh returns the milliseconds until its next run:
 *   true for a second, and false to wait until a run is asked for
 * @returns {() => void} asks for a run at once, or as soon as the one under way has ended
 */
export function keepFresh(refresh) {
  /** @type {Loop} */
  const loop = { tried: false };
  let running = false;
  let wanted = false;
  let timer = 0;

  /** @param {string} [trouble] */
  function report(trouble, needsKey = false) {
    loop.trouble = trouble;
    loop.needsKey = needsKey;
    showTrouble();
  }

  async function once() {
    const slow = setTimeout(() => {
      if (loop.freshAt && !loop.trouble) report(asking() ? "Sign in to go on." : "The service is slow to answer.");
    }, slowAfter);
    try {
      const next = await refresh();
      loop.freshAt = new Date();
      report();
      return next;
    } catch (error) {
      const lasting = error instanceof Refusal && error.lasting;
      const message = /** @type {Error} */ (error).message + (lasting ? "" : " Trying again.");
      report(message, problemOf(error).code === "unauthorized");
      return !lasting;
    } finally {
      clearTimeout(slow);
    }
  }

  async function run() {
    clearTimeout(timer);
    wanted = running || (loop.tried && document.hidden);
    if (wanted) return;
    running = true;
    const next = await once();
    running = false;
    loop.tried = true;
    restorePlace(loops.every((each) => each.tried));
    if (wanted) timer = setTimeout(run, 0);
    else if (next !== false) timer = setTimeout(run, next === true ? 1000 : Number(next));
  }

  loops.push(loop);
  document.addEventListener("visibilitychange", () => wanted && run());
  addEventListener("pageshow", (event) => event.persisted && run());
  signedIn.addEventListener("change", () => loop.trouble && run());
  queueMicrotask(run); // The first run waits until the caller has the returned function.
  return run;
}
