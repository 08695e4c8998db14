// This module says how a job's page shows each kind of game. A kind that is not listed gets the plain view.
import { custom } from "./custom.js";
import { fill, h, part } from "./dom.js";
import * as format from "./format.js";
import { nimStrip } from "./nim.js";
import { showReplay } from "./replay.js";
import { strip } from "./strip.js";

/** @typedef {import("./api.js").Job & {hash: string, input: import("./api.js").Input}} Job */
/** @typedef {import("./api.js").Result} Result */
/** @typedef {import("./dom.js").Child} Child */

/**
 * @typedef {object} View
 * @property {(result: Result, job: Job) => [string, string?]} outcome a headline, and what it means
 * @property {(result: Result) => Child} [answer] shows an answer that may be more than a short line
 * @property {(job: Job) => [string, Child][]} facts
 * @property {(job: Job) => void} [detail] fills #detail; it is called whenever the job is read
 */

/** @param {(number | string)[]} values all are shown, in a box that scrolls if they are many */
const whole = (values) => h("div", { class: "many" }, values.join(", "));

/** @param {(number | string)[]} [values] */
const wholeOrNone = (values) => values && (values.length > 0 ? whole(values) : "none");

/** @type {View} */
const expansion = {
  outcome: (result) => [
    format.winners(result.winners),
    "The answer is the number of cells that each player holds at the end.",
  ],
  facts: ({ input, result }) => [
    ["Speeds", input.speeds?.join(", ")],
    ["Unclaimed", result?.unclaimed !== undefined && format.counted(result.unclaimed, "cell")],
  ],
  detail(job) {
    if (!part("detail").hasChildNodes()) showReplay(part("detail"), `/v1/jobs/${job.hash}/board.png`, nameOf(job));
  },
};

/**
 * @param {Result} result
 * @param {string | undefined} take a first move that wins, in words
 * @returns {[string, string]}
 */
function duel({ winners }, take) {
  if (winners[0] !== 1) {
    return ["The second player wins", "Whatever the first player does, the second can force a win."];
  }
  const how = take
    ? `A winning start is to take ${take}.`
    : "The first player has no move, and under misère that wins.";
  return ["The first player wins", how];
}

const means = "SK: the first player wins. CY: the second does. They are the players' initials in Baekjoon's problems.";

/**
 * @param {import("./api.js").Input} input
 * @returns {[string, Child][]}
 */
function rule({ moves, heaps, misere }) {
  const amount = moves ? "one of these numbers" : "any number";
  const source = heaps ? " from one heap" : "";
  const ending = misere ? "Misère: whoever cannot move wins." : "Whoever cannot move loses.";
  return [
    ["Moves", moves && whole(moves)],
    ["Rule", `Players take turns to remove ${amount} of stones${source}. ${ending}`],
  ];
}

/** @param {import("./api.js").Cycle} [cycle] */
const period = (cycle) => cycle && `period ${format.number(cycle.period)}, from heap ${format.number(cycle.start)}`;

/** @param {string} digits */
const long = (digits) => format.number(BigInt(digits));

/** @type {View} */
const stones = {
  outcome(result) {
    const take = result.winning_moves?.length ? format.counted(result.winning_moves[0], "stone") : undefined;
    return duel(result, take);
  },
  facts: ({ input, result }) => [
    ["Means", result && means],
    ...rule(input),
    ["Winning moves", wholeOrNone(result?.winning_moves)],
    ["Cycle", period(result?.cycle)],
  ],
  detail: (job) => fill("detail", strip(job.input, job.result?.cycle)),
};

/** @param {string[]} [values] there can be too many for a page */
const first = (values) => values && whole([format.list(values, 1000)]);

/**
 * Says what the nim sum means for the winner. Of the games with several heaps, only Nim can be misère.
 * @param {import("./api.js").Input} input
 */
function meaningOfSum({ heaps = [], misere }) {
  const usual = "The player to move loses just when it is 0.";
  if (!misere) return usual;
  if (heaps.some((heap) => Number(heap) > 1)) {
    return `${usual} That holds under misère too, while some heap has more than one stone.`;
  }
  return "No heap has more than one stone, so misère reverses the usual rule: " +
    "the player to move wins just when it is 0.";
}

/** @type {View} */
const heaps = {
  outcome(result) {
    const takes = result.winning_takes?.map(({ heap, take }) => `${long(take)} from the heap of ${long(heap)}`);
    return duel(result, takes?.[0]);
  },
  facts: ({ input, result }) => [
    ["Means", result && means],
    ["Heaps", first(input.heaps)],
    ...rule(input),
    ["Nim values", first(result?.nim_values)],
    ["Nim sum", result && `${result.nim_value}, their exclusive or. ${meaningOfSum(input)}`],
    [
      result?.winning_takes?.length === 100 ? "First 100 winning takes" : "Winning takes",
      wholeOrNone(result?.winning_takes?.map(({ heap, take }) => `${take} from ${heap}`)),
    ],
    ["Cycle", period(result?.nim_cycle)],
  ],
  detail({ input, result }) {
    if (input.any_move) fill("detail", h("p", { class: "empty" }, "In Nim, a heap's nim value is its size."));
    else fill("detail", nimStrip(input, result?.nim_cycle));
  },
};

/**
 * @param {string[]} listed the first heaps of a range that the second player wins
 * @param {string} count how many there are in all
 */
function secondPlayersHeaps(listed, count) {
  const unlisted = BigInt(count) - BigInt(listed.length);
  return wholeOrNone(unlisted > 0 ? [...listed, `and ${format.number(unlisted)} more`] : listed);
}

/** @type {View} */
const range = {
  outcome({ answer }, { input: { from = "0", to = "0" } }) {
    const others = BigInt(to) - BigInt(from) + 1n - BigInt(answer);
    return [
      `The second player wins ${long(answer)} of them`,
      `Each heap is a game of its own. The first player wins the other ${format.number(others)}.`,
    ];
  },
  facts: ({ input, result }) => [
    ...rule(input),
    ["Second player's heaps", result?.first_losses && secondPlayersHeaps(result.first_losses, result.answer)],
    ["Cycle", period(result?.cycle)],
  ],
  detail: stones.detail,
};

/**
 * @param {unknown} value
 * @returns {string}
 */
function spelt(value) {
  if (Array.isArray(value)) return format.list(value.slice(0, 100).map(spelt).concat(value.slice(100)), 100) || "none";
  if (!value || typeof value !== "object") return String(value);
  const fields = Object.entries(value).map(([name, each]) => `${name} ${spelt(each)}`);
  return `(${fields.join(", ")})`;
}

/** @type {View} */
const plain = {
  outcome: (result) => [result.winners?.length ? format.winners(result.winners) : `The answer is ${result.answer}`],
  facts: ({ input, result }) => Object.entries({ ...input, ...result })
    .filter(([name]) => name !== "answer" && name !== "winners")
    .map(([name, value]) => [name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " "), whole([spelt(value)])]),
};

/** @type {Record<string, View>} */
const views = { expansion, stones, heaps, range, custom };

/** @param {Job} job */
export const viewOf = (job) => views[job.game ?? ""] ?? plain;

/** @param {Job} job names its downloads */
export const nameOf = (job) => `${format.filename(format.game(job))}-${job.hash.slice(0, 8)}`;
