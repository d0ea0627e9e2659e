// A square of texture, seen through a UV matrix.

const SIDE = 256;
const CELLS = 4;
/** A matrix that flattens the texture has no inverse; this nudge gives it one that looks the same. */
const NUDGE = 1e-4;

/** Lettered cells that get warmer along U and lighter along V, so that any turn or mirror shows. */
export function testPattern() {
  const canvas = new OffscreenCanvas(SIDE, SIDE);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const cell = SIDE / CELLS;
  Object.assign(context, { font: `bold ${cell * 0.36}px sans-serif`, textAlign: 'center', textBaseline: 'middle' });
  for (let v = 0; v < CELLS; v++) {
    for (let u = 0; u < CELLS; u++) {
      const lightness = 0.46 + 0.05 * v + 0.1 * ((u + v) % 2);
      const hue = 215 + 62 * u;
      context.fillStyle = `oklch(${lightness} 0.13 ${hue})`;
      context.fillRect(u * cell, v * cell, cell, cell);
      context.fillStyle = '#fff';
      context.fillText(`${'ABCD'[u]}${v + 1}`, (u + 0.5) * cell, (v + 0.5) * cell);
    }
  }
  return canvas.transferToImageBitmap();
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ImageBitmap} image
 * @returns {(matrix: number[]) => void} Draws a 2 × 3 matrix, given row by row.
 */
export function texturePainter(canvas, image) {
  canvas.width = SIDE;
  canvas.height = SIDE;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const pattern = /** @type {CanvasPattern} */ (context.createPattern(image, 'repeat'));
  return ([a, b, c, d, e, f]) => {
    const nudge = Math.abs(a * e - b * d) < NUDGE ** 2 ? NUDGE : 0;
    const uvMatrix = new DOMMatrix([a + nudge, d, b, e + nudge, c % 1, f % 1]);
    const toTexels = new DOMMatrix().scale(image.width, image.height).multiply(uvMatrix);
    pattern.setTransform(toTexels.scale(1 / SIDE).inverse());
    context.fillStyle = pattern;
    context.clearRect(0, 0, SIDE, SIDE);
    context.fillRect(0, 0, SIDE, SIDE);
  };
}
