// The options, as fields that are built from the API's description.
import { formatOf, offeredParameters, routeOf } from '../calls.js';
import { byId, create, messageNodes, showMessage, whenChanged } from '../dom.js';
import { changeWork } from '../state.js';
import { withOptions, withoutTicks } from '../work.js';

/**
 * @typedef {import('../api.js').Parameter} Parameter
 * @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control
 * @typedef {{ parameter: Parameter, element: HTMLElement, control: Control, message: HTMLElement }} Field
 */

/** The options that are always visible, in this order. The rest are under "More options". */
const MAIN_OPTIONS = ['format', 'fps', 'target', 'max_faces', 'speed', 'ndigits'];
/** Options without a field: the lists of clips and nodes set the first four, and the page adds no member to an archive. */
const WITHOUT_FIELD = ['clip', 'loop', 'exclude', 'node', 'add'];

const mainFields = byId('main-options', HTMLElement);
const moreFields = byId('more-options', HTMLElement);
const more = byId('more', HTMLDetailsElement);
/** @type {Field[]} */
let fields = [];

/** @param {import('./view.js').View} view */
export function renderOptions({ work, description, answer, problem, problemPlace }) {
  build(work.id, description[routeOf(work)], JSON.stringify([work.choices?.scenes, work.choices?.scene]));
  const offered = offeredParameters(work, description);
  for (const field of fields) {
    const { name } = field.parameter;
    const isWrong = problemPlace === 'option' && problem?.option === name;
    field.element.hidden = !offered.includes(field.parameter);
    field.control.ariaInvalid = String(isWrong);
    showValues(field, name === 'format' ? [formatOf(work, description)] : work.options[name]);
    showProblem(field, isWrong ? problem.message.replace(`${problem.file}: `, '') : '');
  }
  if (answer?.frames) offerGltf(answer.frames.type === undefined);

  const moreInUse = fields.filter(({ element, parameter }) => !element.hidden && moreFields.contains(element) && parameter.name in work.options);
  byId('more-in-use', HTMLElement).textContent = moreInUse.map(({ parameter }) => parameter.name).join(', ');
}

const build = whenChanged((/** @type {string} */ _workId, /** @type {Parameter[]} */ parameters, /** @type {string} */ scenesJson) => {
  const [scenes, defaultScene] = JSON.parse(scenesJson);
  const needsField = (/** @type {Parameter} */ { name }) => !WITHOUT_FIELD.includes(name) && (name !== 'scene' || scenes?.length > 1);
  fields = parameters.filter(needsField).map((parameter) => {
    return createField(parameter, parameter.name === 'scene' ? sceneSelect(scenes, defaultScene) : createControl(parameter));
  });
  const named = (/** @type {string} */ name) => fields.filter(({ parameter }) => parameter.name === name);
  const others = fields.filter(({ parameter }) => !MAIN_OPTIONS.includes(parameter.name));
  mainFields.replaceChildren(...MAIN_OPTIONS.flatMap(named).map(({ element }) => element));
  moreFields.replaceChildren(...others.map(({ element }) => element));
});

/** @param {string[]} scenes @param {number} shownScene */
function sceneSelect(scenes, shownScene) {
  const select = create('select', {}, ...scenes.map((name, index) => new Option(name, String(index))));
  select.dataset.unset = String(shownScene);
  return select;
}

/** Makes an option's control. A number gets a text field, so that the server can say what is wrong with `30-`. @param {Parameter} parameter @returns {Control} */
function createControl({ name, schema }) {
  if (schema.type === 'array') return create('textarea', { rows: 1, spellcheck: false, placeholder: 'one on each line' });
  if (schema.type === 'boolean' && schema.default !== undefined) return create('input', { type: 'checkbox' });
  const choices = schema.type === 'boolean' ? ['true', 'false'] : schema.enum;
  if (!choices) {
    const inputMode = schema.type === 'string' ? 'text' : 'decimal';
    return create('input', { inputMode, spellcheck: false, autocomplete: 'off', placeholder: String(schema.default ?? '') });
  }
  const blank = schema.default === undefined && name !== 'format' ? [new Option('default', '')] : [];
  const select = create('select', {}, ...blank, ...choices.map((choice) => new Option(choice)));
  select.dataset.unset = String(schema.default ?? '');
  return select;
}

/** @param {Parameter} parameter @param {Control} control @returns {Field} */
function createField(parameter, control) {
  const { name, description } = parameter;
  const help = create('p', { className: 'help', id: `help-${name}` }, ...messageNodes(description));
  const message = create('p', { className: 'problem', id: `problem-${name}`, role: 'alert', hidden: true });
  const label = create('label', { title: description.replaceAll('`', '') }, create('span', {}, name), control);
  const field = { parameter, control, message, element: create('div', { className: 'field' }, label, help, message) };
  control.name = name;
  control.setAttribute('aria-describedby', `${help.id} ${message.id}`);
  control.oninput = () => changeWork((work) => withOptions(name === 'scene' ? withoutTicks(work) : work, { [name]: valuesOf(field) }));
  return field;
}

/** A field's values, or `undefined` if they are the option's default. @param {Field} field */
function valuesOf({ control, parameter }) {
  if (control instanceof HTMLInputElement && control.type === 'checkbox') {
    return control.checked === parameter.schema.default ? undefined : [String(control.checked)];
  }
  const values = control.value.split('\n').map((line) => line.trim()).filter(Boolean);
  const isDefault = parameter.name !== 'scene' && control.value === control.dataset.unset;
  return values.length === 0 || isDefault ? undefined : values;
}

/** Puts values into a field, unless what the user is typing already means the same. @param {Field} field @param {string[]} [values] */
function showValues(field, values) {
  const { control, parameter } = field;
  if (control instanceof HTMLInputElement && control.type === 'checkbox') {
    control.checked = (values?.[0] ?? String(parameter.schema.default)) === 'true';
  } else if (control instanceof HTMLSelectElement) {
    control.value = values?.[0] ?? control.dataset.unset ?? '';
  } else if (String(valuesOf(field)) !== String(values)) {
    control.value = values?.join('\n') ?? '';
  }
}

/** Shows a problem under its field, and scrolls to the field if the problem is new. @param {Field} field @param {string} text */
function showProblem({ element, message }, text) {
  const isNew = message.hidden && text !== '';
  showMessage(message, text);
  if (!isNew) return;
  if (moreFields.contains(element)) more.open = true;
  message.scrollIntoView({ block: 'nearest' });
}

/** Offers the glTF format only for a BTK, since no other animation converts to it. @param {boolean} isBtk */
function offerGltf(isBtk) {
  const choice = mainFields.querySelector('[name=format]')?.querySelectorAll('option') ?? [];
  for (const option of choice) option.hidden = option.value === 'gltf' && !isBtk;
}

byId('options', HTMLFormElement).onsubmit = (event) => event.preventDefault();
