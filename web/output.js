// The download, and the same call to copy.
import { Latest, fileNameOf, post, token } from './api.js';
import { commandLine, curl } from './command.js';
import { byId, fileSize } from './dom.js';

/** @typedef {{ call: import('./api.js').Call, input: string, name: string, expectedBytes?: number }} Output */

/** From this size on, the result goes straight into a file where the browser can do that. */
const LARGE_BYTES = 500e6;
/** Long enough for the browser to start saving a blob. */
const BLOB_LIFETIME_MS = 60_000;

const download = byId('download', HTMLButtonElement);
const cancel = byId('cancel', HTMLButtonElement);
const size = byId('size', HTMLElement);
const progress = byId('progress', HTMLProgressElement);
const transfer = new Latest();
/** @type {Output | undefined} */
let current;

/** Sets what the button downloads. Without an output, it is disabled. @param {Output} [output] */
export function offer(output) {
  current = output;
  download.disabled = !output || !cancel.hidden;
  size.textContent = output?.expectedBytes ? `about ${fileSize(output.expectedBytes)}` : '';
  byId('cli', HTMLElement).textContent = output ? commandLine(output.call, output.input) : '';
  byId('curl', HTMLElement).textContent = output ? curl(output.call, output.name, token.value !== '') : '';
}

/** @param {Output} output @param {AbortSignal} signal */
async function save({ call, name, expectedBytes = 0 }, signal) {
  const pickFile = expectedBytes > LARGE_BYTES ? Reflect.get(window, 'showSaveFilePicker') : undefined;
  /** @type {FileSystemFileHandle | undefined} */
  const file = await pickFile?.({ suggestedName: name });
  const response = await post(call, signal);
  let received = 0;
  const body = response.body?.pipeThrough(new TransformStream({
    transform(chunk, controller) {
      received += chunk.length;
      progress.value = received / Math.max(received, expectedBytes);
      size.textContent = fileSize(received);
      controller.enqueue(chunk);
    },
  }));
  if (file) return body?.pipeTo(await file.createWritable(), { signal });
  // A blob lives in the browser's own store, which spills to disk, and not in the page's memory.
  const href = URL.createObjectURL(await new Response(body).blob());
  Object.assign(document.createElement('a'), { href, download: fileNameOf(response) }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_LIFETIME_MS);
}

download.onclick = async () => {
  const output = current;
  if (!output) return;
  progress.removeAttribute('value');
  download.disabled = true;
  cancel.hidden = false;
  progress.hidden = false;
  cancel.focus();
  await transfer.run((signal) => save(output, signal));
  cancel.hidden = true;
  progress.hidden = true;
  offer(current);
  download.focus();
};
cancel.onclick = () => transfer.cancel();

for (const id of ['cli', 'curl']) {
  const code = byId(id, HTMLElement);
  byId(`copy-${id}`, HTMLElement).onclick = () => {
    // Over plain HTTP there is no clipboard to write to, and the selection is left for Ctrl-C.
    getSelection()?.selectAllChildren(code);
    navigator.clipboard?.writeText(code.textContent ?? '');
  };
}
