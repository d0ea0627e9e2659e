// Editing J3D animations, loose and in an archive.
import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { download, drop, pageTest, picture, recordUploads, runShown, settled, shows } from '../helpers/browser.js';
import { ARCHIVE_SAMPLE, BTK_SAMPLE, framekiln, scratch } from '../helpers/product.js';
import { SCALED_BTK, editSampleBtk } from './files.js';

pageTest('a BTK follows its JSON, and the download and the commands have the edit', async (page) => {
  await drop(page, 'lava.btk', framekiln('btk', BTK_SAMPLE, '-'));
  await shows(page, '#facts', '3 animations, 120 frames');
  const before = await picture(page);
  await page.fill('#json', SCALED_BTK.replace('10', '10, "loop_mode": 9'));
  await shows(page, '#facts', '1 animation, 10 frames');
  assert.ok(!before.equals(await picture(page)), 'the edit does not show');
  const result = await download(page);
  assert.equal(result.name, 'lava.btk');
  await shows(page, '#download-warnings', 'games know 0 to 4');

  const text = await download(page, '#save-json');
  for (const command of /** @type {const} */ (['#cli', '#curl'])) {
    const folder = mkdtempSync(join(scratch, 'edited'));
    writeFileSync(join(folder, text.name), text.bytes);
    await runShown(page, command, folder);
    assert.ok(readFileSync(join(folder, 'build/lava.btk')).equals(result.bytes));
  }
});

pageTest('a mistake has its line marked, and a jump to its character', async (page) => {
  const padding = '\n'.repeat(300);
  await editSampleBtk(page, `{"duration": 1,${padding}"animations": [{"material_name": "水😀", "scale_u": [[0, 1], ["x", 2]]}]}`);
  await shows(page, '#jump', 'Line 301, column 61');
  await shows(page, '#mistake', 'animations[0].scale_u[1][0]');
  await page.evaluate(() => document.querySelector('#json')?.scrollTo(0, 0));
  await page.click('#jump');
  const selected = await page.$eval('#json', (/** @type {HTMLTextAreaElement} */ text) => text.value.slice(text.selectionStart).slice(0, 3));
  assert.equal(selected, '"x"');
  await page.waitForFunction(() => {
    const [mark, editor] = ['#mark', '#editor'].map((id) => document.querySelector(id)?.getBoundingClientRect());
    return mark && editor && mark.top > editor.top && mark.bottom < editor.bottom;
  });
  assert.match(await page.innerText('#line-numbers'), /\n301$/);
});

pageTest('Tab indents, and Escape lets it leave', async (page) => {
  await editSampleBtk(page, 'a\nb');
  await page.keyboard.press('Tab');
  assert.equal(await page.inputValue('#json'), 'a\nb    ');
  await page.keyboard.press('Control+a');
  await page.keyboard.press('Tab');
  assert.equal(await page.inputValue('#json'), '    a\n    b    ');
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Tab');
  assert.equal(await page.inputValue('#json'), 'a\nb    ');
  assert.notEqual(await page.evaluate(() => document.activeElement?.id), 'json');
});

pageTest('broken JSON and the GLB of a BTK both open in the editor', async (page) => {
  await drop(page, 'sea.btk.json', Buffer.from(`// mine\r\n${SCALED_BTK}`));
  await shows(page, '#mistake', 'comment');
  await drop(page, 'lava.glb', framekiln('btk', BTK_SAMPLE, '-', '--format', 'gltf', '--fps', '60'));
  await shows(page, '#facts', '3 animations, 120 frames');
  assert.equal((await download(page)).name, 'lava.btk');
});

pageTest('an archive lists its animations, shows colours and plots, and keeps those that it has seen', async (page) => {
  await page.click('#sample-archive');
  await shows(page, '#member-count', '6 among 9 members');
  await shows(page, '#size', 'Edit an animation');
  assert.ok(await page.isHidden('#commands'), 'there is no command yet');
  const swatchColor = () => page.$eval('.swatch', (swatch) => swatch.style.getPropertyValue('--opaque'));
  await shows(page, '.tile', 'register 0');
  assert.equal(await swatchColor(), 'rgb(20 130 220)');
  await page.fill('#scrub', '120');
  assert.equal(await swatchColor(), 'rgb(230 110 90)');
  for (const [member, caption] of [['frog.bck', 'translation_y: 0 to 40'], ['frog.btp', 'texture_index: 1 to 2'], ['frog.bva', 'visible: 0 to 1']]) {
    await page.click(`#members >> text=${member}`);
    await shows(page, 'figcaption', caption);
  }
  const uploads = recordUploads(page);
  await page.click('#members >> text=frog.bck');
  await shows(page, 'figcaption', 'translation_y');
  assert.deepEqual(uploads, []);
});

pageTest('an edit in an archive is checked against its model, and packed as the command line packs it', async (page) => {
  await page.click('#sample-archive');
  await page.click('#members >> text=sea.btk');
  await shows(page, '#facts', '3 animations');
  await page.fill('#json', SCALED_BTK.replace('water', 'watr'));
  await shows(page, '#warnings', 'map/sea.bmd has no material "watr"');
  await page.click('#members >> text=sea.brk');
  await settled(page);
  await shows(page, '#members', 'edited');
  const result = await download(page);
  await shows(page, '#download-warnings', 'map/sea.btk');

  const folder = mkdtempSync(join(scratch, 'archive'));
  mkdirSync(join(folder, 'map'));
  copyFileSync(ARCHIVE_SAMPLE, join(folder, 'pond.szs'));
  writeFileSync(join(folder, 'map/sea.btk.json'), SCALED_BTK.replace('water', 'watr'));
  for (const command of /** @type {const} */ (['#cli', '#curl'])) {
    await runShown(page, command, folder);
    assert.ok(readFileSync(join(folder, 'build', result.name)).equals(result.bytes));
  }

  await drop(page, 'mod.szs', result.bytes);
  await shows(page, '#member-count', '1 with warnings');
  await page.click('#members >> text=sea.btk');
  await shows(page, '#warnings', '"watr"');
});
