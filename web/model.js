// A model's options, and a preview of the clip that is shown.
import { Latest, post, showWarnings } from './api.js';
import { byId, counted, create, filledFields } from './dom.js';
import { offer } from './output.js';
import { play } from './player.js';
import { Viewer } from './viewer.js';

/**
 * @typedef {import('./api.js').Options} Options
 * @typedef {{ index: number, name: string, pattern: string, under: number | null, vertices: number }} NodeInfo
 * @typedef {{ name: string, pattern: string, durationSeconds: number, frames: number, loops: boolean }} ClipInfo
 * @typedef {{ name: string, scenes: string[], scene: number | null, nodes: NodeInfo[], clips: ClipInfo[], vertices: number,
 *   faces: number, frames: number, expectedBytes: number, warnings: import('./api.js').Warning[] }} ModelInfo
 */

const DEFAULT_FPS = 20;
const TYPING_DELAY_MS = 120;
/** The most vertices in all frames of a preview. A larger clip is previewed at a lower frame rate. */
const PREVIEW_VERTICES = 4e6;
/** The options that change what the frames look like. */
const VISIBLE = 'target scale scene exclude densest trim axes root_motion apply_mesh_transform face_colors color_space'.split(' ');

const form = byId('bake-form', HTMLFormElement);
const shownClip = byId('shown-clip', HTMLSelectElement);
const scene = byId('scene', HTMLSelectElement);
const work = new Latest();
/** @type {Viewer | undefined} */
let viewer;
/** @type {{ files: import('./api.js').Upload[], clips: ClipRow[], nodes: NodeRow[], previewed?: string } | undefined} */
let model;
/**
 * @typedef {ClipInfo & { wanted: HTMLInputElement, looped: HTMLInputElement }} ClipRow
 * @typedef {NodeInfo & { wanted: HTMLInputElement }} NodeRow
 */

const checkbox = (/** @type {boolean} */ checked) => create('input', { type: 'checkbox', checked });
const labelled = (/** @type {HTMLInputElement} */ box, /** @type {string} */ text) => create('label', { className: 'tick' }, box, text);
const note = (/** @type {string} */ text) => create('span', { className: 'quiet' }, text);

/** @param {import('./api.js').Upload[]} files @param {ModelInfo} info */
export function openModel(files, info) {
  const clips = info.clips.map((clip) => ({ ...clip, wanted: checkbox(true), looped: checkbox(false) }));
  model = { files, clips, nodes: listNodes(info) };
  byId('clips', HTMLElement).replaceChildren(...clips.map(({ name, durationSeconds, wanted, looped }) => {
    looped.ariaLabel = `loop ${name}`;
    return create('div', {}, labelled(wanted, name), note(`${durationSeconds.toFixed(2)} s`), labelled(looped, 'loop'));
  }));
  shownClip.replaceChildren(...(clips.length ? clips : [{ name: 'rest pose' }]).map(({ name }) => new Option(name)));
  scene.replaceChildren(...info.scenes.map((name, index) => {
    // The default scene needs no option.
    const isDefault = index === info.scene;
    return new Option(name, isDefault ? '' : String(index), false, isDefault);
  }));
  refresh();
}

export function closeModel() {
  work.cancel();
  model = undefined;
}

/** @param {ModelInfo} info */
function listNodes(info) {
  const nodes = info.nodes.map((node) => ({ ...node, wanted: checkbox(true) }));
  const rows = nodes.map(({ name, vertices, wanted }) => create('div', {}, labelled(wanted, name), note(counted(vertices, 'vertex', 'vertices'))));
  byId('nodes', HTMLElement).replaceChildren(...rows);
  return nodes;
}

/** @param {NonNullable<typeof model>} model @returns {Options} */
function chosenOptions({ clips, nodes }) {
  const byIndex = new Map(nodes.map((node) => [node.index, node]));
  /** @type {(node: NodeRow) => boolean} */
  const isUnderExcluded = (node) => {
    const above = byIndex.get(node.under ?? -1);
    return above !== undefined && (!above.wanted.checked || isUnderExcluded(above));
  };
  for (const node of nodes) node.wanted.disabled = isUnderExcluded(node);
  const wanted = clips.filter((clip) => clip.wanted.checked);
  if (clips.length && !wanted.length) throw new Error('Tick at least one clip.');
  /** @type {(name: string, items: { pattern: string }[]) => Options} */
  const each = (name, items) => items.map(({ pattern }) => [name, pattern]);
  return [
    ...filledFields(form),
    ...each('clip', wanted.length < clips.length ? wanted : []),
    ...each('loop', wanted.filter((clip) => clip.looped.checked)),
    ...each('exclude', nodes.filter((node) => !node.wanted.checked)),
  ];
}

function refresh({ delay = 0, sceneChanged = false } = {}) {
  const open = model;
  if (!open) return;
  offer();
  if (sceneChanged) open.nodes = [];
  work.run(async (signal) => {
    const { files } = open;
    const options = chosenOptions(open);
    /** @type {ModelInfo} */
    const info = await (await post({ route: 'inspect', files, options }, signal)).json();
    if (open.nodes.length === 0) open.nodes = listNodes(info);
    Latest.clearRefusal();
    showWarnings(info.warnings);
    const counts = [counted(info.vertices, 'vertex', 'vertices'), counted(info.faces, 'face'), counted(info.frames, 'frame')];
    byId('facts', HTMLElement).textContent = counts.join(', ');
    const input = (files.find(({ name }) => name.split('/').pop() === info.name) ?? files[0]).name;
    const extension = options.some(([name]) => name === 'format' || name === 'split') ? 'zip' : 'json';
    const name = `${info.name.replace(/\.[^.]*$/, '')}_baked.${extension}`;
    offer({ call: { route: 'bake', files, options }, input, name, expectedBytes: info.expectedBytes });
    await preview(open, options, info.vertices, signal);
  }, delay);
}

/**
 * Bakes only the clip that is shown, and only what can be seen of it.
 * @param {NonNullable<typeof model>} open @param {Options} chosen @param {number} vertices @param {AbortSignal} signal
 */
async function preview(open, chosen, vertices, signal) {
  const clip = open.clips.at(shownClip.selectedIndex);
  const asked = Number(new Map(chosen).get('fps') ?? DEFAULT_FPS);
  const highestFps = PREVIEW_VERTICES / (vertices * (clip?.durationSeconds ?? 0));
  const fps = Math.min(asked, Number(highestFps.toPrecision(2)));
  /** @type {Options} */
  const options = [['fps', String(fps)], ['legacy', 'false'], ['skin', 'false'], ...chosen.filter(([name]) => VISIBLE.includes(name))];
  if (clip) options.push(['clip', clip.pattern], ['loop', clip.looped.checked ? clip.pattern : '']);
  if (open.previewed === JSON.stringify(options)) return;

  /** @type {import('./viewer.js').Baked} */
  const baked = await (await post({ route: 'bake', files: open.files, options }, signal)).json();
  viewer ??= new Viewer(byId('viewer', HTMLCanvasElement));
  const view = viewer;
  open.previewed = JSON.stringify(options);
  view.load(baked);
  play({ lastFrame: baked.frames.length - 1, fps, frameAt: (ticks) => ticks % baked.frames.length, draw: (frame) => view.draw(frame) });
  const slower = fps < asked ? `This clip is large, so the preview runs at ${fps} fps.` : '';
  byId('preview-note', HTMLElement).textContent = vertices ? slower : 'This file has no mesh to show.';
}

form.addEventListener('input', (event) => refresh({ delay: TYPING_DELAY_MS, sceneChanged: event.target === scene }));
form.addEventListener('submit', (event) => event.preventDefault());
shownClip.onchange = () => refresh();
byId('toggle-clips', HTMLElement).onclick = () => {
  const all = model?.clips.every((clip) => clip.wanted.checked);
  model?.clips.forEach((clip, k) => { clip.wanted.checked = !all || k === shownClip.selectedIndex; });
  refresh();
};
