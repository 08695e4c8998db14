// This module checks gzip files before they are sent, since a damaged one would abort the whole upload.

/** @param {Blob} file */
export const unpacked = (file) => file.stream().pipeThrough(new DecompressionStream("gzip"));

/** @param {Blob} file */
const isWhole = (file) => unpacked(file).pipeTo(new WritableStream()).then(() => true, () => false);

/**
 * Reports whether a file starts as gzip, and does not unpack to its end.
 * @param {Blob} file
 */
export async function isDamaged(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (first !== 0x1f || second !== 0x8b || (await isWhole(file))) return false;
  // Several gzip files joined end to end are a valid gzip file, but a browser unpacks only one at a time.
  let start = 0;
  let misses = 0;
  for await (const next of headers(file)) {
    if (next > start && (await isWhole(file.slice(start, next)))) {
      start = next;
      misses = 0;
    } else {
      misses++;
      if (misses > 32) return true;
    }
  }
  return start === 0 || !(await isWhole(file.slice(start)));
}

/**
 * Yields each offset at which a gzip file may start.
 * @param {Blob} file
 */
async function* headers(file) {
  const chunk = 1 << 22;
  for (let offset = 0; offset < file.size; offset += chunk) {
    const bytes = new Uint8Array(await file.slice(offset, offset + chunk + 3).arrayBuffer());
    for (let i = bytes.indexOf(0x1f); i >= 0 && i < chunk; i = bytes.indexOf(0x1f, i + 1)) {
      if (bytes[i + 1] === 0x8b && bytes[i + 2] === 8 && bytes[i + 3] < 32) yield offset + i;
    }
  }
}
