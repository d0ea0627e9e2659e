// A folder of bundles and pages, served on this machine, and a Chromium page that calls the stages in it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, extname, join, resolve } from 'node:path';
import { after } from 'node:test';
import { pageTest } from '../helpers/browser.js';
import { corpus, framekiln, scratch } from '../helpers/product.js';

/** @typedef {import('playwright-core').Page} Page */

const MEDIA_TYPES = new Map([['.html', 'text/html'], ['.js', 'text/javascript']]);
const MANUAL = readFileSync('docs/player.md', 'utf8');
const VIEWPORT = { width: 800, height: 800 };

/** The manual's code blocks in a language. @param {string} language */
export function manualBlocks(language) {
  const blocks = [...MANUAL.matchAll(/^```(\w*)\n(.*?)^```/gms)];
  return blocks.filter((block) => block[1] === language).map((block) => block[2]);
}

export const site = join(scratch, 'site');
mkdirSync(site);
for (const folder of ['node_modules', 'samples', 'checks', 'web']) symlinkSync(resolve(folder), join(site, folder));
if (corpus) symlinkSync(corpus, join(site, 'corpus'));
symlinkSync(resolve('web/three/player.js'), join(site, 'player.js'));
writeFileSync(join(site, 'manual_babylon.js'), manualBlocks('javascript')[1]);
const importMap = manualBlocks('html')[0].match(/<script type="importmap">.*?<\/script>/s);
writeFileSync(join(site, 'stage.html'), `<!doctype html>${importMap}<body>`);

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url ?? '', 'http://127.0.0.1');
  const body = await readFile(join(site, pathname)).catch(() => undefined);
  response.writeHead(body ? 200 : 404, { 'content-type': MEDIA_TYPES.get(extname(pathname)) ?? 'text/plain' });
  response.end(body);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
after(() => server.close());
const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
export const origin = `http://127.0.0.1:${port}`;

let bakes = 0;

/** Returns the path of the JSON file. @param {string} model @param {string} format @param {string} flags */
export function bake(model, format, flags) {
  const folder = `bundle${bakes++}`;
  framekiln('bake', join(site, model), '--format', format, '--out', join(site, folder), ...flags.split(' '));
  const ending = format === 'vat' ? '-remap_info.json' : '_bones.json';
  return `${folder}/${basename(model, extname(model))}${ending}`;
}

/** On an empty page, where no shader may fail. @param {string} name @param {(page: Page) => Promise<void>} use */
export function stageTest(name, use) {
  pageTest(name, async (page) => {
    await page.goto(`${origin}/stage.html`);
    /** @type {string[]} */
    const faults = [];
    page.on('console', (message) => {
      if (/THREE\.|GL_INVALID|Unable to compile/.test(message.text())) faults.push(message.text());
    });
    await use(page);
    assert.deepEqual(faults, []);
  }, { viewport: VIEWPORT });
}

/**
 * Calls a function of a module in checks/player/stages, in the page.
 * @param {Page} page
 * @param {'three' | 'babylon'} stage
 * @param {string} name
 * @param {object} argument
 * @returns {Promise<any>}
 */
export function call(page, stage, name, argument) {
  const url = `/checks/player/stages/${stage}.js`;
  return page.evaluate(async ({ url, name, argument }) => {
    const module = await import(url);
    return module[name](argument);
  }, { url, name, argument });
}
