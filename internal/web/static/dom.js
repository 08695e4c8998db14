// Builds the page from nodes and text, never from markup, so users' text stays text.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * Finds an element of the page's shell.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * Replaces the content of a part of the page, and keeps the keyboard's place in it.
 * @param {string} id
 * @param {...Child} children
 */
export function fill(id, ...children) {
  const target = part(id);
  const fresh = h("div", {}, ...children);
  if (fresh.innerHTML === target.innerHTML) return;
  const focused = target.contains(document.activeElement) && document.activeElement?.getAttribute("href");
  const scrolled = target.querySelector(".scroll")?.scrollLeft ?? 0;
  target.replaceChildren(...fresh.childNodes);
  target.querySelector(".scroll")?.scrollTo(scrolled, 0);
  [...target.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus();
}

/**
 * Runs some work, and shows its failure at the top of the page.
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<T | Error>}
 */
export async function attempt(work) {
  const banner = part("error");
  try {
    const value = await work();
    banner.hidden = true;
    return value;
  } catch (failure) {
    const error = /** @type {Error} */ (failure);
    banner.textContent = error.message;
    banner.hidden = false;
    return error;
  }
}

/**
 * Refreshes the page's content for as long as refresh returns true, and through outages.
 * @param {() => Promise<boolean>} refresh
 */
export async function keepFresh(refresh) {
  for (;;) {
    const outcome = await attempt(refresh);
    if (outcome === false || (outcome instanceof Error && "lasting" in outcome && outcome.lasting)) return;
    do await pause(1000);
    while (document.hidden);
  }
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
