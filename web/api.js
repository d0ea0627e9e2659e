// Calls the public API, and shows what it refuses or warns of.
import { byId, create } from './dom.js';

/**
 * @typedef {{ name: string, data: Blob }} Upload
 * @typedef {[string, string][]} Options
 * @typedef {{ route: 'bake' | 'btk' | 'inspect', files: Upload[], options: Options }} Call
 * @typedef {{ code: string, message: string }} Warning
 */

export const token = byId('token', HTMLInputElement);
const refusal = byId('refusal', HTMLElement);
const UNAUTHORIZED = 401;

/**
 * Throws the problem's detail if the server refuses.
 * @param {Call} call
 * @param {AbortSignal} signal
 */
export async function post({ route, files, options }, signal) {
  const body = new FormData();
  for (const { name, data } of files) body.append('file', data, name);
  for (const [name, value] of options) body.append(name, value);
  const headers = token.value ? { authorization: `Bearer ${token.value}` } : undefined;
  const response = await fetch(route, { method: 'POST', body, headers, signal });
  byId('token-form', HTMLElement).hidden = response.status !== UNAUTHORIZED;
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }));
  throw new Error(problem.detail, { cause: problem.code });
}

/** @param {Response} response @returns {Warning[]} */
export const warningsOf = (response) => JSON.parse(response.headers.get('x-warnings') ?? '[]');

/** @param {Response} response */
export function fileNameOf(response) {
  const disposition = response.headers.get('content-disposition') ?? '';
  const [, plain, escaped] = /filename="(.*?)"(?:.*''(.*))?/.exec(disposition) ?? [];
  return escaped ? decodeURIComponent(escaped) : plain;
}

/** @param {Warning[]} warnings */
export function showWarnings(warnings) {
  byId('warnings', HTMLElement).replaceChildren(...warnings.map(({ message }) => create('li', {}, message)));
}

/** Runs one piece of work at a time: a new one cancels the last. A failure is shown until the next success. */
export class Latest {
  #controller = new AbortController();
  /** @type {Latest | undefined} */
  static #failed;

  cancel() {
    this.#controller.abort();
  }

  /**
   * @param {(signal: AbortSignal) => Promise<void>} work
   * @param {number} [delay] Milliseconds to wait for more typing.
   */
  async run(work, delay = 0) {
    this.cancel();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    try {
      if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
      signal.throwIfAborted();
      await work(signal);
      if (Latest.#failed === this) Latest.clearRefusal();
    } catch (error) {
      if (signal.aborted || !(error instanceof Error) || error.name === 'AbortError') return;
      Latest.#failed = this;
      refusal.textContent = error.message;
      refusal.hidden = false;
    }
  }

  static clearRefusal() {
    refusal.hidden = true;
  }
}
