// Reaches the built product, as the JavaScript checks need it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const binary = resolve(process.env.FRAMEKILN ?? 'target/release/framekiln');
export const corpus = existsSync('../shared/corpus') ? resolve('../shared/corpus') : undefined;
export const scratch = mkdtempSync(join(tmpdir(), 'framekiln-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

/** Its standard output. It throws on a refusal. @param {...string} words */
export const framekiln = (...words) => execFileSync(binary, words, { maxBuffer: 2 ** 29, stdio: 'pipe' });

/** The corpus's files under a folder; none without a corpus. @param {string} folder @param {RegExp} pattern */
export function corpusFiles(folder, pattern) {
  const names = corpus ? readdirSync(join(corpus, folder), { recursive: true, encoding: 'utf8' }) : [];
  return names.filter((name) => pattern.test(name)).sort().map((name) => join(corpus ?? '', folder, name));
}

/** Starts a server on a free port. @param {...string} flags */
export async function serve(...flags) {
  const server = spawn(binary, ['serve', '--address', '127.0.0.1:0', '--log', 'off', ...flags], { stdio: ['ignore', 'pipe', 'inherit'] });
  const [line] = await once(server.stdout, 'data');
  return { url: String(line).trim().split(' ').at(-1) ?? '', stop: () => server.kill('SIGINT') };
}
