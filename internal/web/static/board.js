// The board of a job, with a slider and a play button over its rounds.
import { request } from "./api.js";
import { attempt, fill, find, part, pause } from "./dom.js";
import * as format from "./format.js";

const picture = find("picture", HTMLImageElement);
const slider = find("round", HTMLInputElement);
const play = find("play", HTMLButtonElement);

/** A long game is played in about this many frames. */
const frames = 80;

/** @param {string} hash */
export async function showBoard(hash) {
  const path = `/v1/jobs/${hash}/board.png`;
  part("board").hidden = false;
  try {
    const response = await request(path);
    await response.blob(); // into the cache, for the image to find
    slider.max = response.headers.get("Cairn-Rounds") ?? "0";
  } catch (error) {
    fill("no-picture", /** @type {Error} */ (error).message);
    return;
  }
  const last = Number(slider.max);
  let shown = -1;
  let drawing = false;

  // One request at a time: a drag skips the rounds that it passes meanwhile.
  async function draw() {
    fill("round-label", `Round ${format.number(slider.valueAsNumber)} of ${format.number(last)}`);
    if (drawing) return;
    for (drawing = true; shown !== slider.valueAsNumber; ) {
      shown = slider.valueAsNumber;
      picture.src = shown === last ? path : `${path}?round=${shown}`;
      picture.alt = `Who holds which cells after round ${shown}`;
      await attempt(() => picture.decode().catch(() => Promise.reject(new Error("That round could not be drawn."))));
    }
    drawing = false;
  }

  /** @type {object | null} the run of frames under way */
  let playing = null;
  function stop() {
    [playing, play.textContent] = [null, "Play"];
  }
  async function start() {
    const run = {};
    [playing, play.textContent] = [run, "Pause"];
    for (let round = slider.valueAsNumber % last; playing === run; round += Math.ceil(last / frames)) {
      slider.valueAsNumber = Math.min(round, last);
      await Promise.all([draw(), pause(Math.min(Math.max(4000 / last, 70), 500))]);
      if (round >= last && playing === run) stop();
    }
  }
  play.addEventListener("click", () => (playing ? stop() : start()));
  slider.addEventListener("input", () => {
    stop();
    draw();
  });

  slider.valueAsNumber = last;
  await draw();
  picture.classList.toggle("fine", picture.naturalWidth > 768);
  [part("no-picture").hidden, picture.hidden, part("player").hidden] = [true, false, last === 0];
}
