// Opens the page in Chromium, and does what a user does there. With SCREENSHOTS=DIR, pictures are left in DIR.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';
import { binary, serve } from './product.js';

/** @typedef {import('playwright-core').Page} Page */

const TIMEOUT_MS = 20_000;
const DESKTOP = { width: 1280, height: 800 };
const SOFTWARE_WEBGL = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
const LOCAL_URL = /^(blob:)?http:\/\/127\.0\.0\.1:|^data:/;

const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath, args: SOFTWARE_WEBGL });
const server = await serve();
after(async () => {
  await browser.close();
  server.stop();
});

/** Returns a list that gets each uncaught error, policy violation and request to another host. @param {Page} page */
function recordFaults(page) {
  /** @type {string[]} */
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) faults.push(message.text());
  });
  page.on('request', (request) => {
    if (!LOCAL_URL.test(request.url())) faults.push(request.url());
  });
  return faults;
}

/**
 * A test on a fresh page, which must have no fault. Animations start paused.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} use
 * @param {import('playwright-core').BrowserContextOptions & { skip?: boolean }} options
 */
export function pageTest(name, use, { skip, ...options } = {}) {
  test(name, { skip }, async () => {
    const page = await browser.newPage({ viewport: DESKTOP, reducedMotion: 'reduce', ...options });
    page.setDefaultTimeout(TIMEOUT_MS);
    const faults = recordFaults(page);
    await page.goto(server.url);
    await use(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}

/** Drops a file on the page, or on a part of it. @param {Page} page @param {string} name @param {Buffer} bytes */
export async function drop(page, name, bytes, target = 'body') {
  const dataTransfer = await page.evaluateHandle(({ name, base64 }) => {
    const content = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], name));
    return transfer;
  }, { name, base64: bytes.toString('base64') });
  await page.dispatchEvent(target, 'drop', { dataTransfer });
}

/** Presses Download, or another button that saves a file. @param {Page} page */
export async function download(page, button = '#download') {
  const [saved] = await Promise.all([page.waitForEvent('download'), page.click(button)]);
  return { name: saved.suggestedFilename(), bytes: readFileSync(await saved.path()) };
}

/** Returns a list that gets the route of each upload from now on. @param {Page} page */
export function recordUploads(page) {
  /** @type {string[]} */
  const routes = [];
  page.on('request', (request) => {
    if (request.method() === 'POST') routes.push(new URL(request.url()).pathname);
  });
  return routes;
}

/** Waits until what is shown is up to date. @param {Page} page */
export const settled = (page) => page.locator('#stage:not(.outdated)').waitFor();

/** @param {Page} page */
export async function picture(page) {
  await settled(page);
  // Chromium does not always paint a gradient with the same pixels, so the one behind the canvas is left out.
  await page.locator('#viewer').evaluate((canvas) => canvas.style.setProperty('background-image', 'none'));
  return page.locator('.picture').screenshot();
}

/** Runs a command that the page shows. @param {Page} page @param {'#cli' | '#curl'} selector @param {string} folder */
export async function runShown(page, selector, folder) {
  const command = await page.textContent(selector);
  assert.ok(command, `${selector} is empty`);
  const script = `framekiln() { "$BINARY" "$@"; }; ${command}`;
  execFileSync('sh', ['-c', script], { cwd: folder, stdio: 'pipe', env: { PATH: process.env.PATH, BINARY: binary } });
}

/** Waits for a text, and fails if it never shows. @param {Page} page @param {string} selector @param {string} text */
export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** @param {Page} page @param {string} name */
export async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}
