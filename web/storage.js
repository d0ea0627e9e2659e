// Keeps the `Work` through a reload. Its files are in IndexedDB, and the rest is in the tab's own storage.

/**
 * @typedef {import('./work.js').Work} Work
 * @typedef {Pick<Work, 'files' | 'attached'> & { savedAt: number }} StoredFiles
 */

const WORK_KEY = 'framekiln work';
const TOKEN_KEY = 'framekiln token';
const STORE = 'files';
/** The files of a tab that was closed are deleted after this long. */
const LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

/** @type {Work | undefined} */
let saved;
/** Whether the open files and options would come back after a reload. */
export let isKept = true;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function finished(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openStore() {
  const request = indexedDB.open('framekiln');
  request.onupgradeneeded = () => request.result.createObjectStore(STORE).createIndex('savedAt', 'savedAt');
  const database = await finished(request);
  const store = database.transaction(STORE, 'readwrite').objectStore(STORE);
  // The database closes once the transaction is done.
  database.close();
  return store;
}

/** @param {Work | undefined} work @param {Work | undefined} earlier */
async function saveFiles(work, earlier) {
  const store = await openStore();
  if (earlier) store.delete(earlier.id);
  if (work) await finished(store.put({ files: work.files, attached: work.attached, savedAt: Date.now() }, work.id));
  const expired = await finished(store.index('savedAt').getAllKeys(IDBKeyRange.upperBound(Date.now() - LIFETIME_MS)));
  for (const id of expired) store.delete(id);
}

/** Stores the files and options. If the browser refuses, the page works on, and asks before it is left. @param {Work} [work] */
export async function saveWork(work) {
  const earlier = saved;
  if (work === earlier) return;
  saved = work;
  try {
    sessionStorage.removeItem(WORK_KEY);
    if (work) sessionStorage.setItem(WORK_KEY, JSON.stringify({ ...work, files: [], attached: [] }));
    if (work?.files === earlier?.files && work?.attached === earlier?.attached) return;
    isKept = false;
    await saveFiles(work, earlier);
    isKept = true;
  } catch {
    isKept = false;
  }
}

/** @returns {Promise<Work | undefined>} */
export async function restoreWork() {
  try {
    const work = JSON.parse(sessionStorage.getItem(WORK_KEY) ?? 'null');
    /** @type {StoredFiles | undefined} */
    const stored = work && await finished((await openStore()).get(work.id));
    saved = stored ? { ...work, files: stored.files, attached: stored.attached } : undefined;
  } catch {
    isKept = false;
  }
  return saved;
}

/** @param {string} token */
export function saveToken(token) {
  try {
    sessionStorage.setItem(TOKEN_KEY, token);
  } catch {
    // Without storage, the page asks for the token again after a reload.
  }
}

export function restoreToken() {
  try {
    return sessionStorage.getItem(TOKEN_KEY) ?? '';
  } catch {
    return '';
  }
}
