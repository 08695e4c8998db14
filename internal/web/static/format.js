// This module formats values as text.

/** @param {number | bigint} n */
export const number = (n) => n.toLocaleString("en-US");

/**
 * @param {number | bigint} n
 * @param {string} noun
 */
export const counted = (n, noun) => `${number(n)} ${noun}${Number(n) === 1 ? "" : "s"}`;

/** @param {number} n */
export const bytes = (n) => (n >= 2 ** 30 ? `${+(n / 2 ** 30).toFixed(1)} GiB` : `${Math.round(n / 2 ** 20)} MiB`);

/** @param {number} n the bytes of a file, which may be few */
export function size(n) {
  if (n < 1024) return counted(n, "byte");
  return n < 2 ** 20 ? `${Math.round(n / 1024)} KiB` : bytes(n);
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 0.95) return `${Math.ceil(seconds * 1000)} ms`;
  if (seconds < 90) return `${+seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${+(seconds / 3600).toFixed(1)} h`;
}

/**
 * Lists values, or the first few of many.
 * @param {(number | string)[]} values
 * @param {number} most
 */
export function list(values, most) {
  const rest = values.length > most ? ` and ${number(values.length - most)} more` : "";
  return values.slice(0, most).join(", ") + rest;
}

/** @param {import("./api.js").Input} input */
function rule({ moves = [], any_move: nim, misere }) {
  const allowed = nim ? "Nim" : `moves ${list(moves, 8)}`;
  return misere ? `${allowed}, misère` : allowed;
}

/** @type {Record<string, (input: import("./api.js").Input) => string>} */
const summaries = {
  expansion: ({ rows, cols, speeds = [] }) => `${rows} × ${cols} board, ${counted(speeds.length, "player")}`,
  stones: (input) => `${counted(BigInt(input.stones ?? 0), "stone")}, ${rule(input)}`,
  heaps: ({ heaps = [], ...input }) => {
    if (heaps.length > 5) return `${counted(heaps.length, "heap")}, ${rule(input)}`;
    return `Heap${heaps.length > 1 ? "s" : ""} ${heaps.join(", ")}, ${rule(input)}`;
  },
  range: ({ from = "0", to = "0", ...input }) =>
    `Each heap from ${number(BigInt(from))} to ${number(BigInt(to))}, ${rule(input)}`,
  custom: ({ solver, bytes = 0 }) => `${size(bytes)} for ${solver}`,
};

/**
 * Summarizes a game in one line. If the page does not know the kind of game, it gives only the kind's name.
 * @param {import("./api.js").Job} job
 */
export const game = ({ game, input }) => (game && input ? (summaries[game]?.(input) ?? `A game of ${game}`) : "");

/** @param {number[]} [players] */
export function winners(players) {
  if (!players?.length) return "No winner";
  return players.length > 1 ? `Players ${players.join(", ")} tie` : `Player ${players[0]} wins`;
}

/** @param {import("./api.js").Warning} warning */
export function warning({ name, line, message }) {
  if (!line) return name ? `${name}: ${message}` : message;
  return `${name ? `${name}, line` : "Line"} ${line}: ${message}`;
}

/**
 * Makes the name of a download, without its extension.
 * @param {string} words
 */
export function filename(words) {
  const compact = words.replace(/(?<=\d),(?=\d{3})/g, "").replaceAll(" × ", "x");
  const parts = compact.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return [...parts.join("-")].slice(0, 80).join("");
}

/** @param {import("./api.js").Fault} error */
export const fault = (error) => (error.line ? `Line ${error.line}, column ${error.column}: ` : "") + error.message;

/**
 * @param {import("./api.js").Counts} counts
 * @param {boolean} partial whether they leave out games that have not arrived
 */
export function progress(counts, partial) {
  const solved = number(counts.solved);
  const total = number(counts.total);
  const summary = partial ? `${total} received, ${solved} solved` : `${solved} of ${total} solved`;
  const states = /** @type {const} */ (["cached", "pending", "failed", "invalid", "cancelled"]);
  const others = states.filter((state) => counts[state] > 0).map((state) => `${number(counts[state])} ${state}`);
  return [summary, ...others].join(" · ");
}

/** @param {Date} when its time of day, with the zone */
export const clock = (when) => when.toLocaleTimeString([], { timeZoneName: "short" });

/**
 * Writes an instant as the user's clock shows it, in the form 2026-01-31T09:00:00.000.
 * @param {number} instant
 */
export function localTime(instant) {
  const offset = new Date(instant).getTimezoneOffset() * 60_000;
  return new Date(instant - offset).toISOString().slice(0, -1);
}

/** This is the name of the user's time zone. */
export const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
