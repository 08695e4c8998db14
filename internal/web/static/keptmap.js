// This module keeps the file of the chosen map in the tab, so that it comes back with the rest of the form.
import { recall, remember } from "./tab.js";

/** @typedef {{name: string, content: Blob}} MapFile */

/** A tab holds a few million characters, so a file must compress to this many bytes. */
const mostBytes = 1_500_000;

/**
 * @param {Blob} blob
 * @param {GenericTransformStream} transform
 */
const through = (blob, transform) => new Response(blob.stream().pipeThrough(transform)).blob();

/**
 * Keeps a file, or only its name if there is no room for more.
 * @param {MapFile} file
 */
export async function keepMap({ name, content }) {
  remember("map", { name });
  const packed = await through(content, new CompressionStream("gzip"));
  if (packed.size > mostBytes || recall("map")?.name !== name) return;
  const bytes = Array.from(new Uint8Array(await packed.arrayBuffer()), (byte) => String.fromCharCode(byte));
  if (!remember("map", { name, bytes: btoa(bytes.join("")) })) remember("map", { name });
}

/** @returns {string | undefined} */
export const keptName = () => recall("map")?.name;

/** @returns {Promise<MapFile>} */
export async function keptMap() {
  const { name, bytes } = recall("map");
  if (!bytes) throw new Error(`The browser had no room to keep ${name}. Choose it again.`);
  const packed = new Blob([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))]);
  return { name, content: await through(packed, new DecompressionStream("gzip")) };
}
