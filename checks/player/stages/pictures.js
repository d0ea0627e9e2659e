// Runs in the page: takes pictures, measures how they differ, and shows them for a screenshot.

export const SIDE = 256;
/** Of 255. A pixel differs if any channel is off by more. */
const THRESHOLD = 16;

/** Call it in the task that drew the canvas, since WebGL then clears it. @param {HTMLCanvasElement} canvas */
export function picture(canvas) {
  const context = new OffscreenCanvas(SIDE, SIDE).getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('no 2D canvas');
  context.drawImage(canvas, 0, 0);
  return context.getImageData(0, 0, SIDE, SIDE);
}

/** @param {ImageData} a @param {ImageData} b @param {number} at */
const differs = (a, b, at) => [at, at + 1, at + 2].some((index) => Math.abs(a.data[index] - b.data[index]) > THRESHOLD);

/**
 * The pixels that differ, as a percentage of those that either picture has drawn on, and a picture of them.
 * @param {ImageData} expected
 * @param {ImageData} actual
 * @param {ImageData} empty The stage without a model.
 */
export function difference(expected, actual, empty) {
  const marks = new ImageData(SIDE, SIDE);
  let drawn = 0;
  let different = 0;
  for (let at = 0; at < marks.data.length; at += 4) {
    if (!differs(expected, empty, at) && !differs(actual, empty, at)) continue;
    drawn++;
    const wrong = differs(expected, actual, at);
    if (wrong) different++;
    marks.data.set(wrong ? [255, 0, 0, 255] : [220, 220, 220, 255], at);
  }
  if (drawn < SIDE) throw new Error(`only ${drawn} pixels were drawn`);
  return { percent: (100 * different) / drawn, marks };
}

/** Adds a column to the page. @param {...ImageData} pictures */
export function show(...pictures) {
  const canvas = document.createElement('canvas');
  canvas.width = SIDE;
  canvas.height = SIDE * pictures.length;
  pictures.forEach((image, row) => canvas.getContext('2d')?.putImageData(image, 0, row * SIDE));
  document.body.style.whiteSpace = 'nowrap';
  document.body.append(canvas);
}
