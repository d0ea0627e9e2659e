// The picture: a model's clip or an animation's tiles, with the facts and the warnings that go with it.
import { asProblem, post } from '../api.js';
import { byId, counted, create, messageNodes, setText, showMessage, whenChanged } from '../dom.js';
import { asUpload } from '../files.js';
import { receive } from '../opening.js';
import { loopMode } from '../stage/loop.js';
import { showTiles } from '../stage/tiles.js';
import { play, restart } from '../stage/transport.js';
import { Viewer } from '../stage/viewer.js';
import { changeWork, state, update } from '../state.js';

/** @typedef {import('../state.js').Answer} Answer */

/** The frame rate of a J3D animation's preview: the rate at which games play them, or half of it. */
const J3D_FPS = 30;
const LOOP_MODES = ['plays once', 'plays once and rewinds', 'repeats', 'there and back', 'there and back for ever'];
const NO_WEBGL = 'This browser has no WebGL 2, so there is no picture. Downloading still works.';

const stage = byId('stage', HTMLElement);
const shownClip = byId('shown-clip', HTMLSelectElement);
const viewer = Viewer.on(byId('viewer', HTMLCanvasElement));

/** @param {import('../state.js').State} state @param {import('./view.js').View} [view] */
export function renderStage({ answer: latest, image, blocked }, view) {
  startAfresh(view?.work.id);
  draw(latest, image);
  if (!view) return;
  const { work, answer, problem, problemPlace } = view;
  setText(byId('file-name', HTMLElement), work.name);
  setText(byId('facts', HTMLElement), answer ? factsOf(answer) : '');
  listClips(JSON.stringify(work.choices?.clips.map(({ name }) => name) ?? []));
  shownClip.selectedIndex = work.shown;
  listWarnings(JSON.stringify(view.warnings.map(({ message }) => message)));
  byId('to-btk', HTMLElement).hidden = !view.warnings.some(({ code }) => code === 'animated_uv');
  byId('own-image', HTMLElement).hidden = !latest?.frames || latest.frames.type !== undefined;

  // The last picture stays while the next is on its way, but it is dimmed, and says so if no next one will come.
  stage.classList.toggle('outdated', !answer);
  const isStuck = !answer && latest && (problem || blocked);
  showMessage(byId('stage-problem', HTMLElement), problemPlace === 'stage' ? problem?.message : '');
  showMessage(byId('preview-note', HTMLElement), isStuck ? 'This picture is from before the last change.' : noteOn(answer));
}

const startAfresh = whenChanged((/** @type {string | undefined} */ _workId) => {
  viewer?.resetCamera();
  restart();
  byId('image', HTMLInputElement).value = '';
});

const draw = whenChanged((/** @type {Answer | undefined} */ answer, /** @type {ImageBitmap | undefined} */ image) => {
  const model = answer?.preview?.model;
  const frames = answer?.frames;
  viewer?.load(model);
  const drawTiles = showTiles(byId('tiles', HTMLElement), frames, image);
  if (model) {
    const { frameCount, fps, stride } = model;
    play({ lastFrame: frameCount - 1, fps, frameAt: (tick) => tick % frameCount, draw: (frame) => viewer?.draw(Math.floor(frame / stride)) });
  } else {
    play(frames && { lastFrame: frames.duration, fps: J3D_FPS, ...loopMode(frames.loop_mode, frames.duration), draw: drawTiles });
  }
});

/** @param {Answer} answer */
function factsOf({ preview, frames }) {
  if (frames) {
    const records = Object.values(frames).filter(Array.isArray).flat();
    const noun = frames.joints ? 'joint' : frames.shapes ? 'shape' : 'animation';
    const mode = LOOP_MODES[frames.loop_mode] ?? `loop mode ${frames.loop_mode}`;
    return `${counted(records.length, noun)}, ${counted(frames.duration, 'frame')}, ${mode}`;
  }
  const { vertices = 0, faces = 0, frames: frameCount = 0, simplificationError } = preview?.inspection ?? {};
  const facts = [counted(vertices, 'vertex', 'vertices'), counted(faces, 'face'), counted(frameCount, 'frame')];
  if (simplificationError !== undefined) facts.push(`simplified to within ${(100 * simplificationError).toFixed(2)}% of its height`);
  return facts.join(', ');
}

/** @param {Answer} [answer] */
function noteOn(answer) {
  const model = answer?.preview?.model;
  if (!model) return '';
  if (!viewer) return NO_WEBGL;
  if (model.colors.length === 0) return 'This file has no mesh to show.';
  return model.stride > 1 ? `This clip is large, so one frame in ${model.stride} is shown.` : '';
}

const listClips = whenChanged((/** @type {string} */ namesJson) => {
  /** @type {string[]} */
  const names = JSON.parse(namesJson);
  shownClip.replaceChildren(...(names.length > 0 ? names : ['rest pose']).map((name) => new Option(name)));
});

const listWarnings = whenChanged((/** @type {string} */ messagesJson) => {
  /** @type {string[]} */
  const messages = JSON.parse(messagesJson);
  byId('warnings', HTMLElement).replaceChildren(...messages.map((message) => create('li', {}, ...messageNodes(message))));
});

/** @param {() => Promise<void>} action */
const showingRefusal = (action) => () => action().catch((error) => update({ refused: { files: [], problem: asProblem(error) } }));

shownClip.onchange = () => changeWork((work) => ({ ...work, shown: shownClip.selectedIndex }));

byId('to-btk', HTMLElement).onclick = showingRefusal(async () => {
  const { work, token } = state;
  if (!work) return;
  const response = await post({ route: 'btk', files: work.files, options: [['format', 'json']] }, token, new AbortController().signal);
  const file = await asUpload(work.name.replace(/\.[^.]*$/, '.btk.json'), await response.blob());
  if (state.work?.id === work.id) receive([file]);
});

byId('image', HTMLInputElement).onchange = showingRefusal(async () => {
  const file = byId('image', HTMLInputElement).files?.[0];
  update({ image: file && await createImageBitmap(file) });
});
