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

/**
 * A form's fields that are filled in.
 * @param {HTMLFormElement} form
 * @returns {import('./api.js').Options}
 */
export function filledFields(form) {
  return [...new FormData(form)].flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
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
