// Every screen fits a desktop and a phone. With SCREENSHOTS=DIR, each is also pictured in light and in dark.
import assert from 'node:assert/strict';
import { pageTest, screenshot, settled, shows } from '../helpers/browser.js';

/** @typedef {import('playwright-core').Page} Page */

const SCREENS = { desktop: { width: 1280, height: 800 }, phone: { width: 360, height: 740 } };

/** @param {Page} page @param {string} name */
async function look(page, name) {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is too wide`);
  if (!process.env.SCREENSHOTS) return;
  for (const colorScheme of /** @type {const} */ (['light', 'dark'])) {
    await page.emulateMedia({ colorScheme });
    await screenshot(page, `${name}-${colorScheme}`);
  }
}

/** @param {Page} page */
async function assertPictureAndEditorInView(page) {
  await page.locator('#text').evaluate((text) => text.scrollIntoView({ block: 'end' }));
  const height = page.viewportSize()?.height ?? 0;
  for (const part of ['.picture', '#editor']) {
    const box = await page.locator(part).boundingBox();
    assert.ok(box && box.y >= 0 && box.y + box.height <= height && box.height > 150, `${part} is at ${JSON.stringify(box)}`);
  }
}

for (const [screen, viewport] of Object.entries(SCREENS)) {
  pageTest(`every screen fits a ${screen}`, async (page) => {
    page.on('dialog', (dialog) => dialog.accept());
    await look(page, `${screen}-welcome`);

    await page.click('#sample-model');
    await settled(page);
    await page.selectOption('#shown-clip', 'Walk');
    await shows(page, '#frame', '/ 20');
    await page.fill('#scrub', '4');
    await look(page, `${screen}-model`);
    await page.click('#more summary');
    await page.fill('[name=axes]', 'x,x');
    await shows(page, '#problem-axes', 'once each');
    await look(page, `${screen}-options`);
    await page.click('#more summary');

    await page.click('#sample-btk');
    await shows(page, '#facts', '3 animations');
    await assertPictureAndEditorInView(page);
    await look(page, `${screen}-btk`);
    await page.fill('#json', (await page.inputValue('#json')).replace('rotation_w', 'rotation'));
    await page.click('#jump');
    await assertPictureAndEditorInView(page);
    await look(page, `${screen}-mistake`);

    await page.click('#sample-archive');
    await shows(page, '.tile', 'register 0');
    await look(page, `${screen}-archive`);
    await page.click('#members >> text=frog.bck');
    await shows(page, '.tile', 'joint 0');
    await assertPictureAndEditorInView(page);
    await look(page, `${screen}-joints`);
  }, { viewport });
}
