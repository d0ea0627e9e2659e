// The page loses nothing: not on a reload, not on a drop, and not while files come one by one.
import assert from 'node:assert/strict';
import { download, drop, pageTest, settled, shows } from '../helpers/browser.js';
import { PNG, SCALED_BTK, editSampleBtk, openSample, quad, quadBuffer, sample } from './files.js';

const BROKEN = SCALED_BTK.replace('3', '3,');

pageTest('text survives a reload, the API link and a refused file, and can be saved with a mistake in it', async (page) => {
  page.on('dialog', (dialog) => dialog.accept());
  await editSampleBtk(page, BROKEN);
  await shows(page, '#mistake', 'trailing comma');
  await page.reload();
  await shows(page, '#mistake', 'trailing comma');
  await page.click('nav a');
  await shows(page, 'header', 'Back to the page');
  await page.goBack();
  await shows(page, '#mistake', 'trailing comma');
  await drop(page, 'photo.png', PNG);
  await shows(page, '#refusal', 'photo.png: this is a PNG image');
  assert.equal(await page.inputValue('#json'), BROKEN);
  assert.equal(String((await download(page, '#save-json')).bytes), BROKEN);
});

pageTest('it asks before another file replaces changes that were not downloaded', async (page) => {
  await editSampleBtk(page, SCALED_BTK);
  for (const replace of [() => page.click('#sample-model'), () => drop(page, 'a.glb', sample), () => page.click('#close')]) {
    const asked = page.waitForEvent('dialog').then((dialog) => dialog.dismiss());
    await Promise.all([asked, replace()]);
    assert.equal(await page.inputValue('#json'), SCALED_BTK);
  }
  await download(page);
  await shows(page, '#size', 'Saved');
  await openSample(page);
  await page.click('#close');
  await page.reload();
  await shows(page, '.welcome', 'Drop a file');
});

pageTest('a model keeps its ticks and options through a reload and a refused file', async (page) => {
  await openSample(page);
  await page.getByLabel('Shovel').uncheck();
  await page.getByLabel('loop Run').check();
  await page.fill('[name=fps]', '12');
  await settled(page);
  await page.reload();
  await drop(page, 'cut.glb', sample.subarray(0, 5000));
  await shows(page, '#refusal', 'cut.glb: the file is cut off');
  await settled(page);
  assert.equal(await page.textContent('#cli'), 'framekiln bake ember.glb --fps 12 --exclude Shovel --loop Run');
  assert.equal(await page.inputValue('[name=fps]'), '12');
  assert.ok(await page.getByLabel('loop Run').isChecked());
});

pageTest('side files can come one by one, before or after their model', async (page) => {
  await drop(page, 'quad.gltf', quad({ hasSideFiles: true }));
  await shows(page, '#refusal', 'Drop it here');
  await drop(page, 'quad.bin', quadBuffer());
  await shows(page, '#warnings', 'quad.png');
  await drop(page, 'quad.png', PNG);
  await page.locator('#warnings').waitFor({ state: 'hidden' });
  await shows(page, '#facts', '2 faces');

  await page.click('#close');
  await drop(page, 'quad.bin', quadBuffer());
  await shows(page, '#refusal', 'quad.bin');
  await drop(page, 'quad.gltf', quad({ hasSideFiles: true }));
  await shows(page, '#facts', '2 faces');
});
