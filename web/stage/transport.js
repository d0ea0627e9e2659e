// The play button and the scrubber, for models and animations alike.
import { byId } from '../dom.js';

/**
 * @typedef {object} Playable
 * @property {number} lastFrame
 * @property {number} fps
 * @property {(tick: number) => number} frameAt The frame after so many ticks of playing.
 * @property {number} [length] The number of ticks after which the animation stops, if it does.
 * @property {(frame: number) => void} draw
 */

/** The longest step of the clock. After a longer pause, as in a hidden tab, playing goes on from where it was. */
const LONGEST_STEP_MS = 250;
const NO_FRAME = -1;

const button = byId('play', HTMLButtonElement);
const scrub = byId('scrub', HTMLInputElement);
/** @type {Playable | undefined} */
let playable;
let tick = 0;
let lastTime = 0;
let shown = NO_FRAME;
let playing = false;

/** @param {boolean} value */
function setPlaying(value) {
  playing = value;
  button.textContent = playing ? 'Pause' : 'Play';
}

/** @param {number} frame */
function show(frame) {
  if (!playable || frame === shown) return;
  shown = frame;
  playable.draw(frame);
  scrub.value = String(frame);
  byId('frame', HTMLElement).textContent = `${frame} / ${playable.lastFrame}`;
}

/** @param {number} time */
function advance(time) {
  if (playable && playing) {
    const seconds = Math.min(time - lastTime, LONGEST_STEP_MS) / 1000;
    tick += seconds * playable.fps;
    // An animation that plays once starts again after a second, so that an edit can be seen.
    if (tick > (playable.length ?? Infinity) + playable.fps) tick = 0;
    show(playable.frameAt(Math.floor(tick)));
  }
  lastTime = time;
  requestAnimationFrame(advance);
}

/** Plays another animation from the current tick, so that an edit does not make the picture jump. @param {Playable} [next] */
export function play(next) {
  playable = next;
  shown = NO_FRAME;
  if (!next) return byId('frame', HTMLElement).replaceChildren();
  const frame = playing ? next.frameAt(Math.floor(tick)) : Math.min(next.lastFrame, scrub.valueAsNumber);
  scrub.max = String(next.lastFrame);
  show(frame);
}

/** Goes to the first frame, and plays unless the user prefers less motion. */
export function restart() {
  tick = 0;
  scrub.value = '0';
  setPlaying(!matchMedia('(prefers-reduced-motion: reduce)').matches);
}

button.onclick = () => setPlaying(!playing);
scrub.oninput = () => {
  setPlaying(false);
  tick = scrub.valueAsNumber;
  show(tick);
};
requestAnimationFrame(advance);
