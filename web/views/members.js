// The list of an archive's animations, with the warnings of each.
import { byId, counted, create, setText, whenChanged } from '../dom.js';
import { changeWork } from '../state.js';
import { animationsOf } from '../work.js';

/** @typedef {import('../api.js').Member} Member */

const search = byId('member-search', HTMLInputElement);
/** @type {{ member: Member, button: HTMLButtonElement, status: HTMLElement }[]} */
let rows = [];

/** @param {import('./view.js').View} view */
export function renderMembers({ work }) {
  list(work.members);
  for (const [index, { member, button, status }] of rows.entries()) {
    const isEdited = (member.jsonPath ?? '') in work.edits;
    const hasFindings = !isEdited && member.warnings.length > 0;
    button.ariaCurrent = String(index === work.shown);
    status.className = isEdited ? 'edited' : hasFindings ? 'warned' : 'quiet';
    setText(status, isEdited ? 'edited' : hasFindings ? counted(member.warnings.length, 'warning') : member.summary ?? '');
  }
  const withFindings = animationsOf(work).filter(({ warnings }) => warnings.length > 0).length;
  const findings = withFindings > 0 ? `${withFindings} with warnings` : 'none with warnings';
  setText(byId('member-count', HTMLElement), `${rows.length} among ${counted(work.members?.length ?? 0, 'member')}, ${findings}`);
}

const list = whenChanged((/** @type {Member[] | undefined} */ members = []) => {
  rows = members.filter(({ jsonPath }) => jsonPath).map((member, shown) => {
    const status = create('span', {});
    const onclick = () => changeWork((work) => ({ ...work, shown }));
    return { member, status, button: create('button', { type: 'button', onclick }, create('span', {}, member.path), status) };
  });
  // A member that cannot be opened is listed only if there is something to say of it.
  const others = members.filter(({ jsonPath }) => !jsonPath).flatMap(({ path, warnings }) => warnings.map(({ message }) => `${path}: ${message}`));
  const notes = others.map((text) => create('p', { className: 'warned' }, text));
  // Members with warnings come first, since they would be hard to find among hundreds.
  const sorted = rows.toSorted((a, b) => Math.sign(b.member.warnings.length) - Math.sign(a.member.warnings.length));
  byId('members', HTMLElement).replaceChildren(...sorted.map(({ button }) => button), ...notes);
  search.value = '';
});

search.oninput = () => {
  const wanted = search.value.trim().toLowerCase();
  for (const { member, button } of rows) button.hidden = !member.path.toLowerCase().includes(wanted);
};
