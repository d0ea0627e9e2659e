// A server that is slow, that fails, or that wants a token.
import assert from 'node:assert/strict';
import { download, pageTest, recordUploads, settled, shows } from '../helpers/browser.js';
import { serve } from '../helpers/product.js';
import { SCALED_BTK, editSampleBtk, openSample } from './files.js';

/** Holds back the answers of a route until the result is called. @param {import('playwright-core').Page} page @param {string} route */
async function holdBack(page, route) {
  let release = () => {};
  const released = new Promise((resolve) => { release = () => resolve(undefined); });
  await page.route(`**/${route}`, async (request) => {
    await released;
    await request.continue();
  });
  return release;
}

pageTest('while the server is slow the page says so, and each change is uploaded once', async (page) => {
  const uploads = recordUploads(page);
  const releaseFile = await holdBack(page, 'preview');
  await page.click('#sample-model');
  await shows(page, '#loading', 'Opening');
  releaseFile();
  await shows(page, '#frame', '/ 40');
  assert.ok(await page.isHidden('#loading'));

  const releaseClip = await holdBack(page, 'preview');
  await page.selectOption('#shown-clip', 'Walk');
  await shows(page, '#loading', 'Sending');
  assert.ok(await page.isVisible('#stage.outdated') && await page.isDisabled('#download'));
  releaseClip();
  await shows(page, '#frame', '/ 20');
  await page.selectOption('#shown-clip', 'Idle');
  await shows(page, '#frame', '/ 40');
  await page.selectOption('#shown-clip', 'Walk');
  await shows(page, '#frame', '/ 20');
  assert.deepEqual(uploads, ['/preview', '/preview']);
});

pageTest('a late answer does not replace a newer one', async (page) => {
  await openSample(page);
  const release = await holdBack(page, 'preview');
  await Promise.all([page.waitForRequest('**/preview'), page.selectOption('#shown-clip', 'Walk')]);
  await Promise.all([page.waitForRequest('**/preview'), page.fill('[name=fps]', '10')]);
  release();
  await settled(page);
  await shows(page, '#frame', '/ 10');
});

pageTest('a download can be cancelled, and one that fails says so', async (page) => {
  await openSample(page);
  await page.route('**/bake', () => {}, { times: 1 });
  await page.click('#download');
  await page.click('#cancel');
  await page.locator('#download:enabled').waitFor();
  assert.ok(await page.isHidden('#download-problem'));

  await page.route('**/bake', (request) => request.abort('connectionreset'), { times: 1 });
  await page.click('#download');
  await shows(page, '#download-problem', 'The connection to the server failed');
  await download(page);
  await page.locator('#download-problem').waitFor({ state: 'hidden' });
});

pageTest('when the server goes away the page says so, and goes on when it is back', async (page) => {
  let server = await serve();
  try {
    await page.goto(server.url);
    await editSampleBtk(page, SCALED_BTK);
    await shows(page, '#facts', '10 frames');
    await server.stop();
    await page.fill('#json', SCALED_BTK.replace('10', '25'));
    await shows(page, '#offline', 'keeps trying');
    server = await serve('--address', new URL(server.url).host);
    await shows(page, '#facts', '25 frames');
    assert.ok(await page.isHidden('#offline'));
  } finally {
    server.stop();
  }
});

pageTest('an upload that breaks each time is given up, with the likely cause', async (page) => {
  await page.route('**/preview', (request) => request.abort('connectionreset'));
  await page.click('#sample-model');
  await shows(page, '#refusal', 'may be too large');
});

pageTest('a wrong token is named, and a new one keeps the ticks', async (page) => {
  let server = await serve('--token', 'open sesame');
  const giveToken = async (/** @type {string} */ token) => {
    await page.fill('#token', token);
    await page.press('#token', 'Enter');
  };
  try {
    await page.goto(server.url);
    await page.click('#sample-model');
    await page.locator('#token').waitFor();
    assert.ok(await page.isHidden('#token-problem'));
    await giveToken('open barley');
    await shows(page, '#token-problem', 'did not accept');
    await giveToken('open sesame');
    await shows(page, '#frame', '/ 40');

    await server.stop();
    server = await serve('--token', 'sésame', '--address', new URL(server.url).host);
    await page.getByLabel('Shovel').uncheck();
    await giveToken('sésame');
    await settled(page);
    assert.match(await page.textContent('#curl') ?? '', /\$FRAMEKILN_TOKEN.*exclude=Shovel/);
  } finally {
    server.stop();
  }
});
