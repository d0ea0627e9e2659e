// Uses the page in Chromium as an artist would.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { download, drop, pageTest, screenshot, shows } from '../helpers/browser.js';
import { jsonChunk, withJson } from '../helpers/glb.js';
import { BTK_SAMPLE, SAMPLE, binary, corpus, framekiln, scratch, serve } from '../helpers/product.js';

pageTest('a dropped model moves, and downloads as the command line bakes it', async (page) => {
  await drop(page, 'ember.glb', readFileSync(SAMPLE));
  await shows(page, '#frame', '/ 40');
  await page.selectOption('#shown-clip', 'Walk');
  await shows(page, '#frame', '/ 20');
  const canvas = () => page.locator('#viewer').screenshot();
  const first = await canvas();
  assert.ok(first.equals(await canvas()), 'a paused canvas changed');
  await page.fill('#scrub', '4');
  assert.ok(!first.equals(await canvas()), 'two frames look the same');
  assert.ok((await download(page)).equals(framekiln('bake', SAMPLE, '-o', '-')));

  await page.fill('#bake-form [name=fps]', '30');
  await page.getByLabel('Shovel').uncheck();
  await page.getByLabel('Idle', { exact: true }).uncheck();
  await page.getByLabel('loop Walk').check();
  await shows(page, '#frame', '/ 29');
  await screenshot(page, 'sample');
  await page.selectOption('#bake-form [name=format]', 'raw');
  const flags = '--fps 30 --format raw --clip Walk --clip Run --clip Attack --clip Dodge --loop Walk --exclude Shovel';
  await shows(page, '#cli', flags);
  assert.ok((await download(page)).equals(framekiln('bake', SAMPLE, '-o', '-', ...flags.split(' '))));
}, { colorScheme: 'dark' });

pageTest('names stay text, and the copied commands give the same bytes', async (page) => {
  const folder = join(scratch, 'names');
  const name = `-it's $(touch x); "a,b".glb`;
  const clip = '<img src=x>`touch y`\'$a';
  const sample = readFileSync(SAMPLE);
  const model = withJson(sample, String(jsonChunk(sample)).replace('"Idle"', () => JSON.stringify(clip)));
  mkdirSync(folder);
  writeFileSync(join(folder, name), model);
  await drop(page, name, model);
  await shows(page, '#clips', clip);
  await page.click('#toggle-clips');
  await shows(page, '#cli', '--clip');
  const expected = await download(page);

  const env = { PATH: `${dirname(binary)}:${process.env.PATH}` };
  for (const id of ['#cli', '#curl']) {
    const command = await page.textContent(id);
    assert.ok(command, `${id} is empty`);
    execFileSync('sh', ['-c', command], { cwd: folder, stdio: 'pipe', env });
  }
  const written = readdirSync(folder).filter((file) => file !== name);
  assert.ok(written.length > 0);
  for (const file of written) {
    assert.match(file, /_baked\.json$/);
    assert.ok(readFileSync(join(folder, file)).equals(expected), file);
  }
});

pageTest('a BTK follows its JSON as it is edited', async (page) => {
  const btk = framekiln('btk', BTK_SAMPLE, '-');
  await drop(page, 'lava.btk', btk);
  await shows(page, '#facts', '3 animations, 120 frames');
  const canvas = () => page.locator('.tile canvas').first().screenshot();
  const before = await canvas();
  const edited = '{"duration": 10, "animations": [{"material_name": "lava_flow", "scale_u": 3}]}';
  await page.fill('#json', edited);
  await shows(page, '#facts', '1 animation, 10 frames');
  assert.ok(!before.equals(await canvas()), 'the edit does not show');
  writeFileSync(join(scratch, 'edited.json'), edited);
  assert.ok((await download(page)).equals(framekiln('btk', join(scratch, 'edited.json'), '-')));

  await page.fill('#json', edited.replace('scale_u', 'scael_u'));
  await shows(page, '#refusal', 'animations[0].scael_u');
  await page.fill('#json', edited.replace('10', '10, "loop_mode": 9'));
  await shows(page, '#warnings', 'games know 0 to 4');
  await page.locator('#refusal').waitFor({ state: 'hidden' });
});

pageTest('a texture animation in a glTF opens as a BTK', async (page) => {
  await drop(page, 'lava.glb', framekiln('btk', BTK_SAMPLE, '-', '--format', 'gltf'));
  await shows(page, '#warnings', 'animated UVs are not baked');
  await page.click('summary');
  await page.click('#to-btk');
  await shows(page, '#facts', '3 animations, 120 frames');
});

pageTest('a refusal is in plain view', async (page) => {
  await drop(page, 'cut.glb', readFileSync(SAMPLE).subarray(0, 5000));
  await shows(page, '#refusal', 'cut.glb: the file is cut off');
});

pageTest('a download can be cancelled', async (page) => {
  await page.click('#sample-model');
  await shows(page, '#frame', '/ 40');
  // The request is never answered.
  await page.route('**/bake', () => {});
  await page.click('#download');
  await page.click('#cancel');
  await page.locator('#download:enabled').waitFor();
  assert.ok(await page.locator('#refusal').isHidden());
});

pageTest('it asks for the token if the server wants one', async (page) => {
  const guarded = await serve('--token', 'open sesame');
  try {
    await page.goto(guarded.url);
    await page.click('#sample-btk');
    await page.fill('#token', 'open sesame');
    await page.press('#token', 'Enter');
    await shows(page, '#curl', '$FRAMEKILN_TOKEN');
    assert.ok(!(await page.textContent('#curl'))?.includes('sesame'));
  } finally {
    guarded.stop();
  }
});

pageTest('it fits a phone', async (page) => {
  await page.click('#sample-model');
  await shows(page, '#frame', '/ 40');
  await screenshot(page, 'phone');
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}, { viewport: { width: 360, height: 740 } });

pageTest('the API reference works offline', async (page) => {
  await page.click('text=API');
  await shows(page, '.opblock-summary-path', '/inspect');
});

pageTest('real files open: large, in a folder, and from a game', async (page) => {
  for (const { input, path, facts } of [
    { input: '#files', path: 'gltf/KayKit-Knight/Knight.glb', facts: '7,024 vertices' },
    { input: '#folder', path: 'gltf/Fox-separate', facts: '1,728 vertices' },
    { input: '#files', path: 'btk/real/04_tobikomi-8cb4412b.btk', facts: '79 frames' },
  ]) {
    await page.reload();
    await page.setInputFiles(input, join(corpus ?? '', path));
    await shows(page, '#facts', facts);
    await shows(page, '#frame', '/');
    await page.fill('#scrub', '8');
    await screenshot(page, basename(path));
  }
}, { skip: !corpus });
