// The API reference at /docs.
import assert from 'node:assert/strict';
import { pageTest, screenshot, shows } from '../helpers/browser.js';
import { ARCHIVE_SAMPLE, BTK_SAMPLE } from '../helpers/product.js';
import { SCALED_BTK, quad } from './files.js';

const EDIT = { name: 'sea.btk.json', mimeType: 'application/json', buffer: Buffer.from(SCALED_BTK) };
const MODEL = { name: 'quad.gltf', mimeType: 'model/gltf+json', buffer: quad({}) };
const FILES_BY_ROUTE = {
  '/bake': [MODEL],
  '/btk': [BTK_SAMPLE],
  '/unpack': [ARCHIVE_SAMPLE],
  '/pack': [ARCHIVE_SAMPLE, EDIT],
  '/inspect': [BTK_SAMPLE],
  '/preview': [ARCHIVE_SAMPLE],
  '/healthz': [],
  '/readyz': [],
  '/metrics': [],
};

/** Presses Execute in the one route that is unfolded. @param {import('playwright-core').Page} page @param {string} route @param {(string | typeof EDIT)[]} files */
async function execute(page, route, files) {
  for (const [index, file] of files.entries()) await page.locator('input[type=file]').nth(index).setInputFiles(file);
  const [response] = await Promise.all([page.waitForResponse((answer) => new URL(answer.url()).pathname === route), page.click('.execute')]);
  assert.equal(response.status(), 200, route);
}

pageTest('every route of the reference works with its defaults untouched', async (page) => {
  await page.click('nav a');
  await shows(page, '.opblock-summary-path', '/bake');
  assert.match(await page.title(), /framekiln/);
  assert.deepEqual(await page.locator('.opblock-summary-path').evaluateAll((all) => all.map((path) => path.dataset.path)), Object.keys(FILES_BY_ROUTE));

  for (const [route, files] of Object.entries(FILES_BY_ROUTE)) {
    const block = page.locator('.opblock', { has: page.locator(`[data-path="${route}"]`) });
    await block.locator('.opblock-summary-control').click();
    await execute(page, route, files);
    // The form of several files is not the default, except where one file is not enough.
    if (files.length === 1) {
      await block.locator('.opblock-section-request-body select').selectOption('multipart/form-data');
      await block.locator('.parameter__name', { hasText: 'file' }).first().waitFor();
      await execute(page, route, files);
    }
    const names = await block.locator('.parameter__name').allInnerTexts();
    assert.equal(new Set(names).size, names.length, `${route} lists an option twice`);
    if (route === '/btk') await screenshot(page, 'reference');
    await block.locator('.opblock-summary-control').click();
  }
  await page.click('text=Back to the page');
  await shows(page, '.welcome', 'Drop a file');
});
