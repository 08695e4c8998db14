// This module keeps the pinned notices off whatever has the focus. They lie at the bottom of the window, and move to
// its top while the focus is down there.
import { part } from "./dom.js";

const pinned = part("pinned");

function avoidFocus() {
  const focused = document.activeElement;
  if (!focused || focused === document.body || pinned.contains(focused)) return;
  const { top, bottom } = focused.getBoundingClientRect();
  const wouldBeCovered = top < innerHeight && bottom > innerHeight - pinned.offsetHeight;
  const hasMoreRoomAbove = top > innerHeight - bottom;
  pinned.classList.toggle("top", wouldBeCovered && hasMoreRoomAbove);
}

new ResizeObserver(avoidFocus).observe(pinned);
for (const type of ["focusin", "scroll", "resize"]) addEventListener(type, avoidFocus);
