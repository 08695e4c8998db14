// How a job's page shows each kind of game. A kind that is not listed gets the plain view.
import { fill, h, part } from "./dom.js";
import * as format from "./format.js";
import { showReplay } from "./replay.js";
import { strip } from "./strip.js";

/** @typedef {import("./api.js").Job & {hash: string, input: import("./api.js").Input}} Job */
/** @typedef {import("./api.js").Result} Result */
/** @typedef {import("./dom.js").Child} Child */

/**
 * @typedef {object} View
 * @property {(result: Result, job: Job) => [string, string?]} outcome a headline, and what it means
 * @property {(job: Job) => [string, Child][]} facts
 * @property {(job: Job) => void} [detail] fills #detail; it is called whenever the job is read
 */

/** @param {(number | string)[]} values all are shown, in a box that scrolls if they are many */
const whole = (values) => h("div", { class: "many" }, values.join(", "));

/** @type {View} */
const expansion = {
  outcome: (result) => [format.winners(result.winners), "The answer is the number of cells that each player holds at the end."],
  facts: ({ input, result }) => [
    ["Speeds", input.speeds?.join(", ")],
    ["Unclaimed", result?.unclaimed !== undefined && format.counted(result.unclaimed, "cell")],
  ],
  detail(job) {
    if (!part("detail").hasChildNodes()) showReplay(part("detail"), `/v1/jobs/${job.hash}/board.png`, nameOf(job));
  },
};

/** @type {View} */
const stones = {
  outcome({ winners, winning_moves: [take] = [] }) {
    if (winners[0] !== 1) return ["The second player wins", "Whatever the first player does, the second can force a win."];
    return ["The first player wins", take ? `A winning start is to take ${format.counted(take, "stone")}.` : "The first player has no move, and under misère that wins."];
  },
  facts: ({ input, result }) => [
    ["Means", result && "SK: the first player wins. CY: the second does."],
    ["Moves", whole(input.moves ?? [])],
    ["Rule", `Players take turns to remove one of these numbers of stones. ${input.misere ? "Misère: whoever cannot move wins." : "Whoever cannot move loses."}`],
    ["Winning moves", result?.winning_moves && (result.winning_moves.length > 0 ? whole(result.winning_moves) : "none")],
    ["Cycle", result?.cycle && `period ${format.number(result.cycle.period)}, from heap ${format.number(result.cycle.start)}`],
  ],
  detail: (job) => fill("detail", strip(job.input, job.result?.cycle)),
};

/**
 * @param {unknown} value
 * @returns {string}
 */
function spelt(value) {
  if (Array.isArray(value)) return format.list(value.slice(0, 100).map(spelt).concat(value.slice(100)), 100) || "none";
  return value && typeof value === "object" ? `(${Object.entries(value).map(([name, each]) => `${name} ${spelt(each)}`).join(", ")})` : String(value);
}

/** @type {View} */
const plain = {
  outcome: (result) => [result.winners?.length ? format.winners(result.winners) : `The answer is ${result.answer}`],
  facts: ({ input, result }) => Object.entries({ ...input, ...result }).filter(([name]) => name !== "answer" && name !== "winners")
    .map(([name, value]) => [name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " "), whole([spelt(value)])]),
};

/** @type {Record<string, View>} */
const views = { expansion, stones };

/** @param {Job} job */
export const viewOf = (job) => views[job.game ?? ""] ?? plain;

/** @param {Job} job names its downloads */
export const nameOf = (job) => `${format.filename(format.game(job))}-${job.hash.slice(0, 8)}`;
