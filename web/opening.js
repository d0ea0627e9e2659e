// Decides whether new files replace the open ones or are added to them. Files that are refused change nothing.
import { Problem, post } from './api.js';
import { keyOf } from './calls.js';
import { readText } from './files.js';
import { changeWork, replaceWork, state, update } from './state.js';
import { hasUnsavedChanges, newWork, withOriginal, withoutTicks } from './work.js';

/**
 * @typedef {import('./api.js').Upload} Upload
 * @typedef {import('./work.js').Work} Work
 */

const SIDE_FILE = /\.(bin|png|jpe?g|webp|ktx2)$/i;
const GLTF = /\.(glb|gltf|vrm|vrma)$/i;
const J3D_MODEL = /\.(bmd|bdl|bmt)$/i;
const JSON_FILE = /\.json$/i;
/** The codes of the problems in JSON that can be mended in the editor. */
const MISTAKES = ['broken_file', 'does_not_fit', 'unsupported_kind'];

/** @param {Upload[]} files @param {RegExp} pattern */
const areAll = (files, pattern) => files.every(({ name }) => pattern.test(name));

/** Adds files to a list, replacing any file of the same name. @param {Upload[]} files @param {Upload[]} added */
const merged = (files, added) => [...files.filter(({ name }) => added.every((file) => file.name !== name)), ...added];

/** @param {Upload[]} files As they were dropped or picked. */
export function receive(files) {
  if (files.length === 0) return;
  const { work } = state;
  // A .gltf and its side files may come one by one, in any order.
  const waiting = state.opening ?? state.refused?.files ?? [];
  const hasGltf = (/** @type {Upload[]} */ some) => some.some(({ name }) => GLTF.test(name));
  const completesWaiting = areAll(files, SIDE_FILE) ? hasGltf(waiting) : files.some(({ name }) => /\.gltf$/i.test(name)) && areAll(waiting, SIDE_FILE);

  if (completesWaiting) update({ opening: merged(waiting, files), refused: undefined });
  else if (work?.kind === 'model' && areAll(files, SIDE_FILE) && takesSideFiles(work)) addSideFiles(files);
  else if (work?.kind === 'animation' && files.length === 1 && areAll(files, J3D_MODEL)) changeWork((open) => ({ ...open, attached: files }));
  else update({ opening: files, refused: undefined });
}

/** @param {Work} work */
function takesSideFiles(work) {
  const lacksTexture = state.answer?.warnings.some(({ code }) => code === 'texture_unusable');
  return lacksTexture || work.files.length > 1 || [...work.files, ...work.attached].some(({ name }) => /\.gltf$/i.test(name));
}

/** Adds side files to the clip files if one of those has just been refused, and otherwise to the model. @param {Upload[]} files */
function addSideFiles(files) {
  const refusedFile = state.refusal?.problem.file;
  changeWork((work) => {
    const isForClips = work.attached.some(({ name }) => name === refusedFile);
    return isForClips ? { ...work, attached: merged(work.attached, files) } : { ...work, files: merged(work.files, files) };
  });
}

/** @param {Upload[]} files */
export function addClipFiles(files) {
  if (files.length === 0) return;
  update({ opening: undefined });
  changeWork((work) => ({ ...work, attached: merged(work.attached, files), isSaved: false }));
}

/** @param {Upload} file */
export function removeAttached(file) {
  changeWork((work) => {
    const rest = { ...work, attached: work.attached.filter((other) => other !== file) };
    return work.kind === 'model' ? withoutTicks(rest) : rest;
  });
}

/** Whether the open files may be closed. It asks the user if closing would lose changes. */
export function mayClose() {
  const { work } = state;
  return !work || !hasUnsavedChanges(work) || confirm(`Your changes to ${work.name} have not been downloaded. Close it anyway?`);
}

/** @param {Work} work @param {import('./state.js').Answer} [answer] */
function replaceIfAllowed(work, answer) {
  if (mayClose()) replaceWork(work, answer);
  else update({ opening: undefined });
}

/**
 * Asks the server what kind the files are, and opens them as that kind.
 * @param {Upload[]} files @param {import('./api.js').Description} description @param {AbortSignal} signal
 */
export async function open(files, description, signal) {
  /** @type {import('./api.js').Preview} */
  let preview;
  try {
    preview = await (await post({ route: 'preview', files, options: [] }, state.token, signal)).json();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return openRefused(files, error, signal);
  }
  signal.throwIfAborted();
  const { inspection, json, model } = preview;
  if (model && inspection.vertices === 0 && state.work?.kind === 'model') return addClipFiles(files);
  if (model) {
    const work = { ...newWork('model', inspection.name, files), choices: model.choices };
    return replaceIfAllowed(work, { key: keyOf(work, description), preview, warnings: inspection.warnings ?? [] });
  }
  if (inspection.kind === 'j3d_model') {
    const detail = `${inspection.name} is a J3D model. Open an animation, and then drop the model to check the two together.`;
    throw new Problem({ code: 'page', detail });
  }
  const work = { ...newWork(inspection.members ? 'archive' : 'animation', inspection.name, files), members: inspection.members };
  replaceIfAllowed(json === undefined ? work : withOriginal(work, json));
}

/** @param {Upload[]} files @param {Problem} problem @param {AbortSignal} signal */
async function openRefused(files, problem, signal) {
  const areClips = problem.code === 'nothing_to_bake' || (problem.code === 'wrong_files' && areAll(files, GLTF));
  if (areClips && state.work?.kind === 'model') return addClipFiles(files);
  if (files.length > 1 || !areAll(files, JSON_FILE) || !MISTAKES.includes(problem.code)) throw problem;

  // JSON with a mistake in it belongs in the editor, which shows the mistake.
  const text = await readText(files[0].data);
  signal.throwIfAborted();
  if (!/duration|material_name|animations/i.test(text)) throw problem;
  replaceIfAllowed(withOriginal(newWork('animation', files[0].name.split('/').at(-1) ?? '', files), text));
}
