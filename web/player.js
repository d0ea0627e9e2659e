// The play button and the scrubber, for models and BTKs alike.
import { byId } from './dom.js';

/**
 * @typedef {object} Playable
 * @property {number} lastFrame
 * @property {number} fps
 * @property {(tick: number) => number} frameAt The frame after so many ticks of playing.
 * @property {number} [length] The ticks after which it rests, if it does.
 * @property {(frame: number) => void} draw
 */

const [button, scrub] = [byId('play', HTMLButtonElement), byId('scrub', HTMLInputElement)];
/** @type {Playable | undefined} */
let playable;
let [tick, lastTime, shown, playing] = [0, 0, -1, false];

/** @param {boolean} value */
function setPlaying(value) {
  playing = value;
  button.textContent = playing ? 'Pause' : 'Play';
}

/** @param {number} frame */
function show(frame) {
  if (!playable || frame === shown) return;
  playable.draw((shown = frame));
  scrub.value = String(frame);
  byId('frame', HTMLElement).textContent = `${frame} / ${playable.lastFrame}`;
}

/** @param {number} time */
function advance(time) {
  if (playable && playing) {
    tick += (Math.min(time - lastTime, 250) / 1000) * playable.fps;
    // An animation that plays once starts again after a second, so that an edit can be seen.
    if (tick > (playable.length ?? Infinity) + playable.fps) tick = 0;
    show(playable.frameAt(Math.floor(tick)));
  }
  lastTime = time;
  requestAnimationFrame(advance);
}

/** Carries on at the same tick, so that an edit does not make the picture jump. @param {Playable} [next] */
export function play(next) {
  [playable, shown] = [next, -1];
  if (!next) return;
  const frame = playing ? next.frameAt(Math.floor(tick)) : Math.min(next.lastFrame, scrub.valueAsNumber);
  scrub.max = String(next.lastFrame);
  show(frame);
}

button.onclick = () => setPlaying(!playing);
scrub.oninput = () => {
  setPlaying(false);
  show((tick = scrub.valueAsNumber));
};
setPlaying(!matchMedia('(prefers-reduced-motion: reduce)').matches);
requestAnimationFrame(advance);
