// A model's lists of clips and nodes, and the list of attached files.
import { byId, counted, create, setText, showMessage, whenChanged } from '../dom.js';
import { removeAttached } from '../opening.js';
import { changeWork } from '../state.js';
import { withOptions } from '../work.js';

/**
 * @typedef {import('../work.js').Work} Work
 * @typedef {import('../api.js').ClipInfo} ClipInfo
 * @typedef {import('../api.js').NodeInfo} NodeInfo
 */

const search = byId('clip-search', HTMLInputElement);
/** @type {{ clip: ClipInfo, row: HTMLElement, wanted: HTMLInputElement, looped: HTMLInputElement }[]} */
let clipRows = [];
/** @type {{ node: NodeInfo, row: HTMLElement, wanted: HTMLInputElement }[]} */
let nodeRows = [];

/** @param {import('./view.js').View} view */
export function renderChoices({ work, problem, problemPlace }) {
  listAttached(work.attached);
  clearSearch(work.id);
  listClips(JSON.stringify(work.choices?.clips ?? []));
  listNodes(JSON.stringify(work.choices?.nodes ?? []));

  const ticked = new Set(tickedClips(work));
  for (const { clip, wanted, looped } of clipRows) {
    wanted.checked = ticked.has(clip.pattern);
    looped.checked = work.options.loop?.includes(clip.pattern) ?? false;
    looped.disabled = !wanted.checked;
  }
  setText(byId('clip-count', HTMLElement), `${ticked.size} of ${clipRows.length}`);
  byId('clip-tools', HTMLElement).hidden = clipRows.length < 2;
  tickNodes(new Set(work.options.exclude));

  const messageFor = (/** @type {string[]} */ options) => (problemPlace === 'option' && options.includes(problem?.option ?? '') ? problem?.message : '');
  showMessage(byId('clips-problem', HTMLElement), messageFor(['clip', 'loop']));
  showMessage(byId('nodes-problem', HTMLElement), messageFor(['exclude', 'node']));
}

/** @param {Work} work */
const tickedClips = (work) => work.options.clip ?? work.choices?.clips.map(({ pattern }) => pattern) ?? [];

/** Turns an empty list into `undefined`, which unsets its option. @param {string[]} patterns */
const orUnset = (patterns) => (patterns.length > 0 ? patterns : undefined);

/** @param {string[] | undefined} list @param {string[]} patterns @param {boolean} isIn */
function toggled(list = [], patterns, isIn) {
  const others = list.filter((pattern) => !patterns.includes(pattern));
  return isIn ? [...others, ...patterns] : others;
}

/** @param {string[]} patterns @param {boolean} isTicked */
function tickClips(patterns, isTicked) {
  changeWork((work) => {
    const ticked = new Set(toggled(tickedClips(work), patterns, isTicked));
    const all = work.choices?.clips.map(({ pattern }) => pattern) ?? [];
    const clip = all.filter((pattern) => ticked.has(pattern));
    const loop = work.options.loop?.filter((pattern) => ticked.has(pattern)) ?? [];
    return withOptions(work, { clip: clip.length < all.length ? clip : undefined, loop: orUnset(loop) });
  });
}

/** @param {'loop' | 'exclude'} option @param {string} pattern @param {boolean} isIn */
function setListed(option, pattern, isIn) {
  changeWork((work) => withOptions(work, { [option]: orUnset(toggled(work.options[option], [pattern], isIn)) }));
}

/** @param {(isTicked: boolean) => void} onChange */
function checkbox(onChange) {
  const box = create('input', { type: 'checkbox' });
  box.onchange = () => onChange(box.checked);
  return box;
}

const labelled = (/** @type {HTMLInputElement} */ box, /** @type {string} */ text) => create('label', { className: 'tick' }, box, text);
const note = (/** @type {string} */ text) => create('span', { className: 'quiet' }, text);

/** Builds the rows of clips. It takes JSON, so that an answer with the same clips leaves the rows, and the focus, as they are. */
const listClips = whenChanged((/** @type {string} */ clipsJson) => {
  clipRows = /** @type {ClipInfo[]} */ (JSON.parse(clipsJson)).map((clip) => {
    const wanted = checkbox((isTicked) => tickClips([clip.pattern], isTicked));
    const looped = checkbox((isTicked) => setListed('loop', clip.pattern, isTicked));
    looped.ariaLabel = `loop ${clip.name}`;
    const row = create('div', {}, labelled(wanted, clip.name), note(`${clip.durationSeconds.toFixed(2)} s`), labelled(looped, 'loop'));
    return { clip, row, wanted, looped };
  });
  byId('clips', HTMLElement).replaceChildren(...clipRows.map(({ row }) => row));
  filterClips();
});

const listNodes = whenChanged((/** @type {string} */ nodesJson) => {
  nodeRows = /** @type {NodeInfo[]} */ (JSON.parse(nodesJson)).map((node) => {
    const wanted = checkbox((isTicked) => setListed('exclude', node.pattern, !isTicked));
    return { node, wanted, row: create('div', {}, labelled(wanted, node.name), note(counted(node.vertices, 'vertex', 'vertices'))) };
  });
  byId('nodes', HTMLElement).replaceChildren(...nodeRows.map(({ row }) => row));
});

/** Ticks the nodes that are baked. A node under an excluded node is excluded too. @param {Set<string>} excluded */
function tickNodes(excluded) {
  const byIndex = new Map(nodeRows.map(({ node }) => [node.index, node]));
  for (const { node, wanted } of nodeRows) {
    let above = byIndex.get(node.under ?? -1);
    while (above && !excluded.has(above.pattern)) above = byIndex.get(above.under ?? -1);
    wanted.disabled = above !== undefined;
    wanted.checked = !wanted.disabled && !excluded.has(node.pattern);
  }
}

const listAttached = whenChanged((/** @type {import('../api.js').Upload[]} */ files) => {
  const rows = files.map((file) => {
    const remove = create('button', { type: 'button', className: 'small', ariaLabel: `Remove ${file.name}`, onclick: () => removeAttached(file) }, 'Remove');
    return create('div', {}, create('span', {}, file.name), remove);
  });
  byId('attached', HTMLElement).replaceChildren(...rows);
  byId('attached-files', HTMLElement).hidden = files.length === 0;
});

const clearSearch = whenChanged((/** @type {string} */ _workId) => {
  search.value = '';
  filterClips();
});

function filterClips() {
  const wanted = search.value.trim().toLowerCase();
  for (const { clip, row } of clipRows) row.hidden = !clip.name.toLowerCase().includes(wanted);
}

/** The patterns of the clips that match the search, which are the ones that "All" and "None" change. */
const foundClips = () => clipRows.filter(({ row }) => !row.hidden).map(({ clip }) => clip.pattern);

search.oninput = filterClips;
byId('all-clips', HTMLElement).onclick = () => tickClips(foundClips(), true);
byId('no-clips', HTMLElement).onclick = () => tickClips(foundClips(), false);
