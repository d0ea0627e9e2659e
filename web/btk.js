// A BTK's JSON, and its animations playing as it is edited.
import { Latest, post, showWarnings, warningsOf } from './api.js';
import { byId, counted, create, filledFields } from './dom.js';
import { loopMode } from './loop.js';
import { offer } from './output.js';
import { play } from './player.js';
import { plot } from './plot.js';
import { testPattern, texturePainter } from './texture.js';

const TRACKS = /** @type {const} */ (['scale_u', 'scale_v', 'rotation_w', 'translation_u', 'translation_v']);
const FRAMES_PER_SECOND = 30;
const TYPING_DELAY_MS = 150;
const LOOP_MODES = ['plays once', 'plays once and rewinds', 'repeats', 'there and back', 'there and back for ever'];
/** @type {Record<string, string>} */
const SUFFIXES = { btk: '.btk', json: '.json', frames: '.frames.json', gltf: '.glb' };

/**
 * @typedef {Record<typeof TRACKS[number], number[]> & { material_name: string, material_texture_index: number, matrices: number[][] }} Sampled
 * @typedef {{ loop_mode: number, duration: number, animations: Sampled[] }} Frames
 */

const editor = byId('json', HTMLTextAreaElement);
const form = byId('btk-form', HTMLFormElement);
const format = byId('btk-format', HTMLSelectElement);
const work = new Latest();
let image = testPattern();
/** The file as it was opened until it is edited, and then the editor's text. @type {import('./api.js').Upload | undefined} */
let file;
/** What converting it from a glTF warned of. @type {import('./api.js').Warning[]} */
let earlierWarnings = [];

/**
 * @param {import('./api.js').Upload} opened
 * @param {string} json
 * @param {string} offeredFormat
 * @param {import('./api.js').Warning[]} warnings
 */
export function openBtk(opened, json, offeredFormat, warnings = []) {
  file = opened;
  editor.value = json;
  format.value = offeredFormat;
  earlierWarnings = warnings;
  byId('tiles', HTMLElement).replaceChildren();
  refresh();
}

export function closeBtk() {
  work.cancel();
  file = undefined;
}

function refresh(delay = 0) {
  if (!file) return;
  const files = [file];
  const { name } = file;
  offer();
  work.run(async (signal) => {
    const response = await post({ route: 'btk', files, options: [['format', 'frames']] }, signal).catch((error) => {
      editor.ariaInvalid = String(!signal.aborted);
      throw error;
    });
    show(await response.json());
    editor.ariaInvalid = 'false';
    Latest.clearRefusal();
    showWarnings([...earlierWarnings, ...warningsOf(response)]);
    const options = filledFields(form).filter(([option]) => option !== 'fps' || format.value === 'gltf');
    offer({ call: { route: 'btk', files, options }, input: name, name: name.split('/').pop() + SUFFIXES[format.value] });
  }, delay);
}

/** @param {Frames} frames */
function show({ loop_mode: mode, duration, animations }) {
  const tiles = animations.map(tile);
  byId('tiles', HTMLElement).replaceChildren(...tiles.map(({ element }) => element));
  const modeName = LOOP_MODES[mode] ?? `loop mode ${mode}`;
  byId('facts', HTMLElement).textContent = `${counted(animations.length, 'animation')}, ${counted(duration, 'frame')}, ${modeName}`;
  const draw = (/** @type {number} */ frame) => tiles.forEach((each) => each.draw(frame));
  play({ lastFrame: duration, fps: FRAMES_PER_SECOND, ...loopMode(mode, duration), draw });
}

/** @param {Sampled} animation */
function tile(animation) {
  const canvas = create('canvas', { role: 'img', ariaLabel: `${animation.material_name}, playing` });
  const paint = texturePainter(canvas, image);
  const varies = (/** @type {number[]} */ values) => values.some((value) => value !== values[0]);
  const plots = TRACKS.filter((track) => varies(animation[track])).map((track) => plot(track, animation[track]));
  const slot = create('span', { className: 'quiet' }, `slot ${animation.material_texture_index}`);
  const title = create('div', { className: 'title' }, create('h3', {}, animation.material_name), slot);
  const curves = plots.length ? plots.map(({ element }) => element) : [create('p', { className: 'quiet' }, 'No track moves.')];
  return {
    element: create('section', { className: 'card tile' }, title, canvas, create('div', { className: 'plots' }, ...curves)),
    draw(/** @type {number} */ frame) {
      paint(animation.matrices[frame]);
      plots.forEach(({ mark }) => mark(frame));
    },
  };
}

editor.oninput = () => {
  if (!file) return;
  // Whoever edits a BTK's JSON wants a BTK back.
  if (!file.name.endsWith('.json')) format.value = 'btk';
  file = { name: file.name.replace(/(\.json)?$/, '.json'), data: new Blob([editor.value]) };
  refresh(TYPING_DELAY_MS);
};
form.oninput = () => refresh(TYPING_DELAY_MS);
form.addEventListener('submit', (event) => event.preventDefault());

const picker = byId('image', HTMLInputElement);
picker.onchange = () => new Latest().run(async () => {
  image = picker.files?.[0] ? await createImageBitmap(picker.files[0]) : testPattern();
  refresh();
});
