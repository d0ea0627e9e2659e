// The parts of the page that are always there: opening files, the token, and the messages about the server.
import { asProblem, get } from '../api.js';
import { byId, setText, showMessage } from '../dom.js';
import { asUpload, dropped, picked } from '../files.js';
import { addClipFiles, mayClose, receive } from '../opening.js';
import { replaceWork, state, update } from '../state.js';
import { saveToken } from '../storage.js';

/** @typedef {import('../api.js').Upload} Upload */

const SAMPLES = { 'sample-model': 'ember.glb', 'sample-btk': 'lava.btk.json', 'sample-archive': 'pond.szs' };
const UNREACHABLE = 'The server cannot be reached, or is busy. The page keeps trying, and your work is kept.';

const tokenForm = byId('token-form', HTMLFormElement);
const tokenInput = byId('token', HTMLInputElement);
const dropZones = byId('drop-zones', HTMLElement);
const clipsZone = byId('drop-clips', HTMLElement);

/** @param {import('../state.js').State} state @param {import('./view.js').View} [view] */
export function renderShell({ blocked, token, refused, opening, loading }, view) {
  document.title = view ? `${view.work.name} - framekiln` : 'framekiln';
  document.body.dataset.kind = view?.work.kind ?? 'none';
  for (const part of document.querySelectorAll('[data-for]')) {
    const kinds = part.getAttribute('data-for')?.split(' ') ?? [];
    part.toggleAttribute('hidden', !kinds.includes(view?.work.kind ?? 'none'));
  }

  byId('notice', HTMLElement).hidden = !refused;
  showMessage(byId('refusal', HTMLElement), refused && refusalText(refused));
  showMessage(byId('offline', HTMLElement), blocked === 'unreachable' ? UNREACHABLE : '');
  byId('loading', HTMLElement).hidden = !loading;
  setText(byId('loading-text', HTMLElement), loading ?? '');
  byId('stop-opening', HTMLElement).hidden = !opening;

  const startsAsking = tokenForm.hidden && blocked === 'needs_token';
  tokenForm.hidden = blocked !== 'needs_token';
  tokenInput.ariaInvalid = String(token !== '');
  showMessage(byId('token-problem', HTMLElement), token ? 'The server did not accept that token.' : '');
  if (startsAsking) tokenInput.select();
}

/** @param {NonNullable<import('../state.js').State['refused']>} refused */
function refusalText({ files, problem }) {
  const mayLackSideFile = files.some(({ name }) => /\.gltf$/i.test(name)) && /missing/.test(problem.message);
  return mayLackSideFile ? `${problem.message}. Drop it here to go on.` : problem.message;
}

/** @param {Promise<Upload[]>} reading @param {(files: Upload[]) => void} use */
function whenRead(reading, use) {
  reading.then(use, (error) => update({ refused: { files: [], problem: asProblem(error) } }));
}

/** @param {string} button @param {string} inputId @param {(files: Upload[]) => void} use */
function pickWith(button, inputId, use) {
  const input = byId(inputId, HTMLInputElement);
  byId(button, HTMLElement).onclick = () => input.click();
  input.onchange = () => {
    whenRead(picked(input.files ?? []), use);
    input.value = '';
  };
}

pickWith('pick-files', 'files', receive);
pickWith('pick-folder', 'folder', receive);
pickWith('pick-clips', 'clip-files', addClipFiles);

/** @param {string} name */
const sample = async (name) => [await asUpload(name, await (await get(`samples/${name}`)).blob())];

for (const [id, name] of Object.entries(SAMPLES)) {
  byId(id, HTMLElement).onclick = () => whenRead(sample(name), receive);
}

for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    const isOnClips = event.target instanceof Node && clipsZone.contains(event.target);
    const hasLeftWindow = type === 'dragleave' && event.relatedTarget === null;
    dropZones.hidden = type === 'drop' || hasLeftWindow;
    dropZones.dataset.over = isOnClips ? 'clips' : 'open';
    if (type === 'drop') whenRead(dropped(event.dataTransfer), isOnClips && state.work?.kind === 'model' ? addClipFiles : receive);
  });
}

byId('dismiss', HTMLElement).onclick = () => update({ refused: undefined });
byId('stop-opening', HTMLElement).onclick = () => update({ opening: undefined });
byId('close', HTMLElement).onclick = () => {
  if (mayClose()) replaceWork();
};
tokenForm.addEventListener('submit', (event) => {
  event.preventDefault();
  const token = tokenInput.value.trim();
  saveToken(token);
  update({ token, blocked: undefined });
});
