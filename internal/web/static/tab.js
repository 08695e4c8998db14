// This module remembers values from page to page. They are lost when the tab closes or the user signs out.

let signedOut = false;

/**
 * @param {string} name
 * @param {unknown} value undefined forgets it
 * @returns {boolean} false if the browser has no room, or keeps nothing
 */
export function remember(name, value) {
  try {
    sessionStorage.removeItem(name); // If the new value does not fit, the old one must not remain.
    if (value !== undefined && !signedOut) sessionStorage.setItem(name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {string} name
 * @returns {any} null if there is nothing
 */
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(name) ?? "null");
  } catch {
    return null;
  }
}

/** Forgets everything, and stops this page from storing more as the user leaves it. */
export function forgetAll() {
  signedOut = true;
  if (remember("", undefined)) sessionStorage.clear();
}

const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));

/** This is true if the user came to this page by Back, Forward or Reload. */
export const returning = ["back_forward", "reload"].includes(arrival?.type);
