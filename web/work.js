// The `Work` record: the open files, the user's options and edits, and what the server said of the files.

/**
 * @typedef {import('./api.js').Upload} Upload
 * @typedef {Record<string, string[]>} Values The values of each option that is set.
 *
 * @typedef {object} Work
 * @property {string} id
 * @property {'model' | 'animation' | 'archive'} kind
 * @property {string} name
 * @property {Upload[]} files The files as they were opened.
 * @property {Upload[]} attached A model's clip files, or the J3D model that an animation is checked against.
 * @property {Values} options The chosen options, including the ticked clips and nodes.
 * @property {number} shown The index of the model's clip, or of the archive's animation, that is shown.
 * @property {import('./api.js').ModelInfo} [choices] All the clips, nodes and scenes of a model.
 * @property {import('./api.js').Member[]} [members] The members of an archive.
 * @property {Record<string, string>} originals The JSON of each animation that has been shown, by its path.
 * @property {Record<string, string>} edits The edited JSON of each animation that differs from its original, by its path.
 * @property {boolean} isSaved Whether nothing has been changed since the files were opened or the result was downloaded.
 */

/** @param {Work['kind']} kind @param {string} name @param {Upload[]} files @returns {Work} */
export function newWork(kind, name, files) {
  return { id: newId(), kind, name, files, attached: [], options: {}, shown: 0, originals: {}, edits: {}, isSaved: true };
}

/** Makes a random id. `crypto.randomUUID` is missing over plain HTTP. */
export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join('-');

/** @param {Work} work */
export const animationsOf = (work) => work.members?.filter((member) => member.jsonPath) ?? [];

/** The path of the JSON that is in the editor. A model has none, nor has an archive without animations. @param {Work} work */
export function shownPath(work) {
  if (work.kind === 'animation') return work.name.replace(/(\.json)?$/i, '.json');
  return animationsOf(work)[work.shown]?.jsonPath;
}

/** The JSON that is in the editor, or `undefined` until it has been loaded. @param {Work} work */
export function shownText(work) {
  const path = shownPath(work);
  return path === undefined ? undefined : work.edits[path] ?? work.originals[path];
}

/** Records the shown animation's original JSON, with the line feeds that a text area would give it. @param {Work} work @param {string} text @returns {Work} */
export function withOriginal(work, text) {
  return { ...work, originals: { ...work.originals, [shownPath(work) ?? '']: text.replace(/\r\n?/g, '\n') } };
}

/** @param {Work} work @param {string} text @returns {Work} */
export function withText(work, text) {
  const path = shownPath(work) ?? '';
  const edits = { ...work.edits, [path]: text };
  if (text === work.originals[path]) delete edits[path];
  return { ...work, edits, isSaved: false };
}

/** Applies changes to the options. An option whose values are `undefined` is unset. @param {Work} work @param {Partial<Values>} changes @returns {Work} */
export function withOptions(work, changes) {
  const entries = Object.entries({ ...work.options, ...changes }).filter(([, values]) => values !== undefined);
  return { ...work, options: /** @type {Values} */ (Object.fromEntries(entries)), isSaved: false };
}

/** Clears the ticked clips and nodes, which another scene or other clip files would not have. @param {Work} work */
export const withoutTicks = (work) => ({ ...withOptions(work, { clip: undefined, loop: undefined, exclude: undefined }), shown: 0 });

/** @param {Work} work */
export const hasEdits = (work) => Object.keys(work.edits).length > 0;

/** Whether closing the files would lose the user's changes. @param {Work} work */
export function hasUnsavedChanges(work) {
  const hasChoices = work.kind === 'model' && (Object.keys(work.options).length > 0 || work.attached.length > 0);
  return !work.isSaved && (hasEdits(work) || hasChoices);
}
