// Builds the HTTP requests for the open files and the chosen options: one to preview them, and one to download the result.
import { animationsOf, hasEdits, shownPath, shownText } from './work.js';

/**
 * @typedef {import('./work.js').Work} Work
 * @typedef {import('./api.js').Call} Call
 * @typedef {import('./api.js').Description} Description
 * @typedef {import('./api.js').Upload} Upload
 * @typedef {{ call: Call, name: string }} Output A download's request, and the file name of its result.
 */

const DOWNLOAD_ROUTES = /** @type {const} */ ({ model: 'bake', animation: 'btk', archive: 'pack' });
/** @type {Record<string, string>} */
const ANIMATION_SUFFIXES = { json: '.json', frames: '.frames.json', gltf: '.glb' };
const ANIMATION_EXTENSIONS = /(\.(json|glb|gltf|btk|brk|bpk|btp|bva|bck))*$/i;

/** @param {Work} work */
export const routeOf = (work) => DOWNLOAD_ROUTES[work.kind];

/** The format that is chosen, or else the default. @param {Work} work @param {Description} description */
export function formatOf(work, description) {
  const choices = description[routeOf(work)].find(({ name }) => name === 'format')?.schema.enum;
  return work.options.format?.[0] ?? choices?.[0] ?? '';
}

/** The options that the chosen format takes. @param {Work} work @param {Description} description */
export function offeredParameters(work, description) {
  const format = formatOf(work, description);
  return description[routeOf(work)].filter((parameter) => parameter['x-formats']?.includes(format) ?? true);
}

/** The options to send. An option that the format does not take keeps its value, but is not sent. @param {Work} work @param {Description} description */
function chosenOptions(work, description) {
  const names = offeredParameters(work, description).map(({ name }) => name);
  return names.flatMap((name) => (work.options[name] ?? []).map((value) => /** @type {[string, string]} */ ([name, value])));
}

/** @param {string} field @param {Upload[]} files @returns {Upload[]} */
const inField = (field, files) => files.map((file) => ({ ...file, field }));

/** @param {string} name @param {string} text @returns {Upload} */
const textFile = (name, text) => ({ name, data: new Blob([text]) });

/**
 * The request for the preview. An archive without animations has none.
 * @param {Work} work @param {Description} description @returns {Call | undefined}
 */
export function previewCall(work, description) {
  const shown = /** @type {[string, string]} */ (['shown', String(work.shown)]);
  if (work.kind === 'model') {
    const files = [...work.files, ...inField('clips_from', work.attached)];
    return { route: 'preview', files, options: [...chosenOptions(work, description), shown] };
  }
  const path = shownPath(work);
  const text = shownText(work);
  if (path === undefined) return undefined;
  if (text === undefined) return { route: 'preview', files: work.files, options: [shown] };

  // The warnings of an unedited member are already known, so the archive need not be sent again.
  const checksAgainstArchive = path in work.edits && animationsOf(work)[work.shown]?.model;
  const model = checksAgainstArchive ? work.files : work.attached;
  const options = work.kind === 'animation' ? chosenOptions(work, description) : [];
  const forFrames = options.filter(([name]) => name !== 'format' && name !== 'fps');
  return { route: 'btk', files: [textFile(path, text), ...inField('model', model)], options: [['format', 'frames'], ...forFrames] };
}

/** A cache key for the preview, which is equal exactly when the server's answer would be. @param {Work} work @param {Description} description */
export function keyOf(work, description) {
  const call = previewCall(work, description);
  return JSON.stringify([work.id, call?.files.map(({ id, name }) => id ?? name), call?.options, shownText(work)]);
}

/** The name under which the editor's text is saved. It is never the name of the file that was opened. @param {Work} work */
export function savedTextName(work) {
  const path = shownPath(work) ?? '';
  return work.kind === 'animation' && hasEdits(work) ? path.replace(ANIMATION_EXTENSIONS, '-edited$&') : path;
}

/**
 * What the Download button gives, or why it gives nothing.
 * @param {Work} work @param {Description} description @param {import('./state.js').Answer} answer
 * @returns {Output | string}
 */
export function outputOf(work, description, answer) {
  const options = chosenOptions(work, description);
  if (work.kind === 'model') {
    if (work.options.clip?.length === 0) return 'Tick at least one clip.';
    const files = [...work.files, ...inField('clips_from', work.attached)];
    return { call: { route: 'bake', files, options }, name: answer.preview?.model?.outputName ?? '' };
  }
  if (work.kind === 'archive') {
    if (!hasEdits(work)) return 'Edit an animation to get a new archive.';
    // A name with a slash is a path, also for a member of the root folder.
    const asPath = (/** @type {string} */ path) => (path.includes('/') ? path : `./${path}`);
    const edits = Object.entries(work.edits).map(([path, text]) => textFile(asPath(path), text));
    return { call: { route: 'pack', files: [...work.files, ...edits], options }, name: work.name };
  }
  return animationOutput(work, formatOf(work, description), options, answer.frames?.type ?? 'btk');
}

/** @param {Work} work @param {string} format @param {import('./api.js').Options} options @param {string} type @returns {Output} */
function animationOutput(work, format, options, type) {
  const edited = { ...textFile(shownPath(work) ?? '', shownText(work) ?? ''), onDisk: savedTextName(work) };
  const files = hasEdits(work) ? [edited] : work.files;
  const binaryName = work.name.replace(ANIMATION_EXTENSIONS, `.${type}`);
  const others = options.filter(([name]) => name !== 'format');
  return {
    call: { route: 'btk', files: [...files, ...inField('model', work.attached)], options: [['format', format], ...others] },
    name: binaryName + (ANIMATION_SUFFIXES[format] ?? ''),
  };
}
