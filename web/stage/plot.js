// One track's curve. The line at the frame that is shown comes from the style sheet.
import { create } from '../dom.js';

/** @param {string} tag @param {Record<string, string | number>} attributes */
function svg(tag, attributes) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {string} name @param {number[]} values One a frame, and not all the same. @param {boolean} isStepped */
export function plot(name, values, isStepped) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const caption = `${name}: ${Number(low.toFixed(3))} to ${Number(high.toFixed(3))}`;
  // X is the frame. The curve lies between y = 0 and y = 1, with a margin above and below.
  const points = values.map((value, frame) => {
    const y = (high - value) / (high - low);
    return isStepped ? `${frame},${y} ${frame + 1},${y}` : `${frame},${y}`;
  });
  const picture = svg('svg', { viewBox: `0 -0.1 ${values.length - 1} 1.2`, preserveAspectRatio: 'none', 'aria-hidden': 'true' });
  picture.append(svg('polyline', { points: points.join(' ') }));
  return create('figure', {}, create('figcaption', { className: 'quiet' }, caption), create('div', { className: 'cursor' }, picture));
}
