// One track's curve, with a line at the frame that is shown.
import { create } from './dom.js';

/** @param {string} tag @param {Record<string, string | number>} attributes */
function svg(tag, attributes) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {string} name @param {number[]} values One a frame. */
export function plot(name, values) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const caption = `${name}: ${Number(low.toFixed(3))} to ${Number(high.toFixed(3))}`;
  const points = values.map((value, frame) => `${frame},${(high - value) / (high - low)}`).join(' ');
  // X is the frame. The curve lies between y = 0 and y = 1, with a margin above and below.
  const picture = svg('svg', { viewBox: `0 -0.1 ${values.length - 1} 1.2`, preserveAspectRatio: 'none', 'aria-hidden': 'true' });
  const cursor = svg('line', { y1: -1, y2: 2 });
  picture.append(svg('polyline', { points }), cursor);
  return {
    element: create('figure', {}, create('figcaption', { className: 'quiet' }, caption), picture),
    mark: (/** @type {number} */ frame) => cursor.setAttribute('transform', `translate(${frame})`),
  };
}
