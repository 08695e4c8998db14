// Takes files and folders that are dropped anywhere on the page.

/** @typedef {{name: string, file: File}} NamedFile */

// The files that cairn submit also passes over in a folder.
const noInput = /^(\.|__MACOSX$|output|readme|license)|\.(out|ans|a|md|pdf|html|docx?|hwp)(\.gz|\.zst)?$/i;

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<NamedFile[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const children = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (children.length === 0) return found;
    for (const child of children) if (!noInput.test(child.name)) found.push(...(await filesUnder(child)));
  }
}

/**
 * @param {HTMLElement} zone lights up while something is dragged
 * @param {(files: NamedFile[]) => void} take
 */
export function acceptDrops(zone, take) {
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("drop", async (event) => {
    const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
    if (items.length === 0) return;
    event.preventDefault();
    zone.classList.remove("over");
    const found = await Promise.all(items.map((item) => {
      const entry = item.webkitGetAsEntry();
      const file = item.getAsFile();
      if (entry) return filesUnder(entry);
      return file ? [{ name: file.name, file }] : [];
    }));
    take(found.flat());
  });
}
