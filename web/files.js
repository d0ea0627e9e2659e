// Files that are dropped or picked, with their paths inside a folder.
import { byId } from './dom.js';

/** @typedef {import('./api.js').Upload} Upload */

/** @param {File} file @returns {Upload} */
const asUpload = (file) => ({ name: file.webkitRelativePath || file.name, data: file });

/** @param {FileSystemEntry} entry @returns {Promise<Upload[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    const data = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), data }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  // A folder comes a hundred entries at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files;
    for (const inner of entries.filter(({ name }) => !name.startsWith('.'))) files.push(...await filesUnder(inner));
  }
}

/** @param {DataTransfer} transfer */
async function dropped(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.every((entry) => entry.isFile)) return [...transfer.files].map(asUpload);
  return (await Promise.all(entries.map(filesUnder))).flat();
}

/** @param {string} name @returns {Promise<Upload[]>} */
const sample = async (name) => [{ name, data: await (await fetch(`samples/${name}`)).blob() }];

/** @param {(files: Promise<Upload[]>) => void} open */
export function onFiles(open) {
  for (const id of ['files', 'folder']) {
    const input = byId(id, HTMLInputElement);
    byId(`pick-${id}`, HTMLElement).onclick = () => input.click();
    input.onchange = () => {
      open(Promise.resolve([...input.files ?? []].map(asUpload)));
      input.value = '';
    };
  }
  byId('sample-model', HTMLElement).onclick = () => open(sample('ember.glb'));
  byId('sample-btk', HTMLElement).onclick = () => open(sample('lava.btk.json'));
  for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dragging', type === 'dragover');
      if (type === 'drop') open(dropped(event.dataTransfer));
    });
  }
}

/**
 * Unlike `Blob.text`, this follows a byte-order mark.
 * @param {Blob} data
 * @returns {Promise<string>}
 */
export function readText(data) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(data);
  });
}
