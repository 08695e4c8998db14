// This module builds the page from nodes and text, never from markup, so users' text stays text.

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
  // An absent child becomes empty text, so that fill can match the other children by position.
  element.append(...children.map((child) => child || ""));
  return element;
}

/**
 * Makes a button that keeps working when it is passed to fill. It uses onclick, the only listener that fill copies.
 * @param {string} label
 * @param {() => unknown} action
 * @param {Record<string, string>} [attributes]
 */
export function button(label, action, attributes) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.onclick = () => void action();
  return element;
}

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
 * Changes a part of the page to some content, touching only what differs.
 * Focus, selection, scrolling and open details therefore survive a refresh.
 * @param {string} id
 * @param {...Child} children
 */
export function fill(id, ...children) {
  const target = part(id);
  const focused = document.activeElement;
  const link = target.contains(focused) && focused?.getAttribute("href");
  patchChildren(target, h("div", {}, ...children));
  if (link && document.activeElement?.getAttribute("href") !== link) {
    // The focused link's row has moved, so the focus follows it.
    const moved = [...target.querySelectorAll("a")].find((other) => other.getAttribute("href") === link);
    moved?.focus({ preventScroll: true });
  }
}

/**
 * @param {Node} shown
 * @param {Node} fresh
 */
function patchChildren(shown, fresh) {
  const old = [...shown.childNodes];
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, i) => (old[i] ? patch(old[i], node) : shown.appendChild(node)));
  for (const node of old.slice(wanted.length)) node.remove();
}

/**
 * @param {ChildNode} shown
 * @param {ChildNode} fresh
 */
function patch(shown, fresh) {
  if (shown.nodeName !== fresh.nodeName) return shown.replaceWith(fresh);
  if (!(shown instanceof HTMLElement && fresh instanceof HTMLElement)) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (name === "style") shown.style.cssText = fresh.style.cssText; // The Content Security Policy blocks setAttribute.
    else if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  shown.onclick = fresh.onclick;
  patchChildren(shown, fresh);
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
