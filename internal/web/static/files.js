// Sorts the files that were picked into inputs, and those that are not to be sent.
import { isDamaged } from "./gzip.js";
import { startsAsZip, unzip } from "./zip.js";

/**
 * @typedef {object} NamedFile
 * @property {string} name with its folders
 * @property {Blob} file
 * @property {string} [aside] why it is passed over, unless the reader includes it
 * @property {string} [fault] why it cannot be sent
 */

/** @type {[string, RegExp][]} */
const noInputs = [
  ["hidden", /(^|\/)(\.(?!\.?\/)|__MACOSX\/)/],
  [
    "an answer file",
    /\.(out|ans|a|sol|ok|res|expected)$|\.(out|ans)\.[^/]*$|(^|\/)output[^/]*$|(^|\/)(out|outputs?|answers?)\//i,
  ],
  ["an answer file", /(^|\/)(o\.\d+|ans(wer)?_?\d+\.txt)$/i], // as USACO and cf-tool name them
  ["a side file", /(^|\/)invalid_(input|answer|output)s?\/|[^/]\.files\//i], // in a Kattis package
  ["a side file", /\.in\.(statement|download)$|\.interaction$/i],
  ["a side file", /\.(desc|ya?ml|xml|md|pdf|html|docx?|hwp|tex|c|cc|cpp|h|hpp|java|py|go|rs|sh|exe|png|jpe?g)$/i],
  ["a side file", /(^|\/)(readme|license)[^/]*$/i],
];

/**
 * Opens the archives among some files, and judges each file by its name and its packing.
 * @param {NamedFile[]} picked
 */
export async function sortOut(picked) {
  /** @type {NamedFile[]} */
  const files = [];
  for (const each of picked) {
    for (const { name, file, fault } of await opened(each)) {
      const aside = asideOf(name);
      const damaged = !fault && (await isDamaged(file).catch(() => true));
      files.push({ name, file, aside, fault: damaged ? "damaged or cut short" : fault });
    }
  }
  return files;
}

/** @param {string} name */
const asideOf = (name) => noInputs.find(([, pattern]) => pattern.test(name.replace(/\.(gz|zst)$/i, "")))?.[0];

/**
 * @param {NamedFile} picked
 * @returns {Promise<NamedFile[]>} its members if it is a zip, and otherwise itself
 */
async function opened({ name, file }) {
  if (!(await readable(file.slice(0, 4)))) return [{ name, file, fault: "cannot be read" }];
  const archive = /\.zip$/i.test(name) || (!asideOf(name) && (await startsAsZip(file))); // some documents are zips too
  if (!archive) return [{ name, file }];
  try {
    const members = await unzip(file);
    return members.length > 0
      ? members.map((member) => ({ ...member, name: `${name}/${member.name}` }))
      : [{ name, file, fault: "an empty zip" }];
  } catch {
    return [{ name, file, fault: "a damaged zip" }];
  }
}

/** Up to this many bytes, a file is held in memory at once. */
const small = 1 << 20;

/**
 * Reports whether a file can still be read as it was picked. After an edit, Chromium refuses to read it,
 * and Firefox gives the new content under the old size.
 * @param {Blob} file
 */
export async function readable(file) {
  if (file.size <= small) return file.arrayBuffer().then((bytes) => bytes.byteLength === file.size, () => false);
  let size = 0;
  return file.stream()
    .pipeTo(new WritableStream({ write: (chunk) => void (size += chunk.length) }))
    .then(() => size === file.size, () => false);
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
