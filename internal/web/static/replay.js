// This module shows a board's picture, with controls to go through its rounds.
// The picture, its label, its bars and its download link change together.
import { withQuery } from "./address.js";
import { request } from "./api.js";
import { button, h, pause } from "./dom.js";
import * as format from "./format.js";
import { attempt } from "./notices.js";
import { bars } from "./widgets.js";

/** A long game is played in about this many frames. */
const frames = 80;

/**
 * Fetches the picture of a round, ready to show.
 * @param {string} address
 */
async function fetchFrame(address) {
  const response = await request(address, { signal: AbortSignal.timeout(90_000) });
  const picture = h("img", { id: "picture", class: "board", src: URL.createObjectURL(await response.blob()) });
  await picture.decode().catch(() => Promise.reject(new Error("The picture is damaged.")));
  picture.classList.toggle("fine", picture.naturalWidth > 768);
  const numbers = (/** @type {string} */ name) => response.headers.get(name)?.split(" ").map(Number) ?? [];
  return {
    address,
    picture,
    rounds: numbers("Cairn-Rounds")[0] ?? 0,
    sampling: numbers("Cairn-Sampling")[0] ?? 1,
    territories: numbers("Cairn-Territories"),
  };
}

/**
 * Shows a board as its game ends, and lets the user go through the rounds.
 * @param {HTMLElement} target
 * @param {string} path of a board.png
 * @param {string} name for its downloads
 */
export async function showReplay(target, path, name) {
  target.replaceChildren(h("p", { class: "empty" }, "Drawing…"));
  try {
    replay(target, await fetchFrame(path), name);
  } catch (error) {
    const retry = button("Try again", () => showReplay(target, path, name));
    target.replaceChildren(h("p", { class: "empty" }, /** @type {Error} */ (error).message, " ", retry));
  }
}

/**
 * @param {HTMLElement} target
 * @param {Awaited<ReturnType<typeof fetchFrame>>} final
 * @param {string} name
 */
function replay(target, final, name) {
  const last = final.rounds;
  const stride = Math.ceil(last / frames);
  const slider = h("input", {
    id: "round", type: "range", min: "0", max: String(last), value: String(last), "aria-label": "Round",
  });
  const play = button("Play", () => (playing ? stop() : start()), { id: "play" });
  const label = h("output", { id: "round-label" });
  const awaited = h("span", { class: "muted" });
  const download = h("a", { id: "save-picture", class: "button" }, "Download this picture");
  const mat = h("div", { class: "mat" });
  const chart = h("div", { id: "held", class: "below" });
  let frame = final;
  let shown = last;
  let drawing = Promise.resolve();
  /** @type {object | null} the run of frames under way */
  let playing = null;

  function show() {
    frame.picture.alt = `Who holds which cells after round ${shown}`;
    mat.replaceChildren(frame.picture);
    label.value = `Round ${format.number(shown)} of ${format.number(last)}`;
    download.href = frame.address;
    download.download = `${format.filename(name)}-round-${shown}.png`;
    const rows = frame.territories.map((value, i) => ({ label: `Player ${i + 1}`, colour: `p${i + 1}`, value }));
    const title = shown === last ? "Cells held at the end" : `Cells held after round ${format.number(shown)}`;
    chart.replaceChildren(h("h2", {}, title), bars(rows, Math.max(...final.territories)));
  }

  // Only one request runs at a time, so dragging the slider skips the rounds that it passes meanwhile.
  async function catchUp() {
    const round = slider.valueAsNumber;
    if (round === shown) return;
    awaited.textContent = `Drawing round ${format.number(round)}…`;
    const drawn = await attempt("Drawing a round", async () => {
      const next = round === last ? final : await fetchFrame(withQuery(final.address, { round }));
      if (frame !== final) URL.revokeObjectURL(frame.picture.src);
      frame = next;
      shown = round;
      show();
    });
    awaited.textContent = "";
    if (drawn) return;
    stop();
    slider.valueAsNumber = shown;
  }

  /** @param {number} round */
  function goTo(round) {
    slider.valueAsNumber = round; // The slider clamps the round to its range.
    drawing = drawing.then(catchUp);
    return drawing;
  }
  function stop() {
    playing = null;
    play.textContent = "Play";
  }
  async function start() {
    const run = {};
    playing = run;
    play.textContent = "Pause";
    for (let round = slider.valueAsNumber % last; playing === run; round += stride) {
      await Promise.all([goTo(round), pause(Math.min(Math.max(4000 / last, 70), 500))]);
      if (round >= last && playing === run) stop();
    }
  }
  /** @param {number} rounds */
  const step = (rounds) => () => {
    stop();
    goTo(slider.valueAsNumber + rounds);
  };
  slider.addEventListener("input", step(0));

  show();
  target.replaceChildren(h("div", {}, mat,
    last > 0 && h("div", { class: "row player" }, play,
      button("−1", step(-1), { id: "round-back", "aria-label": "One round back", "data-repeats": "" }),
      slider,
      button("+1", step(1), { id: "round-on", "aria-label": "One round on", "data-repeats": "" })),
    h("div", { class: "row caption" }, label, awaited, download),
    final.territories.length > 0 && chart,
    h("p", { class: "muted legend" }, h("i", { class: "wall" }), "wall ", h("i", { class: "open" }), "unclaimed"),
    (stride > 1 || final.sampling > 1) && h("p", { class: "muted legend" },
      stride > 1 && `Play goes ${format.number(stride)} rounds at a time; −1 and +1 go by one. `,
      final.sampling > 1 && `This picture is sampled: it shows one in ${final.sampling} rows and columns, ` +
        "so thin walls may be missing. The counts are exact.")));
}
