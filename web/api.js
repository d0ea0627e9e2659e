// Calls the public API.

/**
 * @typedef {object} Upload
 * @property {string} name
 * @property {Blob} data
 * @property {string} [id] Tells apart files that have the same name.
 * @property {string} [field] The form field, which is `file` unless given.
 * @property {string} [onDisk] The file's name in the commands to copy, if that is not `name`.
 *
 * @typedef {[string, string][]} Options
 * @typedef {'bake' | 'btk' | 'pack' | 'preview'} Route
 * @typedef {{ route: Route, files: Upload[], options: Options }} Call
 * @typedef {{ code: string, message: string }} Warning
 *
 * @typedef {{ type: string, enum?: string[], default?: unknown }} Schema
 * @typedef {{ name: string, description: string, schema: Schema, 'x-formats'?: string[] }} Parameter
 * @typedef {Record<string, Parameter[]>} Description The options of each route.
 *
 * @typedef {{ index: number, name: string, pattern: string, under: number | null, vertices: number }} NodeInfo
 * @typedef {{ name: string, pattern: string, durationSeconds: number }} ClipInfo
 * @typedef {{ scenes: string[], scene: number | null, nodes: NodeInfo[], clips: ClipInfo[], vertices: number, faces: number,
 *   frames: number, simplificationError?: number, expectedBytes: number }} ModelInfo
 * @typedef {{ path: string, jsonPath?: string, summary?: string, model?: string, warnings: Warning[] }} Member
 * @typedef {{ kind: string, name: string, warnings?: Warning[], members?: Member[] } & Partial<ModelInfo>} Inspection
 * @typedef {{ firstFace: number, faceCount: number, alphaMode: string, doubleSided: boolean }} Part
 * @typedef {{ choices: ModelInfo, outputName: string, faces: number[], colors: number[], hasFaceColors: boolean, parts: Part[],
 *   fps: number, frameCount: number, stride: number, frames: number[][] }} ModelPreview
 * @typedef {{ inspection: Inspection, json?: string, model?: ModelPreview }} Preview
 *
 * @typedef {Record<string, any>} Sampled One record of an animation, with a list of numbers for each track.
 * @typedef {{ type?: string, loop_mode: number, duration: number } & Record<string, any>} Frames
 */

/** The statuses that are worth a retry: a proxy's for a server that is away, and the server's own when it is busy. */
const TRY_AGAIN_STATUSES = [502, 503, 504];

/** A refusal, or with the code `unreachable` or `busy` a failure that may pass. */
export class Problem extends Error {
  /** @param {{ code: string, detail: string, option?: string, file?: string, line?: number, column?: number }} fields */
  constructor({ code, detail, option, file, line, column }) {
    super(detail);
    this.code = code;
    this.option = option;
    this.file = file;
    this.line = line;
    this.column = column;
  }
}

/** Turns any error into a problem. Fetching fails with a TypeError, and reading a body that was cut off with a SyntaxError. @param {unknown} error */
export function asProblem(error) {
  if (error instanceof Problem) return error;
  const isOfTheNetwork = error instanceof TypeError || error instanceof SyntaxError;
  if (isOfTheNetwork) return new Problem({ code: 'unreachable', detail: 'The connection to the server failed.' });
  return new Problem({ code: 'page', detail: error instanceof Error ? error.message : String(error) });
}

/** @param {Response} response */
async function refusalOf(response) {
  const detail = `The server answered ${response.status}.`;
  if (TRY_AGAIN_STATUSES.includes(response.status)) return new Problem({ code: 'busy', detail });
  return new Problem({ code: 'server', detail, ...await response.json().catch(() => ({})) });
}

/** @param {string} path */
export async function get(path) {
  const response = await fetch(path);
  if (!response.ok) throw await refusalOf(response);
  return response;
}

/** @param {Call} call @param {string} token @param {AbortSignal} signal */
export async function post({ route, files, options }, token, signal) {
  const body = new FormData();
  for (const { name, data, field = 'file' } of files) body.append(field, data, name);
  for (const [name, value] of options) body.append(name, value);
  // A header holds bytes, and not text.
  const tokenBytes = String.fromCharCode(...new TextEncoder().encode(token));
  const headers = token ? { authorization: `Bearer ${tokenBytes}` } : undefined;
  const response = await fetch(route, { method: 'POST', body, headers, signal });
  if (!response.ok) throw await refusalOf(response);
  return response;
}

/** @returns {Promise<Description>} */
export async function fetchDescription() {
  const { paths } = await (await get('openapi.json')).json();
  return Object.fromEntries(Object.entries(paths).map(([path, methods]) => [path.slice(1), methods.post?.parameters ?? []]));
}

/** @param {Response} response @returns {Warning[]} */
export const warningsOf = (response) => JSON.parse(response.headers.get('x-warnings') ?? '[]');

/** A response's notes: what the service did not check, or renamed. @param {Response} response @returns {string[]} */
export const notesOf = (response) => JSON.parse(response.headers.get('x-notes') ?? '[]');
