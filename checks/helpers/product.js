// Runs the built product, and finds the samples and the corpus. Paths start at the project's root.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const SAMPLE = 'samples/ember.glb';
export const BTK_SAMPLE = 'samples/lava.btk.json';
export const ARCHIVE_SAMPLE = 'samples/pond.szs';
const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;

export const binary = resolve(process.env.FRAMEKILN ?? 'target/release/framekiln');
export const corpus = existsSync('../shared/corpus') ? resolve('../shared/corpus') : undefined;
if (!corpus) console.log('There is no corpus: this check runs on the samples alone.');
/** A folder that is removed when the process ends. */
export const scratch = mkdtempSync(join(tmpdir(), 'framekiln-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

/** Runs it, and returns its standard output. It throws on a refusal. @param {...string} words */
export const framekiln = (...words) => execFileSync(binary, words, { maxBuffer: MAX_OUTPUT_BYTES, stdio: 'pipe' });

/**
 * The files under a folder of the corpus that match; none without a corpus.
 * @param {string} folder
 * @param {RegExp} pattern
 */
export function corpusFiles(folder, pattern) {
  if (!corpus) return [];
  const root = join(corpus, folder);
  const names = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) => pattern.test(name));
  assert.ok(names.length > 0, `nothing in ${folder} matches ${pattern}`);
  return names.sort().map((name) => join(root, name));
}

/** Starts a server, on a free port unless `flags` have an address. @param {...string} flags */
export async function serve(...flags) {
  const address = flags.includes('--address') ? [] : ['--address', '127.0.0.1:0'];
  const words = ['serve', ...address, '--log', 'off', ...flags];
  const server = spawn(binary, words, { stdio: ['ignore', 'pipe', 'inherit'] });
  // The first line ends in the server's URL.
  const [line] = await once(server.stdout, 'data');
  const url = String(line).trim().split(' ').at(-1) ?? '';
  const exited = once(server, 'exit');
  function stop() {
    server.kill('SIGINT');
    return exited;
  }
  return { url, stop };
}
