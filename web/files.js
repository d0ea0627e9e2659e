// Files that are dropped or picked, with their paths inside a folder.
import { newId } from './work.js';

/** @typedef {import('./api.js').Upload} Upload */

/**
 * Makes an upload of a file. The bytes are copied, since a browser cannot read a file that has since changed on disk.
 * @param {string} name @param {Blob} file @returns {Promise<Upload>}
 */
export const asUpload = async (name, file) => ({ id: newId(), name, data: new Blob([await file.arrayBuffer()]) });

/** @param {Iterable<File>} files */
export const picked = (files) => Promise.all([...files].map((file) => asUpload(file.webkitRelativePath || file.name, file)));

/** @param {FileSystemEntry} entry @returns {Promise<Upload[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    const data = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [await asUpload(entry.fullPath.slice(1), data)];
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
export async function dropped(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.every((entry) => entry.isFile)) return picked(transfer.files);
  return (await Promise.all(entries.map(filesUnder))).flat();
}

/**
 * Reads a blob as text. Unlike `Blob.text`, this follows a byte-order mark.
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
