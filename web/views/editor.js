// The JSON editor, with line numbers and a mark on the line of a mistake.
import { savedTextName } from '../calls.js';
import { byId, setText, showMessage, whenChanged } from '../dom.js';
import { saveBlob } from '../download.js';
import { changeWork, state } from '../state.js';
import { shownPath, shownText, withText } from '../work.js';

const INDENT = '    ';

const text = byId('json', HTMLTextAreaElement);
const editor = byId('editor', HTMLElement);
const jump = byId('jump', HTMLButtonElement);
/** The position of the mistake in the JSON, if there is one. @type {{ line: number, column: number } | undefined} */
let position;
/** After Escape, Tab leaves the editor, as it does everywhere else. */
let tabLeaves = false;

/** @param {import('./view.js').View} view */
export function renderEditor({ work, problem, problemPlace }) {
  const shown = shownText(work);
  text.disabled = shown === undefined;
  byId('save-json', HTMLButtonElement).disabled = shown === undefined;
  if (text.value !== (shown ?? '')) text.value = shown ?? '';
  rewind(work.id, shownPath(work));
  numberLines(text.value.split('\n').length);
  setText(byId('json-name', HTMLElement), shownPath(work) ?? '');

  const mistake = problemPlace === 'editor' ? problem : undefined;
  const isInThisText = mistake?.file === shownPath(work);
  position = isInThisText && mistake?.line ? { line: mistake.line, column: mistake.column ?? 1 } : undefined;
  text.ariaInvalid = String(mistake !== undefined);
  byId('mistake', HTMLElement).hidden = !mistake;
  showMessage(byId('mistake-text', HTMLElement), isInThisText ? withoutFileAndLine(mistake) : mistake?.message);
  jump.hidden = !position;
  setText(jump, position ? `Line ${position.line}, column ${position.column}` : '');
  byId('mark', HTMLElement).hidden = !position;
  editor.style.setProperty('--marked-line', String(position?.line ?? 0));
}

/** A problem's message without its file, line and column, which the editor shows itself. @param {import('../api.js').Problem} [problem] */
function withoutFileAndLine(problem) {
  return problem?.message.replace(`${problem.file}: `, '').replace(`line ${problem.line} column ${problem.column}: `, '');
}

const rewind = whenChanged((/** @type {string} */ _workId, /** @type {string | undefined} */ _path) => {
  text.setSelectionRange(0, 0);
  text.scrollTo(0, 0);
});

const numberLines = whenChanged((/** @type {number} */ count) => {
  byId('line-numbers', HTMLElement).textContent = Array.from({ length: count }, (_, index) => index + 1).join('\n');
  editor.style.setProperty('--digits', String(String(count).length));
});

/** Inserts text at the cursor. Unlike setting the value, this can be undone. @param {string} inserted */
const type = (inserted) => document.execCommand('insertText', false, inserted);

/** Indents the selected lines, or takes an indent away. @param {boolean} outwards */
function indent(outwards) {
  const { value, selectionStart, selectionEnd } = text;
  if (!outwards && !value.slice(selectionStart, selectionEnd).includes('\n')) return type(INDENT);
  const start = value.slice(0, selectionStart).lastIndexOf('\n') + 1;
  const lineEnd = value.indexOf('\n', Math.max(selectionStart, selectionEnd - 1));
  const end = lineEnd < 0 ? value.length : lineEnd;
  const lines = value.slice(start, end).replace(outwards ? /^( {1,4}|\t)/gm : /^/gm, outwards ? '' : INDENT);
  text.setSelectionRange(start, end);
  type(lines);
  text.setSelectionRange(start, start + lines.length);
}

text.oninput = () => changeWork((work) => withText(work, text.value));
text.onscroll = () => editor.style.setProperty('--scrolled', `${text.scrollTop}px`);
text.addEventListener('keydown', (event) => {
  if (event.key === 'Tab' && !tabLeaves) {
    event.preventDefault();
    indent(event.shiftKey);
  }
  if (event.key !== 'Shift') tabLeaves = event.key === 'Escape';
});

jump.onclick = () => {
  if (!position) return;
  const lines = text.value.split('\n');
  const linesBefore = lines.slice(0, position.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
  // The column counts characters, and the text area UTF-16 units.
  const inLine = [...lines[position.line - 1] ?? ''].slice(0, position.column - 1).join('').length;
  text.setSelectionRange(linesBefore + inLine, linesBefore + inLine + 1);
  text.focus();
  text.scrollTop = (position.line - 1) * parseFloat(getComputedStyle(text).lineHeight) - text.clientHeight / 2;
};

// Saving the JSON works without the server, and whatever mistakes the text has.
byId('save-json', HTMLElement).onclick = () => {
  if (!state.work) return;
  saveBlob(new Blob([text.value]), savedTextName(state.work).split('/').at(-1) ?? '');
  if (state.work.kind === 'animation') changeWork((work) => ({ ...work, isSaved: true }));
};
