// Fetches whatever the state lacks: at most one request for a change, and none for an answer that is cached.
import { Problem, asProblem, fetchDescription, get, post, warningsOf } from './api.js';
import { keyOf, previewCall } from './calls.js';
import { fileSize } from './dom.js';
import { open } from './opening.js';
import { state, update } from './state.js';
import { withOriginal } from './work.js';

/**
 * @typedef {import('./state.js').Answer} Answer
 * @typedef {{ key: unknown, label: string, delay: number, run: (signal: AbortSignal) => Promise<void> }} Task
 */

/** How long a change waits for more typing or ticking. */
const SETTLING_MS = 200;
const RETRY_MS = 1500;
/** A request that breaks this often, although the server answers others, is not sent again. */
const MOST_BROKEN_TRIES = 3;
const BREAKS_EACH_TIME = 'The connection breaks each time that this is sent. The files may be too large for the server or a proxy.';
/** The most coordinates that the cached answers hold together. */
const MOST_KEPT_NUMBERS = 40e6;
const MOST_KEPT_ANSWERS = 100;

/** The cached answers by key, the least recently used first. @type {Map<string, Answer>} */
const answers = new Map();
/** @type {{ key: unknown, controller: AbortController } | undefined} */
let running;
/** The request that last broke, and how often in a row. @type {{ key: unknown, count: number }} */
let broken = { key: undefined, count: 0 };

/** Starts the request that the state needs, if any. Call this whenever the state has changed. */
export function load() {
  const kept = keptAnswer();
  if (kept && kept !== state.answer) return show(kept);
  const task = nextTask();
  if (task?.key === running?.key) return;
  running?.controller.abort();
  running = task && { key: task.key, controller: new AbortController() };
  if (task && running) run(task, running.controller.signal);
  update({ loading: task?.label });
}

function keptAnswer() {
  const { work, description, answer } = state;
  if (!work || !description) return undefined;
  const key = keyOf(work, description);
  return answer?.key === key ? keep(answer) : answers.get(key);
}

/** @param {Answer} answer */
function keep(answer) {
  answers.delete(answer.key);
  answers.set(answer.key, answer);
  const countNumbers = (/** @type {Answer} */ { preview }) => (preview?.model?.frames ?? []).reduce((sum, frame) => sum + frame.length, 0);
  let numbers = [...answers.values()].reduce((sum, kept) => sum + countNumbers(kept), 0);
  for (const [key, oldest] of answers) {
    if (oldest === answer || (numbers <= MOST_KEPT_NUMBERS && answers.size <= MOST_KEPT_ANSWERS)) break;
    answers.delete(key);
    numbers -= countNumbers(oldest);
  }
  return answer;
}

/** @param {Answer} answer */
function show(answer) {
  const choices = answer.preview?.model?.choices;
  update({ answer, refusal: undefined, work: state.work && choices ? { ...state.work, choices } : state.work });
}

/** @returns {Task | undefined} */
function nextTask() {
  const { blocked, description, opening, work, answer, refusal } = state;
  if (blocked === 'needs_token') return undefined;
  if (blocked === 'unreachable') return { key: 'reconnect', label: '', delay: RETRY_MS, run: reconnect };
  if (!description) return { key: 'describe', label: '', delay: 0, run: async () => update({ description: await fetchDescription() }) };
  if (opening) return { key: opening, label: `Opening ${sizeOf(opening)}`, delay: 0, run: (signal) => open(opening, description, signal) };

  const call = work && previewCall(work, description);
  if (!work || !call) return undefined;
  const key = keyOf(work, description);
  if (key === answer?.key || key === refusal?.key) return undefined;
  return { key, label: `Sending ${sizeOf(call.files)}`, delay: answer || refusal ? SETTLING_MS : 0, run: (signal) => fetchAnswer(call, key, signal) };
}

/** @param {import('./api.js').Upload[]} files */
const sizeOf = (files) => fileSize(files.reduce((sum, { data }) => sum + data.size, 0));

/** @param {Task} task @param {AbortSignal} signal */
async function run(task, signal) {
  try {
    await new Promise((resolve) => setTimeout(resolve, task.delay));
    signal.throwIfAborted();
    await task.run(signal);
  } catch (error) {
    if (signal.aborted) return;
    running = undefined;
    fail(task, asProblem(error));
  }
}

/** @param {Task} task @param {Problem} failure */
function fail(task, failure) {
  const isOfTheServer = !state.description || state.blocked !== undefined;
  if (failure.code === 'unreachable' && !isOfTheServer) broken = { key: task.key, count: broken.key === task.key ? broken.count + 1 : 1 };
  const breaksEachTime = failure.code === 'unreachable' && !isOfTheServer && broken.count >= MOST_BROKEN_TRIES;
  const problem = breaksEachTime ? new Problem({ code: 'page', detail: BREAKS_EACH_TIME }) : failure;

  const loading = undefined;
  if (problem.code === 'unauthorized') update({ loading, blocked: 'needs_token' });
  else if (isOfTheServer || ['unreachable', 'busy'].includes(problem.code)) update({ loading, blocked: 'unreachable' });
  else if (state.opening) update({ loading, opening: undefined, refused: { files: state.opening, problem } });
  else update({ loading, refusal: { key: String(task.key), problem } });
}

async function reconnect() {
  await get('readyz');
  update({ blocked: undefined });
}

/** @param {import('./api.js').Call} call @param {string} key @param {AbortSignal} signal */
async function fetchAnswer(call, key, signal) {
  const response = await post(call, state.token, signal);
  const body = await response.json();
  signal.throwIfAborted();
  if (call.route === 'btk') return show({ key, frames: body, warnings: warningsOf(response) });

  /** @type {import('./api.js').Preview} */
  const preview = body;
  if (preview.model) return show({ key, preview, warnings: preview.inspection.warnings ?? [] });
  update({ work: state.work && withOriginal(state.work, preview.json ?? '') });
}
