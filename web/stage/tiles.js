// An animation as tiles: one for each texture, colour, shape or joint, with a plot of each track that moves.
import { create } from '../dom.js';
import { plot } from './plot.js';
import { testPattern, texturePainter } from './texture.js';

/**
 * @typedef {import('../api.js').Sampled} Sampled
 * @typedef {{ element: HTMLElement, draw: (frame: number) => void }} Picture
 */

/** How a record of each list is named, after its material if it has one. @type {Record<string, (record: Sampled) => string>} */
const LABELS = {
  animations: (record) => `slot ${record.material_texture_index}`,
  register_colors: (record) => `register ${record.color_index}`,
  constant_colors: (record) => `constant ${record.color_index}`,
  material_colors: () => 'material colour',
  texture_swaps: (record) => `texture slot ${record.texture_slot}`,
  shapes: (record) => `shape ${record.index}`,
  joints: (record) => `joint ${record.index}`,
};
const STEPPED_TRACKS = ['texture_index', 'visible'];
/** The most colours in a strip. */
const STRIP_COLORS = 256;

const pattern = testPattern();

/**
 * Returns the function that shows a frame.
 * @param {HTMLElement} container @param {import('../api.js').Frames} [frames] @param {ImageBitmap} [image]
 */
export function showTiles(container, frames, image = pattern) {
  const tiles = Object.entries(LABELS).flatMap(([list, label]) => {
    /** @type {Sampled[]} */
    const records = frames?.[list] ?? [];
    // Most joints of a character stand still, and would hide those that move.
    const shown = list === 'joints' ? records.filter((record) => tracksOf(record).some(([, values]) => varies(values))) : records;
    return shown.map((record) => tile(record, label(record), image));
  });
  const nothing = frames && tiles.length === 0 ? [create('p', { className: 'quiet' }, 'Nothing moves.')] : [];
  container.replaceChildren(...tiles.map(({ element }) => element), ...nothing);
  return (/** @type {number} */ frame) => {
    // Every plot's cursor follows this one property.
    container.style.setProperty('--progress', String(frame / Math.max(1, frames?.duration ?? 1)));
    for (const { draw } of tiles) draw(frame);
  };
}

/** @param {Sampled} record @returns {[string, number[]][]} */
const tracksOf = (record) => Object.entries(record).filter(([key, value]) => Array.isArray(value) && key !== 'matrices');

/** @param {number[]} values */
const varies = (values) => values.some((value) => value !== values[0]);

/** @param {Sampled} record @param {string} label @param {ImageBitmap} image @returns {Picture} */
function tile(record, label, image) {
  const name = record.material_name;
  const heading = create('h3', {}, name ?? label);
  const title = create('div', { className: 'title' }, heading, create('span', { className: 'quiet' }, name === undefined ? '' : label));
  const picture = record.matrices ? texturePicture(record, image) : record.red ? colorPicture(record) : undefined;
  const tracks = tracksOf(record);
  const plots = tracks.filter(([, values]) => varies(values)).map(([track, values]) => plot(track, values, STEPPED_TRACKS.includes(track)));
  const stillText = record.matrices ? 'No track moves.' : tracks.map(([track, values]) => `${track} stays ${values[0]}`).join(', ');
  const curves = create('div', { className: 'plots' }, ...plots.length > 0 ? plots : [create('p', { className: 'quiet' }, stillText)]);
  const element = create('section', { className: picture ? 'card tile pictured' : 'card tile' }, title, picture?.element ?? '', curves);
  return { element, draw: picture?.draw ?? (() => {}) };
}

/** @param {Sampled} record @param {ImageBitmap} image @returns {Picture} */
function texturePicture(record, image) {
  const element = create('canvas', { role: 'img', ariaLabel: `${record.material_name}, playing` });
  const paint = texturePainter(element, image);
  return { element, draw: (frame) => paint(record.matrices[frame]) };
}

/** The colour at the frame, with and without its alpha, over a strip of all the frames. @param {Sampled} record @returns {Picture} */
function colorPicture({ red, green, blue, alpha }) {
  const opaque = (/** @type {number} */ frame) => `rgb(${red[frame]} ${green[frame]} ${blue[frame]})`;
  const swatch = create('div', { className: 'swatch' });
  const strip = create('div', { className: 'strip cursor' });
  const numbers = create('span', { className: 'quiet' });
  const stride = Math.ceil(red.length / STRIP_COLORS);
  const sampled = Array.from({ length: Math.ceil(red.length / stride) }, (_, index) => opaque(index * stride));
  strip.style.backgroundImage = `linear-gradient(to right, ${[...sampled, opaque(red.length - 1)].join(', ')})`;
  return {
    element: create('div', { className: 'color' }, swatch, strip, numbers),
    draw(frame) {
      swatch.style.setProperty('--opaque', opaque(frame));
      swatch.style.setProperty('--alpha', String(alpha[frame] / 255));
      numbers.textContent = [red, green, blue, alpha].map((track) => track[frame]).join(', ');
    },
  };
}
