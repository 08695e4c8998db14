// This module finds out what has become of a file since the user picked it.
import * as format from "./format.js";

/** Up to this many bytes, a file is held in memory at once. */
const small = 1 << 20;

/**
 * Reports whether a file can still be read as it was picked. After an edit, Chromium refuses to read it,
 * and Firefox gives the new content under the old size.
 * @param {Blob} file
 */
async function readable(file) {
  if (file.size <= small) return file.arrayBuffer().then((bytes) => bytes.byteLength === file.size, () => false);
  let size = 0;
  return file.stream()
    .pipeTo(new WritableStream({ write: (chunk) => void (size += chunk.length) }))
    .then(() => size === file.size, () => false);
}

/**
 * Throws if any file has changed since it was picked. A browser would break off the upload at that file.
 * @param {File[]} files
 */
export async function requireUnchanged(files) {
  const changed = [];
  for (const file of files) {
    if (!(await readable(file))) changed.push(file.name);
  }
  if (changed.length === 0) return;
  const names = format.list(changed, 10);
  throw new Error(`Changed or moved since being picked: ${names}. Pick again, or remove from the list.`);
}

/**
 * Reports whether a file is a fresh pick of an earlier one with its name, and not a namesake from another folder.
 * @param {Blob} file
 * @param {Blob} earlier
 */
export async function supersedes(file, earlier) {
  if (!(await readable(earlier))) return true;
  if (file.size !== earlier.size) return false;
  for (let at = 0; at < file.size; at += small) {
    const [a, b] = await Promise.all(
      [file, earlier].map(async (each) => new Uint8Array(await each.slice(at, at + small).arrayBuffer())),
    );
    if (a.some((byte, i) => byte !== b[i])) return false;
  }
  return true;
}
