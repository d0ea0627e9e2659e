// The page's one state. Everything that is shown is derived from it, each time that it changes.

/**
 * @typedef {import('./work.js').Work} Work
 * @typedef {import('./api.js').Problem} Problem
 *
 * @typedef {object} Answer The server's preview of one combination of files and options.
 * @property {string} key
 * @property {import('./api.js').Warning[]} warnings
 * @property {import('./api.js').Preview} [preview] The preview of a model.
 * @property {import('./api.js').Frames} [frames] The sampled frames of an animation.
 *
 * @typedef {object} Download
 * @property {AbortController} [controller] Cancels the download. It is set only while the download runs.
 * @property {number} received The bytes received so far.
 * @property {string} [savedAs]
 * @property {import('./api.js').Warning[]} [warnings]
 * @property {string[]} [notes]
 * @property {Problem} [problem]
 *
 * @typedef {object} State
 * @property {import('./api.js').Description} [description] The options of each route.
 * @property {Work} [work]
 * @property {Answer} [answer] The latest answer. It is out of date if its key differs from `keyOf(work)`.
 * @property {{ key: string, problem: Problem }} [refusal] Why the server refused the preview that has this key.
 * @property {import('./api.js').Upload[]} [opening] Files that were dropped, and are on their way to the server.
 * @property {{ files: import('./api.js').Upload[], problem: Problem }} [refused] Files that could not be opened.
 * @property {string} [loading] A label for the request that is running.
 * @property {'unreachable' | 'needs_token'} [blocked] Nothing is sent while this is set.
 * @property {string} token
 * @property {Download} [download]
 * @property {ImageBitmap} [image] The user's own texture, to play a BTK on.
 */

/** @type {Readonly<State>} */
export let state = { token: '' };

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {Partial<State>} changes */
export function update(changes) {
  state = { ...state, ...changes };
  for (const listener of listeners) listener();
}

/** Applies a change by the user, and clears the status of a finished download. @param {(work: Work) => Work} change */
export function changeWork(change) {
  if (!state.work) return;
  update({ work: change(state.work), refused: undefined, download: state.download?.controller && state.download });
}

/** Replaces the open files and options. Nothing of the previous ones is carried over. @param {Work} [work] @param {Answer} [answer] */
export function replaceWork(work, answer) {
  state.download?.controller?.abort();
  const cleared = { refusal: undefined, opening: undefined, refused: undefined, download: undefined, image: undefined };
  update({ ...cleared, work, answer });
}
