// Reads a zip's directory. A member is not unpacked: its packed bytes, checksum and size make a gzip file,
// which the API takes.
import { unpacked } from "./gzip.js";

/** @typedef {import("./files.js").NamedFile} NamedFile */

/**
 * @param {Blob} file
 * @param {number} start
 * @param {number} length
 */
const read = async (file, start, length) => new DataView(await file.slice(start, start + length).arrayBuffer());

/** @param {Blob} file */
export const startsAsZip = async (file) => (await file.slice(0, 4).text()) === "PK\x03\x04";

/** @param {Blob} zip */
async function directoryOf(zip) {
  // A comment of up to 64 KiB may follow the last record.
  const tail = await read(zip, Math.max(zip.size - 66_000, 0), 66_000);
  let end = tail.byteLength - 22;
  while (tail.getUint32(end, true) !== 0x06054b50) end--;
  if (end < 20 || tail.getUint32(end - 20, true) !== 0x07064b50) {
    return read(zip, tail.getUint32(end + 16, true), tail.getUint32(end + 12, true));
  }
  const zip64 = await read(zip, Number(tail.getBigUint64(end - 12, true)), 56);
  return read(zip, Number(zip64.getBigUint64(48, true)), Number(zip64.getBigUint64(40, true)));
}

/**
 * Returns a zip's files. It throws if the directory is damaged.
 * @param {Blob} zip
 */
export async function unzip(zip) {
  const directory = await directoryOf(zip);
  /** @type {Map<string, NamedFile>} by stored name, so that a later member replaces an earlier one */
  const members = new Map();
  for (let at = 0; at < directory.byteLength; ) {
    const entry = new DataView(directory.buffer, at);
    if (entry.getUint32(0, true) !== 0x02014b50) throw new Error("no entry of a zip's directory");
    const [nameLength, extraLength, commentLength] = [28, 30, 32].map((field) => entry.getUint16(field, true));
    const stored = new Uint8Array(directory.buffer, at + 46, nameLength);
    const extra = new DataView(directory.buffer, at + 46 + nameLength, extraLength);
    const name = decodeName(unicodePath(stored, extra) ?? stored);
    if (!name.endsWith("/")) members.set(`${name} ${stored}`, await member(zip, name, entry, extra));
    at += 46 + nameLength + extraLength + commentLength;
  }
  return [...members.values()];
}

/**
 * Returns the name in a member's Unicode Path field, unless its checksum shows that the member was renamed since.
 * @param {Uint8Array} stored the member's plain name
 * @param {DataView} extra its extra fields, each an id, a length and that many bytes
 */
function unicodePath(stored, extra) {
  for (let at = 0; at + 4 <= extra.byteLength; at += 4 + extra.getUint16(at + 2, true)) {
    const length = extra.getUint16(at + 2, true);
    const isWhole = length > 5 && at + 4 + length <= extra.byteLength;
    if (extra.getUint16(at, true) !== 0x7075 || !isWhole) continue;
    const isCurrent = extra.getUint8(at + 4) === 1 && extra.getUint32(at + 5, true) === crc32(stored);
    if (isCurrent) return new Uint8Array(extra.buffer, extra.byteOffset + at + 9, length - 5);
  }
}

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

/**
 * Undoes what Windows does to names: backslashes, and the legacy Korean encoding.
 * @param {Uint8Array} bytes
 */
function decodeName(bytes) {
  const name = new TextDecoder().decode(bytes);
  return (name.includes("\ufffd") ? new TextDecoder("euc-kr").decode(bytes) : name).replaceAll("\\", "/");
}

/**
 * @param {Blob} zip
 * @param {string} name
 * @param {DataView} entry
 * @param {DataView} extra its extra fields, where Zip64 keeps the numbers that are too large for the entry
 * @returns {Promise<NamedFile>}
 */
async function member(zip, name, entry, extra) {
  let wide = 0;
  while (wide + 4 <= extra.byteLength && extra.getUint16(wide, true) !== 1) wide += 4 + extra.getUint16(wide + 2, true);
  const [size, packedSize, offset] = [24, 20, 42].map((field) => entry.getUint32(field, true))
    .map((n) => (n === 0xffffffff ? Number(extra.getBigUint64((wide += 8) - 4, true)) : n));
  const header = await read(zip, offset, 30);
  const start = offset + 30 + header.getUint16(26, true) + header.getUint16(28, true);
  const [packed, method] = [zip.slice(start, start + packedSize), entry.getUint16(10, true)];
  if (entry.getUint16(8, true) & 1) return { name, file: packed, fault: "locked by a password" };
  if (method !== 0 && method !== 8) return { name, file: packed, fault: "packed by a method other than deflate" };

  const trailer = new DataView(new ArrayBuffer(8));
  trailer.setUint32(0, entry.getUint32(16, true), true);
  trailer.setUint32(4, size % 2 ** 32, true);
  const file = new Blob([
    Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255),
    ...(method === 8 ? [packed] : storedBlocks(packed)),
    trailer,
  ]);
  if (!/\.(gz|zst)$/i.test(name)) return { name, file };
  // The API takes one layer of packing off a file.
  return new Response(unpacked(file)).blob()
    .then((inner) => ({ name, file: inner }), () => ({ name, file, fault: "damaged or cut short" }));
}

/**
 * Frames plain bytes as a deflate stream, so that their checksum is checked too.
 * @param {Blob} plain
 */
function storedBlocks(plain) {
  const parts = [];
  for (let at = 0; at < plain.size; at += 0xffff) {
    const block = plain.slice(at, at + 0xffff);
    parts.push(Uint8Array.of(0, block.size, block.size >> 8, ~block.size, ~block.size >> 8), block);
  }
  return [...parts, Uint8Array.of(1, 0, 0, 0xff, 0xff)];
}
