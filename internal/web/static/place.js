// This module restores the scroll position. A browser tries that too early, while the page is still empty.
import { recall, remember, returning } from "./tab.js";

const name = () => `place ${location.pathname}${location.search}`;

/** @type {number | null} */
let place = returning ? recall(name()) : null;

addEventListener("pagehide", () => remember(name(), place ?? scrollY));
for (const type of ["wheel", "touchmove", "keydown", "pointerdown"]) {
  addEventListener(type, () => {
    place = null;
  }, { passive: true });
}

/**
 * Scrolls to where the user was, unless they have since moved by themselves.
 * @param {boolean} whole whether all of the content is there now
 */
export function restorePlace(whole) {
  if (place !== null) scrollTo(0, place);
  if (whole) place = null;
}
