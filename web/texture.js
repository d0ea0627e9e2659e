// A square of texture, seen through a UV matrix.

const SIDE = 256;
const CELLS = 4;
/** A matrix that flattens the texture has no inverse; this nudge gives it one that looks the same. */
const NUDGE = 1e-4;

/** Lettered cells that get warmer along U and lighter along V, so that any turn or mirror shows. */
export function testPattern() {
  const canvas = new OffscreenCanvas(SIDE, SIDE);
  const [pen, cell] = [/** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d')), SIDE / CELLS];
  Object.assign(pen, { font: `bold ${cell * 0.36}px sans-serif`, textAlign: 'center', textBaseline: 'middle' });
  for (let k = 0; k < CELLS * CELLS; k++) {
    const [u, v] = [k % CELLS, Math.floor(k / CELLS)];
    pen.fillStyle = `oklch(${0.46 + 0.05 * v + 0.1 * ((u + v) % 2)} 0.13 ${215 + 62 * u})`;
    pen.fillRect(u * cell, v * cell, cell, cell);
    pen.fillStyle = '#fff';
    pen.fillText(`${'ABCD'[u]}${v + 1}`, (u + 0.5) * cell, (v + 0.5) * cell);
  }
  return canvas.transferToImageBitmap();
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ImageBitmap} image
 * @returns {(matrix: number[]) => void} Draws a 2 × 3 matrix, given row by row.
 */
export function texturePainter(canvas, image) {
  const pen = /** @type {CanvasRenderingContext2D} */ (Object.assign(canvas, { width: SIDE, height: SIDE }).getContext('2d'));
  const pattern = /** @type {CanvasPattern} */ (pen.createPattern(image, 'repeat'));
  return ([a, b, c, d, e, f]) => {
    const nudge = Math.abs(a * e - b * d) < NUDGE ** 2 ? NUDGE : 0;
    const toTexels = new DOMMatrix().scale(image.width, image.height).multiply(new DOMMatrix([a + nudge, d, b, e + nudge, c % 1, f % 1]));
    pattern.setTransform(toTexels.scale(1 / SIDE).inverse());
    pen.fillStyle = pattern;
    pen.clearRect(0, 0, SIDE, SIDE);
    pen.fillRect(0, 0, SIDE, SIDE);
  };
}
