// Values as words.

/** @param {number | bigint} n */
export const number = (n) => n.toLocaleString("en-US");

/**
 * @param {number} n
 * @param {string} noun
 */
export const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} n */
export const bytes = (n) => (n >= 2 ** 30 ? `${+(n / 2 ** 30).toFixed(1)} GiB` : `${Math.round(n / 2 ** 20)} MiB`);

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 0.95) return `${Math.ceil(seconds * 1000)} ms`;
  if (seconds < 90) return `${+seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${+(seconds / 3600).toFixed(1)} h`;
}

/**
 * Lists numbers, or the first few of many.
 * @param {number[]} numbers
 * @param {number} most
 */
export const list = (numbers, most) => numbers.slice(0, most).join(", ") + (numbers.length > most ? ", …" : "");

/** @param {import("./api.js").Input} [input] */
export function game(input) {
  if (!input) return "";
  if (input.speeds) return `${input.rows} × ${input.cols} board, ${counted(input.speeds.length, "player")}`;
  return `${number(BigInt(input.stones ?? 0))} stones, moves ${list(input.moves ?? [], 6)}${input.misere ? ", misère" : ""}`;
}

/** @param {number[]} players */
export const winners = (players) => (players.length > 1 ? `Players ${players.join(", ")} tie` : `Player ${players[0]} wins`);

/** @param {import("./api.js").Fault} error */
export const fault = (error) => (error.line ? `Line ${error.line}, column ${error.column}: ` : "") + error.message;

/** @param {import("./api.js").Counts} counts */
export function progress(counts) {
  const others = /** @type {const} */ (["cached", "pending", "failed", "invalid", "cancelled"]).filter((state) => counts[state] > 0);
  return [`${number(counts.solved)} of ${number(counts.total)} solved`, ...others.map((state) => `${number(counts[state])} ${state}`)].join(" · ");
}
