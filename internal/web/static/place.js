// This module restores the scroll position, or scrolls to a list's rows. A browser would try either too early, while
// the page is still empty.
import { recall, remember, returning } from "./tab.js";

const address = () => location.pathname + location.search;

/** @type {number | null} */
let place = returning ? recall(`place ${address()}`) : null;
addEventListener("pagehide", () => remember(`place ${address()}`, place ?? scrollY));

let wantsRows = recall("land on rows") === address();
remember("land on rows", undefined);

function stopScrolling() {
  place = null;
  wantsRows = false;
}

for (const type of ["wheel", "touchmove", "keydown", "pointerdown"]) {
  addEventListener(type, stopScrolling, { passive: true });
}

/**
 * Makes the page that the user is about to open start at its rows, below any charts.
 * @param {string} next that page's address
 */
export const landOnRows = (next) => void remember("land on rows", next);

/**
 * Scrolls to where the user was or wants to be, unless they have since moved by themselves.
 * @param {boolean} whole whether all of the content is there now
 */
export function restorePlace(whole) {
  if (place !== null) scrollTo(0, place);
  else if (wantsRows) document.querySelector("#states, #list")?.scrollIntoView();
  if (whole) stopScrolling();
}
