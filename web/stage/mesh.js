// A preview's numbers as the arrays that are drawn: the model's corners, and then the lines of a grid under it.

/** @typedef {import('../api.js').ModelPreview} ModelPreview */

const GRID_CELLS = 6;
const GRID_COLOR = [128, 128, 128, 90];

export class Mesh {
  /** @param {ModelPreview} model */
  constructor(model) {
    this.model = model;
    this.hasFaces = model.faces.length > 0;
    /** The vertex of each corner. Faces share none, so that each can have its own colour. */
    this.corners = this.hasFaces ? Uint32Array.from(model.faces) : Uint32Array.from({ length: model.frames[0].length / 3 }, (_, vertex) => vertex);
    const extents = [0, 1, 2].map((axis) => extent(model.frames, axis));
    this.center = extents.map(({ low, high }) => (low + high) / 2);
    this.radius = Math.hypot(...extents.map(({ low, high }) => (high - low) / 2)) || 1;
    this.grid = gridLines(this.center, this.radius);
  }

  /** The RGBA bytes of each corner, and then of each point of the grid. */
  colors() {
    const { colors, hasFaceColors } = this.model;
    const bytes = new Uint8Array(4 * (this.corners.length + this.grid.length / 3));
    for (const [corner, vertex] of this.corners.entries()) {
      const source = hasFaceColors ? Math.floor(corner / 3) : vertex;
      for (let channel = 0; channel < 4; channel++) bytes[4 * corner + channel] = colors[4 * source + channel];
    }
    for (let offset = 4 * this.corners.length; offset < bytes.length; offset += 4) bytes.set(GRID_COLOR, offset);
    return bytes;
  }

  /** The X, Y and Z of each corner in a frame, and then of each point of the grid. @param {number} frame */
  positions(frame) {
    const { corners, grid } = this;
    const coordinates = this.model.frames[frame];
    const numbers = new Float32Array(3 * corners.length + grid.length);
    for (let corner = 0; corner < corners.length; corner++) {
      for (let axis = 0; axis < 3; axis++) numbers[3 * corner + axis] = coordinates[3 * corners[corner] + axis];
    }
    numbers.set(grid, 3 * corners.length);
    return numbers;
  }
}

/** The lowest and highest coordinate along one axis, over all frames. @param {number[][]} frames @param {number} axis */
function extent(frames, axis) {
  let low = frames[0][axis] ?? 0;
  let high = low;
  for (const frame of frames) {
    for (let index = axis; index < frame.length; index += 3) {
      low = Math.min(low, frame[index]);
      high = Math.max(high, frame[index]);
    }
  }
  return { low, high };
}

/** The end points of the grid's lines, on the plane y = 0. @param {number[]} center @param {number} radius */
function gridLines([x, , z], radius) {
  const coordinates = [];
  for (let line = -GRID_CELLS; line <= GRID_CELLS; line++) {
    const offset = (radius * line) / GRID_CELLS;
    coordinates.push(x + offset, 0, z - radius, x + offset, 0, z + radius);
    coordinates.push(x - radius, 0, z + offset, x + radius, 0, z + offset);
  }
  return coordinates;
}
