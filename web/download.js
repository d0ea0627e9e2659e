// Fetches a result and hands it to the browser.
import { asProblem, notesOf, post, warningsOf } from './api.js';
import { state, update } from './state.js';

/** From this size on, the result goes straight into a file where the browser can do that. */
const LARGE_BYTES = 500e6;
/** Long enough for the browser to start saving a blob. */
const BLOB_LIFETIME_MS = 60_000;
const PROGRESS_INTERVAL_MS = 100;

/** @param {Blob} blob @param {string} name */
export function saveBlob(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_LIFETIME_MS);
}

/** @param {import('./calls.js').Output} output @param {number} expectedBytes */
export async function download(output, expectedBytes) {
  const controller = new AbortController();
  const { work } = state;
  update({ download: { controller, received: 0 } });
  try {
    const finished = await save(output, expectedBytes, controller);
    // The files or options may have changed during the download, and are then not marked as saved.
    update({ download: finished, work: work && state.work === work ? { ...work, isSaved: true } : state.work });
  } catch (error) {
    if (state.download?.controller !== controller) return;
    const problem = asProblem(error);
    if (error instanceof DOMException && error.name === 'AbortError') update({ download: undefined });
    else if (problem.code === 'unauthorized') update({ download: undefined, blocked: 'needs_token' });
    else update({ download: { received: 0, problem } });
  }
}

/**
 * @param {import('./calls.js').Output} output @param {number} expectedBytes @param {AbortController} controller
 * @returns {Promise<import('./state.js').Download>}
 */
async function save({ call, name }, expectedBytes, controller) {
  const { signal } = controller;
  const pickFile = expectedBytes > LARGE_BYTES ? Reflect.get(window, 'showSaveFilePicker') : undefined;
  /** @type {FileSystemFileHandle | undefined} */
  const file = await pickFile?.({ suggestedName: name });
  const response = await post(call, state.token, signal);

  let received = 0;
  let reportedAt = 0;
  const counter = new TransformStream({
    transform(chunk, next) {
      received += chunk.length;
      next.enqueue(chunk);
      if (signal.aborted || performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = performance.now();
      update({ download: { controller, received } });
    },
  });
  const body = response.body?.pipeThrough(counter, { signal });
  if (file) {
    await body?.pipeTo(await file.createWritable(), { signal });
  } else {
    // A blob lives in the browser's own store, which spills to disk, and not in the page's memory.
    const blob = await new Response(body).blob();
    signal.throwIfAborted();
    saveBlob(blob, name);
  }
  return { received, savedAs: file?.name ?? name, warnings: warningsOf(response), notes: notesOf(response) };
}
