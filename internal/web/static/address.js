// This module reads the page's address, sets its title, and builds other addresses.

/**
 * Adds a query to a path, leaving out empty parameters. Commas separate several labels, since no label contains one.
 * @param {string} path
 * @param {Record<string, unknown>} parameters a list repeats its parameter
 */
export function withQuery(path, parameters) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    const values = name === "label" ? String(value ?? "").split(",").map((label) => label.trim()) : [value].flat();
    for (const each of values) if (each || each === 0) query.append(name, String(each));
  }
  return query.size > 0 ? `${path}?${query}` : path;
}

const address = new URLSearchParams(location.search);

/** These are the parameters of this page's own address. */
export const here = Object.fromEntries(
  [...address.keys()].map((name) => [name, address.getAll(name).join(", ").trim()]),
);

/** This is the last part of the page's path: a batch's or a sweep's id, or a job's hash. */
export const subject = location.pathname.split("/").at(-1) ?? "";

/**
 * Names the tab, and so the entry in the browser's history.
 * @param {...(string | false | undefined)} parts the most particular first
 */
export function entitle(...parts) {
  document.title = [...parts, "Cairn"].filter(Boolean).join(" · ");
}
