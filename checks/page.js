// Uses the page in Chromium as an artist would. With SCREENSHOTS=DIR it also leaves pictures there.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';
import { binary, corpus, framekiln, scratch, serve } from './product.js';

/** @typedef {import('playwright-core').Page} Page */

const SAMPLE = 'samples/ember.glb';
const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath, args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'] });
const server = await serve();
after(async () => {
  await browser.close();
  server.stop();
});

/**
 * A test on a fresh page, which must make no error, break no policy and call no other host.
 * @param {string} name @param {(page: Page) => Promise<void>} use
 * @param {import('playwright-core').BrowserContextOptions & { skip?: boolean }} options
 */
function pageTest(name, use, { skip, ...options } = {}) {
  test(name, { skip }, async () => {
    const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, reducedMotion: 'reduce', ...options });
    /** @type {string[]} */
    const faults = [];
    page.setDefaultTimeout(20_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
    page.on('request', (request) => /^(blob:)?http:\/\/127\.0\.0\.1:|^data:/.test(request.url()) || faults.push(request.url()));
    await page.goto(server.url);
    await use(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}

/** @param {Page} page @param {string} name @param {Buffer} bytes */
async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(([name, base64]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
    return transfer;
  }, [name, bytes.toString('base64')]);
  await page.dispatchEvent('body', 'drop', { dataTransfer });
}

/** @param {Page} page */
async function download(page) {
  const [saved] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
  return readFileSync(await saved.path());
}

/** @param {Page} page @param {string} selector @param {string} text */
const shows = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();

/** @param {Page} page @param {string} name */
async function picture(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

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
  await picture(page, 'sample');
  await page.selectOption('#bake-form [name=format]', 'raw');
  const flags = '--fps 30 --format raw --clip Walk --clip Run --clip Attack --clip Dodge --loop Walk --exclude Shovel';
  await shows(page, '#cli', flags);
  assert.ok((await download(page)).equals(framekiln('bake', SAMPLE, '-o', '-', ...flags.split(' '))));
}, { colorScheme: 'dark' });

pageTest('names stay text, and the copied commands give the same bytes', async (page) => {
  const [folder, name, clip] = [join(scratch, 'names'), `-it's $(touch x); "a,b".glb`, '<img src=x>`touch y`\'$a'];
  const bytes = readFileSync(SAMPLE);
  const json = Buffer.from(bytes.toString('utf8', 20, 20 + bytes.readUInt32LE(12)).replace('"Idle"', () => JSON.stringify(clip)));
  const model = Buffer.concat([bytes.subarray(0, 20), json, bytes.subarray(20 + bytes.readUInt32LE(12))]);
  model.writeUInt32LE(model.length, 8);
  model.writeUInt32LE(json.length, 12);
  mkdirSync(folder);
  writeFileSync(join(folder, name), model);
  await drop(page, name, model);
  await shows(page, '#clips', clip);
  await page.click('#toggle-clips');
  await shows(page, '#cli', '--clip');
  const expected = await download(page);
  for (const id of ['#cli', '#curl']) {
    execFileSync('sh', ['-c', await page.textContent(id) ?? ''], { cwd: folder, stdio: 'pipe', env: { PATH: `${dirname(binary)}:${process.env.PATH}` } });
  }
  const made = readdirSync(folder).filter((file) => file !== name);
  assert.ok(made.length > 0 && made.every((file) => file.endsWith('_baked.json') && readFileSync(join(folder, file)).equals(expected)), String(made));
});

pageTest('a BTK follows its JSON as it is edited', async (page) => {
  const btk = framekiln('btk', 'samples/lava.btk.json', '-');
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
  await drop(page, 'lava.glb', framekiln('btk', 'samples/lava.btk.json', '-', '--format', 'gltf'));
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
  await picture(page, 'phone');
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}, { viewport: { width: 360, height: 740 } });

pageTest('the API reference works offline', async (page) => {
  await page.click('text=API');
  await shows(page, '.opblock-summary-path', '/inspect');
});

pageTest('real files open: large, in a folder, and from a game', async (page) => {
  for (const [input, path, facts] of [
    ['#files', 'gltf/KayKit-Knight/Knight.glb', '7,024 vertices'],
    ['#folder', 'gltf/Fox-separate', '1,728 vertices'],
    ['#files', 'btk/real/04_tobikomi-8cb4412b.btk', '79 frames'],
  ]) {
    await page.reload();
    await page.setInputFiles(input, join(corpus ?? '', path));
    await shows(page, '#facts', facts);
    await shows(page, '#frame', '/');
    await page.fill('#scrub', '8');
    await picture(page, basename(path));
  }
}, { skip: !corpus });
