// What this tab remembers from page to page. It ends with the tab, or on signing out.

let signedOut = false;

/**
 * @param {string} name
 * @param {unknown} value undefined forgets it
 * @returns {boolean} false if the browser has no room, or keeps nothing
 */
export function remember(name, value) {
  try {
    sessionStorage.removeItem(name); // an old value must not outlive a new one that does not fit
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

/** Forgets everything, also what this page would note as it is left. */
export function forgetAll() {
  signedOut = true;
  if (remember("", undefined)) sessionStorage.clear();
}

const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));

/** Whether the reader came to this page by Back, Forward or Reload. */
export const returning = ["back_forward", "reload"].includes(arrival?.type);
