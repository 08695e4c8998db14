// This module finds something to call a batch that was given no name.
import { withQuery } from "./address.js";
import { call } from "./api.js";
import * as format from "./format.js";

/** @type {Map<string, string>} the first item of each batch in words, which never changes */
const firstItems = new Map();

/**
 * Words a batch's first item: by its name if that is a file's or the user's own, and otherwise by its game.
 * @param {string} id
 */
async function readFirstItem(id) {
  /** @type {import("./api.js").Page<import("./api.js").Item>} */
  const { data: [item] } = await call(withQuery(`/v1/batches/${id}/items`, { limit: 1 }));
  const name = item.name?.replace(/#\d+$/, "");
  firstItems.set(id, name && name !== "pasted" ? name : format.game(item));
}

/**
 * Returns a batch's name, or else says what is in it.
 * @param {import("./api.js").Batch} batch
 */
export async function titleOf({ id, name, counts: { total } }) {
  if (name) return name;
  // If the first item cannot be read now, the count will do until the next refresh.
  if (total > 0 && !firstItems.has(id)) await readFirstItem(id).catch(() => undefined);
  const games = format.counted(total, "game");
  const first = firstItems.get(id);
  if (!first) return games;
  return total === 1 ? first : `${games}, starting with ${first}`;
}
