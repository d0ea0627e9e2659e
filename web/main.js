// Opens files as a model or as a BTK, whichever the server says they are.
import { Latest, post, showWarnings, warningsOf } from './api.js';
import { closeBtk, openBtk } from './btk.js';
import { byId } from './dom.js';
import { onFiles, readText } from './files.js';
import { closeModel, openModel } from './model.js';
import { play } from './player.js';

/** @typedef {import('./api.js').Upload} Upload */

const opening = new Latest();
/** @type {Promise<Upload[]> | undefined} */
let lastFiles;

/** @param {'model' | 'btk'} [kind] Without one, the welcome screen is shown. */
function showWorkspace(kind, name = '') {
  closeModel();
  closeBtk();
  play();
  showWarnings([]);
  Latest.clearRefusal();
  byId('welcome', HTMLElement).hidden = Boolean(kind);
  byId('workspace', HTMLElement).hidden = !kind;
  byId('file-name', HTMLElement).textContent = name;
  byId('facts', HTMLElement).textContent = '';
  for (const part of document.querySelectorAll('[data-for]')) part.toggleAttribute('hidden', part.getAttribute('data-for') !== kind);
}

/** @param {Upload[]} files @param {AbortSignal} signal */
async function open(files, signal) {
  const info = await post({ route: 'inspect', files, options: [] }, signal).then((response) => response.json(), (error) => {
    // JSON with a mistake in it belongs in the editor, which shows the mistake.
    const isEditable = files.length === 1 && files[0].name.endsWith('.json') && ['broken_file', 'does_not_fit'].includes(error.cause);
    if (isEditable) return { kind: 'btk', name: files[0].name, isJson: true };
    if (!signal.aborted) showWorkspace();
    throw error;
  });
  if (info.kind === 'model') {
    showWorkspace('model', info.name);
    return openModel(files, info);
  }
  const given = files.find(({ name }) => name.split('/').pop() === info.name);
  const json = await (given && info.isJson ? readText(given.data) : (await asJson(files, signal)).text());
  showWorkspace('btk', info.name);
  openBtk(given ?? files[0], json, info.isJson ? 'btk' : 'json');
}

/** @param {Upload[]} files @param {AbortSignal} signal */
const asJson = (files, signal) => post({ route: 'btk', files, options: [['format', 'json']] }, signal);

/** @param {Promise<Upload[]>} [files] */
function start(files = lastFiles) {
  lastFiles = files;
  if (files) opening.run(async (signal) => open(await files, signal));
}

onFiles(start);
byId('token-form', HTMLElement).onsubmit = (event) => {
  event.preventDefault();
  start();
};
byId('to-btk', HTMLElement).onclick = () => opening.run(async (signal) => {
  const response = await asJson(await lastFiles ?? [], signal);
  const name = `${byId('file-name', HTMLElement).textContent}.json`;
  const json = await response.text();
  showWorkspace('btk', name);
  openBtk({ name, data: new Blob([json]) }, json, 'btk', warningsOf(response));
});
