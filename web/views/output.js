// The Download button, the status of the last download, and the equivalent commands to copy.
import { outputOf, routeOf } from '../calls.js';
import { commandLine, curl } from '../command.js';
import { byId, create, fileSize, messageNodes, setText, showMessage, whenChanged } from '../dom.js';
import { download } from '../download.js';
import { state } from '../state.js';
import { hasEdits } from '../work.js';

const button = byId('download', HTMLButtonElement);
const cancel = byId('cancel', HTMLButtonElement);
const progress = byId('progress', HTMLProgressElement);

/** @param {import('../state.js').State} state @param {import('./view.js').View} view */
export function renderOutput({ download: transfer, token }, { work, description, answer, problem, problemPlace }) {
  const offer = answer && outputOf(work, description, answer);
  const output = typeof offer === 'object' ? offer : undefined;
  const expectedBytes = answer?.preview?.inspection.expectedBytes ?? 0;
  const isRunning = transfer?.controller !== undefined;

  button.disabled = !output || isRunning;
  button.onclick = () => output && download(output, expectedBytes);
  cancel.hidden = !isRunning;
  progress.hidden = !isRunning;
  if (transfer?.received && expectedBytes) progress.value = Math.min(1, transfer.received / expectedBytes);
  else progress.removeAttribute('value');
  setText(byId('size', HTMLElement), statusOf(transfer, offer, expectedBytes));
  showMessage(byId('download-problem', HTMLElement), problemPlace === 'download' ? `The download failed. ${problem?.message}` : '');
  listWarnings(transfer?.warnings);
  showMessage(byId('download-notes', HTMLElement), (transfer?.notes ?? []).map((note) => `Note: ${note}.`).join(' '));

  byId('commands', HTMLElement).hidden = typeof offer === 'string';
  setText(byId('cli', HTMLElement), output ? commandLine(output, work.name, description[routeOf(work)]) : '');
  setText(byId('curl', HTMLElement), output ? curl(output, token !== '') : '');
  const texts = output && hasEdits(work) ? output.call.files.filter(({ id }) => !id) : [];
  const names = texts.map(({ name, onDisk }) => `\`${onDisk ?? name}\``).join(', ');
  showMessage(byId('command-note', HTMLElement), names && `These commands read your edits from ${names}. Save JSON gives you the text.`);
}

/** @param {import('../state.js').Download | undefined} transfer @param {ReturnType<typeof outputOf> | undefined} offer @param {number} expectedBytes */
function statusOf(transfer, offer, expectedBytes) {
  if (transfer?.controller) return transfer.received ? fileSize(transfer.received) : 'Waiting for the server';
  if (transfer?.savedAs) return `Saved ${transfer.savedAs}, ${fileSize(transfer.received)}`;
  if (typeof offer !== 'object') return offer ?? '';
  return expectedBytes ? `${offer.name}, about ${fileSize(expectedBytes)}` : offer.name;
}

const listWarnings = whenChanged((/** @type {import('../api.js').Warning[] | undefined} */ warnings = []) => {
  byId('download-warnings', HTMLElement).replaceChildren(...warnings.map(({ message }) => create('li', {}, ...messageNodes(message))));
});

cancel.onclick = () => state.download?.controller?.abort();

for (const id of ['cli', 'curl']) {
  const code = byId(id, HTMLElement);
  byId(`copy-${id}`, HTMLElement).onclick = () => {
    // Over plain HTTP there is no clipboard to write to, and the selection is left for Ctrl-C.
    getSelection()?.selectAllChildren(code);
    navigator.clipboard?.writeText(code.textContent ?? '');
  };
}
