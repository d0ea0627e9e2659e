// Times the page in Chromium, from the user's action until its result shows or is saved. It prints Markdown rows.
//
// node bench/page.js [GLB, SZS or FOLDER...]. A folder has clips to retarget to the model before it.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pageTest, settled, shows } from '../checks/helpers/browser.js';
import { ARCHIVE_SAMPLE, SAMPLE } from '../checks/helpers/product.js';

/** @typedef {import('playwright-core').Page} Page */

const FORMATS = ['json', 'png', 'gif', 'bones', 'vat'];
const DOWNLOADS = 3;
const MAX_FACES = '500';

/** @param {() => Promise<unknown>} action */
async function milliseconds(action) {
  const start = performance.now();
  await action();
  return Math.round(performance.now() - start);
}

/** @param {string} path @param {string} job @param {number} time */
const row = (path, job, time) => console.log(`| ${basename(path)} | ${job} | ${time} |`);

/** The median time from the click until the browser has the file on disk. @param {Page} page */
async function downloadTime(page) {
  async function save() {
    const [saved] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
    await saved.path();
  }
  await settled(page);
  const times = [];
  while (times.length < DOWNLOADS) times.push(await milliseconds(save));
  return times.sort((a, b) => a - b)[DOWNLOADS >> 1];
}

/** Does something that takes a new preview, and waits for that. @param {Page} page @param {() => Promise<unknown>} action */
function previewTime(page, action) {
  return milliseconds(async () => {
    const [answer] = await Promise.all([page.waitForResponse(/\/preview/), action()]);
    await answer.finished();
    await settled(page);
  });
}

/** @param {Page} page @param {string} path */
const openingTime = (page, path) => previewTime(page, () => page.setInputFiles('#files', path));

/** @param {Page} page @param {string} model */
async function timeModel(page, model) {
  row(model, 'open', await openingTime(page, model));
  for (const format of FORMATS) {
    await page.selectOption('[name=format]', format);
    row(model, format, await downloadTime(page));
  }
  row(model, `show max_faces=${MAX_FACES}`, await previewTime(page, () => page.fill('[name=max_faces]', MAX_FACES)));
}

/** @param {Page} page @param {string} model @param {string} folder */
async function timeRetargeting(page, model, folder) {
  const files = readdirSync(folder).map((name) => join(folder, name));
  await openingTime(page, model);
  row(folder, 'show retargeted', await previewTime(page, () => page.setInputFiles('#clip-files', files)));
  await page.selectOption('[name=format]', 'bones');
  row(folder, 'retargeted, as bones', await downloadTime(page));
}

/** @param {Page} page @param {string} archive */
async function timeArchive(page, archive) {
  row(archive, 'open', await openingTime(page, archive));
  const animation = JSON.parse(await page.inputValue('#json'));
  await page.fill('#json', JSON.stringify({ ...animation, duration: animation.duration + 1 }));
  await shows(page, '#members', 'edited');
  row(archive, 'pack', await downloadTime(page));
}

const paths = process.argv.length > 2 ? process.argv.slice(2) : [SAMPLE, ARCHIVE_SAMPLE];
console.log('| input | job | ms |');
for (const [index, path] of paths.entries()) {
  pageTest(basename(path), (page) => {
    if (path.endsWith('.glb')) return timeModel(page, path);
    return /\.(szs|arc)$/.test(path) ? timeArchive(page, path) : timeRetargeting(page, paths[index - 1], path);
  });
}
