// What the views need to know of the open files and options, derived once for each change.
import { keyOf, offeredParameters } from '../calls.js';
import { animationsOf, shownPath } from '../work.js';

/**
 * @typedef {object} View
 * @property {import('../work.js').Work} work
 * @property {import('../api.js').Description} description
 * @property {import('../state.js').Answer} [answer] The server's answer, if it is for the current files and options.
 * @property {import('../api.js').Warning[]} warnings
 * @property {import('../api.js').Problem} [problem]
 * @property {'option' | 'editor' | 'stage' | 'download'} [problemPlace] The part of the page that shows the problem.
 */

/** @param {import('../state.js').State} state @returns {View | undefined} */
export function viewOf({ work, description, answer: latest, refusal, download }) {
  if (!work || !description) return undefined;
  const key = keyOf(work, description);
  const answer = latest?.key === key ? latest : undefined;
  const ownProblem = refusal?.key === key ? refusal.problem : undefined;
  const problem = ownProblem ?? download?.problem;
  const view = { work, description, answer, warnings: warningsOf(work, answer), problem };
  if (!problem) return view;

  const isOfAnOption = offeredParameters(work, description).some(({ name }) => name === problem.option);
  if (isOfAnOption) return { ...view, problemPlace: 'option' };
  if (!ownProblem) return { ...view, problemPlace: 'download' };
  return { ...view, problemPlace: work.kind === 'model' ? 'stage' : 'editor' };
}

/** @param {import('../work.js').Work} work @param {import('../state.js').Answer} [answer] */
function warningsOf(work, answer) {
  const member = animationsOf(work)[work.shown];
  const isEdited = (shownPath(work) ?? '') in work.edits;
  return (member && !isEdited ? member.warnings : answer?.warnings) ?? [];
}
