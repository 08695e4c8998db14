// This module accepts files and folders that are dropped anywhere on the page.

/**
 * @typedef {object} NamedFile
 * @property {string} name with its folders
 * @property {Blob} file
 */

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<NamedFile[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
    const file = await new Promise((resolve, reject) => fileEntry.file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const children = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (children.length === 0) return found;
    for (const child of children) found.push(...(await filesUnder(child)));
  }
}

/**
 * @param {HTMLElement} zone lights up while something is dragged
 * @param {(files: Promise<NamedFile[]>) => void} take
 */
export function acceptDrops(zone, take) {
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("drop", (event) => {
    const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
    if (items.length === 0) return;
    event.preventDefault();
    zone.classList.remove("over");
    if (zone.closest("[inert]")) return; // Its form is being sent.
    const found = Promise.all(items.map((item) => {
      const entry = item.webkitGetAsEntry();
      const file = item.getAsFile();
      if (entry) return filesUnder(entry);
      return file ? [{ name: file.name, file }] : [];
    }));
    take(found.then((files) => files.flat()));
  });
}
