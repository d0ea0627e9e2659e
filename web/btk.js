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
const LOOP_MODES = ['plays once', 'plays once and rewinds', 'repeats', 'there and back', 'there and back for ever'];
/** @type {Record<string, string>} */
const SUFFIXES = { btk: '.btk', json: '.json', frames: '.frames.json', gltf: '.glb' };

/**
 * @typedef {Record<typeof TRACKS[number], number[]> & { material_name: string, material_texture_index: number, matrices: number[][] }} Sampled
 * @typedef {{ loop_mode: number, duration: number, animations: Sampled[] }} Frames
 */

const [editor, form] = [byId('json', HTMLTextAreaElement), byId('btk-form', HTMLFormElement)];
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
  [file, editor.value, format.value, earlierWarnings] = [opened, json, offeredFormat, warnings];
  byId('tiles', HTMLElement).replaceChildren();
  refresh();
}

export function closeBtk() {
  work.cancel();
  file = undefined;
}

function refresh(delay = 0) {
  if (!file) return;
  const [files, { name }] = [[file], file];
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
  byId('facts', HTMLElement).textContent = `${counted(animations.length, 'animation')}, ${counted(duration, 'frame')}, ${LOOP_MODES[mode] ?? `loop mode ${mode}`}`;
  play({ lastFrame: duration, fps: FRAMES_PER_SECOND, ...loopMode(mode, duration), draw: (frame) => tiles.forEach(({ draw }) => draw(frame)) });
}

/** @param {Sampled} animation */
function tile(animation) {
  const canvas = create('canvas', { role: 'img', ariaLabel: `${animation.material_name}, playing` });
  const paint = texturePainter(canvas, image);
  const plots = TRACKS.filter((track) => animation[track].some((value, _, [first]) => value !== first)).map((track) => plot(track, animation[track]));
  const title = create('div', { className: 'title' }, create('h3', {}, animation.material_name), create('span', { className: 'quiet' }, `slot ${animation.material_texture_index}`));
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
  refresh(150);
};
form.oninput = () => refresh(150);
form.addEventListener('submit', (event) => event.preventDefault());

const picker = byId('image', HTMLInputElement);
picker.onchange = () => new Latest().run(async () => {
  image = picker.files?.[0] ? await createImageBitmap(picker.files[0]) : testPattern();
  refresh();
});
