// Connects the state to what is fetched, stored and shown.
import { load } from './load.js';
import { onChange, state, update } from './state.js';
import { isKept, restoreToken, restoreWork, saveWork } from './storage.js';
import { renderChoices } from './views/choices.js';
import { renderEditor } from './views/editor.js';
import { renderMembers } from './views/members.js';
import { renderOptions } from './views/options.js';
import { renderOutput } from './views/output.js';
import { renderShell } from './views/shell.js';
import { renderStage } from './views/stage.js';
import { viewOf } from './views/view.js';
import { hasEdits, hasUnsavedChanges } from './work.js';

function render() {
  const view = viewOf(state);
  renderShell(state, view);
  renderStage(state, view);
  if (!view) return;
  renderOptions(view);
  renderChoices(view);
  renderMembers(view);
  renderEditor(view);
  renderOutput(state, view);
}

// Warn before edited text, or changes that could not be stored, are lost: a reload keeps them, but closing the tab does not.
addEventListener('beforeunload', (event) => {
  const { work } = state;
  if (work && hasUnsavedChanges(work) && (hasEdits(work) || !isKept)) event.preventDefault();
});

const work = await restoreWork();
onChange(render);
onChange(() => saveWork(state.work));
onChange(load);
update({ work, token: restoreToken() });
