// Small helpers for the page. Text only ever goes in as text.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children
 */
export function create(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** Turns a server's message into nodes, with the text between backticks as code. @param {string} message */
export const messageNodes = (message) => message.split(/`([^`]+)`/).map((part, index) => (index % 2 ? create('code', {}, part) : part));

/** Shows a message, or hides the element if there is none. @param {HTMLElement} element @param {string} [message] */
export function showMessage(element, message = '') {
  element.hidden = message === '';
  // A screen reader announces an alert each time that it is written.
  if (element.dataset.message === message) return;
  element.dataset.message = message;
  element.replaceChildren(...messageNodes(message));
}

/** Sets an element's text only if it differs, so that a selection in it survives. @param {HTMLElement} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Returns a function that calls `action` only if its arguments differ from those of the previous call.
 * @template {unknown[]} T
 * @param {(...values: T) => void} action
 * @returns {(...values: T) => void}
 */
export function whenChanged(action) {
  /** @type {T | undefined} */
  let last;
  return (...values) => {
    if (last?.every((value, index) => value === values[index])) return;
    last = values;
    action(...values);
  };
}

const SIZE_UNITS = ['bytes', 'kB', 'MB', 'GB', 'TB'];

/** @param {number} bytes */
export function fileSize(bytes) {
  const digits = Math.log10(Math.max(1, bytes));
  const power = Math.min(SIZE_UNITS.length - 1, Math.floor(digits / 3));
  const rounded = Number((bytes / 1000 ** power).toPrecision(3));
  return `${rounded} ${SIZE_UNITS[power]}`;
}

/** @param {number} count @param {string} one @param {string} [many] */
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
