// The page's one state. Everything that is shown is derived from it, each time that it changes.

/**
 * @typedef {import('./work.js').Work} Work
 * @typedef {import('./api.js').Problem} Problem
 *
 * @typedef {object} Answer What the server gave for one state of the work.
 * @property {string} key
 * @property {import('./api.js').Warning[]} warnings
 * @property {import('./api.js').Preview} [preview] For a model.
 * @property {import('./api.js').Frames} [frames] For an animation.
 *
 * @typedef {object} Download
 * @property {AbortController} [controller] It is there while the download runs.
 * @property {number} received In bytes.
 * @property {string} [savedAs]
 * @property {import('./api.js').Warning[]} [warnings]
 * @property {string[]} [notes]
 * @property {Problem} [problem]
 *
 * @typedef {object} State
 * @property {import('./api.js').Description} [description] The options of each route.
 * @property {Work} [work]
 * @property {Answer} [answer] The latest for the work. It is out of date if its key is not the work's.
 * @property {{ key: string, problem: Problem }} [refusal] Why the work with that key has no answer.
 * @property {import('./api.js').Upload[]} [opening] Files that were dropped, and are on their way to the server.
 * @property {{ files: import('./api.js').Upload[], problem: Problem }} [refused] Those that could not be opened.
 * @property {string} [loading] What is being waited for.
 * @property {'unreachable' | 'needs_token'} [blocked] Nothing is sent while this is set.
 * @property {string} token
 * @property {Download} [download]
 * @property {ImageBitmap} [image] The user's own, to play a BTK on.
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

/** A change by the user. What was said of a finished download no longer applies. @param {(work: Work) => Work} change */
export function changeWork(change) {
  if (!state.work) return;
  update({ work: change(state.work), refused: undefined, download: state.download?.controller && state.download });
}

/** Nothing of the work before is carried over. @param {Work} [work] @param {Answer} [answer] */
export function replaceWork(work, answer) {
  state.download?.controller?.abort();
  const cleared = { refusal: undefined, opening: undefined, refused: undefined, download: undefined, image: undefined };
  update({ ...cleared, work, answer });
}
