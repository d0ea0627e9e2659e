// Baking a model: its options, its clips, its picture and its download.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { download, drop, pageTest, picture, runShown, settled, shows } from '../helpers/browser.js';
import { jsonChunk, withJson } from '../helpers/glb.js';
import { SAMPLE, corpus, framekiln, scratch } from '../helpers/product.js';
import { openSample, quad, sample } from './files.js';

pageTest('a model moves, and downloads as the command line bakes it', async (page) => {
  await openSample(page);
  await page.selectOption('#shown-clip', 'Walk');
  await shows(page, '#frame', '/ 20');
  const first = await picture(page);
  assert.ok(first.equals(await picture(page)), 'a paused canvas changed');
  await page.fill('#scrub', '4');
  assert.ok(!first.equals(await picture(page)), 'two frames look the same');
  assert.ok((await download(page)).bytes.equals(framekiln('bake', SAMPLE, '-o', '-')));

  await page.fill('[name=fps]', '30');
  await page.getByLabel('Shovel').uncheck();
  await page.getByLabel('Idle', { exact: true }).uncheck();
  await page.getByLabel('loop Walk').check();
  await page.selectOption('[name=format]', 'raw');
  await shows(page, '#frame', '/ 29');
  const flags = '--fps 30 --format raw --clip Walk --clip Run --clip Attack --clip Dodge --exclude Shovel --loop Walk';
  const { name, bytes } = await download(page);
  assert.equal(await page.textContent('#cli'), `framekiln bake ember.glb ${flags}`);
  assert.equal(name, 'ember_baked.zip');
  assert.ok(bytes.equals(framekiln('bake', SAMPLE, '-o', '-', ...flags.split(' '))));
});

pageTest('every described option is there once, and only where the format has a place for it', async (page) => {
  await openSample(page);
  await page.click('#more summary');
  const { paths } = await (await page.request.get(`${page.url()}openapi.json`)).json();
  const byLists = ['clip', 'loop', 'exclude', 'node', 'scene'];
  for (const { name, description } of paths['/bake'].post.parameters) {
    assert.equal(await page.locator(`#options [name=${name}]`).count(), byLists.includes(name) ? 0 : 1, name);
    if (!byLists.includes(name)) assert.equal(await page.textContent(`#help-${name}`), description.replaceAll('`', ''));
  }
  await page.check('[name=pretty]');
  assert.ok(await page.isHidden('[name=view]'));
  await page.selectOption('[name=format]', 'gif');
  assert.ok(await page.isVisible('[name=view]') && await page.isHidden('[name=pretty]'));
  await shows(page, '#size', 'ember');
  assert.equal(await page.textContent('#cli'), 'framekiln bake ember.glb --format gif');
});

pageTest('a wrong option is marked, with its message beside it, and the form stays where it is', async (page) => {
  await openSample(page);
  await page.click('#more summary');
  for (const [name, value, words] of [['fps', '30-', 'it is a number'], ['axes', 'x,x', 'once each'], ['root_motion', 'hipz', 'nearest']]) {
    const field = page.locator(`[name=${name}]`);
    const next = page.locator('[name=weld]');
    const gap = async () => ((await next.boundingBox())?.y ?? 0) - ((await field.boundingBox())?.y ?? 0);
    await field.fill(value);
    const gapBefore = await gap();
    await shows(page, `#problem-${name}`, words);
    const [fieldBox, messageBox] = await Promise.all([field.boundingBox(), page.locator(`#problem-${name}`).boundingBox()]);
    assert.ok(fieldBox && messageBox && Math.abs(messageBox.y - fieldBox.y) < 60, `${name}'s message is far away`);
    assert.equal(await gap(), gapBefore);
    assert.equal(await field.getAttribute('aria-invalid'), 'true');
    assert.doesNotMatch(await page.innerText(`#problem-${name}`), /`/);
    assert.ok(await page.isDisabled('#download'));
    await shows(page, '#preview-note', 'before the last change');
    await field.fill('');
    await settled(page);
  }
});

pageTest('nothing of one model is carried over to the next', async (page) => {
  await openSample(page);
  const fresh = await picture(page);
  await page.click('#more summary');
  await page.check('[name=densest]');
  await page.fill('[name=root_motion]', 'auto');
  await page.selectOption('#shown-clip', 'Run');
  await page.press('#viewer', 'ArrowLeft');
  await page.fill('#scrub', '5');
  await settled(page);
  await page.route('**/bake', () => {});
  await page.click('#download');

  page.once('dialog', (dialog) => dialog.accept());
  await drop(page, 'other.glb', sample);
  await shows(page, '#file-name', 'other.glb');
  await page.mouse.click(5, 5);
  assert.ok(fresh.equals(await picture(page)), 'the picture differs from a fresh one');
  assert.equal(await page.textContent('#cli'), 'framekiln bake other.glb');
  assert.ok(await page.isHidden('#cancel'));
});

pageTest('clips can be searched, ticked all at once, and counted', async (page) => {
  await openSample(page);
  await page.click('#no-clips');
  await shows(page, '#size', 'Tick at least one clip');
  await page.fill('#clip-search', 'K');
  assert.deepEqual(await page.locator('#clips > div:visible > label:first-child').allInnerTexts(), ['Walk', 'Attack']);
  await page.click('#all-clips');
  await shows(page, '#clip-count', '2 of 5');
  await shows(page, '#size', 'about');
  assert.equal(await page.textContent('#cli'), 'framekiln bake ember.glb --clip Walk --clip Attack');
});

pageTest('clip files are added to the open character, and `max_faces` shows its result', async (page) => {
  const document = JSON.parse(String(jsonChunk(sample)));
  const nodes = document.nodes.map((/** @type {object} */ node) => ({ ...node, mesh: undefined, skin: undefined }));
  const onlyAClip = { ...document, nodes, meshes: undefined, skins: undefined, animations: [{ ...document.animations[1], name: 'Stroll' }] };
  await openSample(page);
  await drop(page, 'stroll.glb', withJson(sample, JSON.stringify(onlyAClip)));
  await shows(page, '#clip-count', '6 of 6');
  await drop(page, 'twin.glb', sample, '#drop-clips');
  await shows(page, '#clip-count', '11 of 11');
  await page.getByLabel('Remove twin.glb').click();
  await shows(page, '#clip-count', '6 of 6');
  const whole = await picture(page);

  await page.fill('[name=max_faces]', '150');
  await shows(page, '#facts', 'simplified');
  assert.ok(!whole.equals(await picture(page)), 'it looks the same');
  assert.equal(await page.textContent('#cli'), 'framekiln bake ember.glb --clips-from stroll.glb --max-faces 150');
  const baked = JSON.parse(String((await download(page)).bytes));
  assert.equal(baked.animationClips.length, 6);
  await shows(page, '#facts', `${baked.faces.a.length} faces`);
});

pageTest('the picture follows sides and alpha', async (page) => {
  /** @param {Parameters<typeof quad>[0]} look */
  async function pictureOf(look) {
    const name = `${Object.entries(look).join()}.gltf`;
    await drop(page, name, quad(look));
    await shows(page, '#file-name', name);
    return picture(page);
  }
  const facing = await pictureOf({});
  const turnedAway = await pictureOf({ isReversed: true });
  assert.ok(!facing.equals(turnedAway), 'a back face is drawn');
  assert.ok(facing.equals(await pictureOf({ isReversed: true, doubleSided: true })), 'a double-sided face is not drawn');
  const faint = await pictureOf({ alpha: 0.4 });
  assert.ok(!faint.equals(facing) && !faint.equals(turnedAway), 'alpha is not followed');
});

pageTest('names stay text, and the copied commands give the same bytes', async (page) => {
  const name = `-it's $(touch x); "a,b".glb`;
  const clip = '<img src=x>`touch y`\'$a';
  const model = withJson(sample, String(jsonChunk(sample)).replace('"Idle"', () => JSON.stringify(clip)));
  await drop(page, name, model);
  await shows(page, '#clips', clip);
  await page.getByLabel('Walk', { exact: true }).uncheck();
  const expected = await download(page);

  for (const command of /** @type {const} */ (['#cli', '#curl'])) {
    const folder = mkdtempSync(join(scratch, 'names'));
    writeFileSync(join(folder, name), model);
    await runShown(page, command, folder);
    const written = readdirSync(folder).filter((file) => file !== name);
    assert.deepEqual(written, [name.replace('.glb', '_baked.json')]);
    assert.ok(readFileSync(join(folder, written[0])).equals(expected.bytes));
  }
});

pageTest('real files open: large, in a folder, and from a game', async (page) => {
  for (const { input, path, facts } of [
    { input: '#files', path: 'gltf/KayKit-Knight/Knight.glb', facts: '7,024 vertices' },
    { input: '#folder', path: 'gltf/Fox-separate', facts: '1,728 vertices' },
    { input: '#files', path: 'btk/real/04_tobikomi-8cb4412b.btk', facts: '79 frames' },
    { input: '#files', path: 'j3d/archives/chr1-9a26153a.szs', facts: '266 among' },
  ]) {
    await page.setInputFiles(input, join(corpus ?? '', path));
    await shows(page, 'main', facts);
    await settled(page);
  }
}, { skip: !corpus });
