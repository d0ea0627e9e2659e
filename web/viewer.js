// Draws baked frames with WebGL, over a grid on the ground, with a camera that orbits.

/**
 * @typedef {{ r: number[], g: number[], b: number[] }} Colors
 * @typedef {{ vx: number[], vy: number[], vz: number[] }} Frame
 * @typedef {{ frames: Frame[], faces: { a: number[], b: number[], c: number[] }, vcol: Colors, fcol?: Colors }} Baked
 */

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 color;
uniform mat4 view;
uniform vec2 lens;
out vec3 viewPosition, tint;
void main() {
  viewPosition = (view * vec4(position, 1)).xyz;
  tint = color;
  gl_Position = vec4(viewPosition.xy * lens, -1.0005 * viewPosition.z - 0.04, -viewPosition.z);
  gl_PointSize = 3.0;
}`;

// Faces are shaded by their own slope, so the preview needs no normals.
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
in vec3 viewPosition, tint;
uniform float shaded, opacity;
out vec4 pixel;
void main() {
  vec3 normal = normalize(cross(dFdx(viewPosition), dFdy(viewPosition)) + vec3(0, 0, 1e-18));
  float light = 0.66 + 0.42 * dot(normal, normalize(vec3(-0.35, 0.6, 0.72)));
  pixel = vec4(min(tint * mix(1.0, light, shaded), 1.0), 1) * opacity;
}`;

const FOCAL_LENGTH = 3;
const GRID_CELLS = 6;
const GRID_GREY = 0.5;
const GRID_OPACITY = 0.35;
const POSITION_LOCATION = 0;
const COLOR_LOCATION = 1;

// Angles are in degrees, and distances in radii of the model.
const MAX_PITCH = 89;
const MIN_DISTANCE = 0.3;
const MAX_DISTANCE = 30;
const DEGREES_PER_PIXEL = 0.5;
const WHEEL_ZOOM = 1.12;

/** @typedef {{ yaw?: number, pitch?: number, zoom?: number }} CameraMove */

/** @type {Record<string, CameraMove>} */
const KEYS = {
  ArrowLeft: { yaw: -10 },
  ArrowRight: { yaw: 10 },
  ArrowUp: { pitch: -10 },
  ArrowDown: { pitch: 10 },
  '+': { zoom: 0.85 },
  '=': { zoom: 0.85 },
  '-': { zoom: 1.18 },
};

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** The extent of all frames along one axis. @param {Frame[]} frames @param {keyof Frame} axis */
function extent(frames, axis) {
  if (frames[0][axis].length === 0) return { low: 0, high: 0 };
  let low = Infinity;
  let high = -Infinity;
  for (const frame of frames) {
    for (const value of frame[axis]) {
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  return { low, high };
}

export class Viewer {
  #camera = { yaw: -25, pitch: 12, distance: 3.3 };
  #center = [0, 0, 0];
  #radius = 1;
  #frame = 0;
  /** @type {Frame[]} */
  #frames = [];
  /** The vertex of each corner. Faces share none, so that each can have its own colour. */
  #corners = new Uint32Array();
  #hasFaces = true;
  #canvas;
  #gl;
  #program;
  #buffers;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext('webgl2');
    if (!gl) throw new Error('This browser has no WebGL 2, so there is no preview. Downloading still works.');
    const program = gl.createProgram();
    for (const [type, source] of /** @type {const} */ ([[gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.enable(gl.DEPTH_TEST);
    this.#buffers = [POSITION_LOCATION, COLOR_LOCATION].map((location) => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.vertexAttribPointer(location, 3, gl.FLOAT, false, 0, 0);
      gl.enableVertexAttribArray(location);
      return buffer;
    });
    this.#canvas = canvas;
    this.#gl = gl;
    this.#program = program;
    this.#listen();
  }

  #listen() {
    const canvas = this.#canvas;
    canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
    canvas.onpointermove = (event) => {
      if (!event.buttons) return;
      this.#move({ yaw: event.movementX * DEGREES_PER_PIXEL, pitch: event.movementY * DEGREES_PER_PIXEL });
    };
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      this.#move({ zoom: WHEEL_ZOOM ** Math.sign(event.deltaY) });
    }, { passive: false });
    canvas.onkeydown = (event) => {
      if (!KEYS[event.key] || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.#move(KEYS[event.key]);
    };
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  /** @param {CameraMove} move */
  #move({ yaw = 0, pitch = 0, zoom = 1 }) {
    const camera = this.#camera;
    camera.yaw += yaw;
    camera.pitch = clamp(camera.pitch + pitch, -MAX_PITCH, MAX_PITCH);
    camera.distance = clamp(camera.distance * zoom, MIN_DISTANCE, MAX_DISTANCE);
    this.draw();
  }

  /** @param {Baked} baked */
  load({ frames, faces, vcol, fcol }) {
    this.#frames = frames;
    this.#hasFaces = faces.a.length > 0;
    const corners = this.#hasFaces ? faces.a.flatMap((a, face) => [a, faces.b[face], faces.c[face]]) : vcol.r.keys();
    this.#corners = Uint32Array.from(corners);
    const extents = [extent(frames, 'vx'), extent(frames, 'vy'), extent(frames, 'vz')];
    this.#center = extents.map(({ low, high }) => (low + high) / 2);
    this.#radius = Math.hypot(...extents.map(({ low, high }) => (high - low) / 2)) || 1;
    const { r, g, b } = (this.#hasFaces && fcol) || vcol;
    const colorIndices = this.#hasFaces && fcol ? this.#corners.map((_, corner) => corner / 3) : this.#corners;
    this.#upload(COLOR_LOCATION, [r, g, b], colorIndices, 1 / 255, this.#grid().map(() => GRID_GREY));
  }

  /** Lines on the plane y = 0, under the model. */
  #grid() {
    const [x, , z] = this.#center;
    const radius = this.#radius;
    const coordinates = [];
    for (let line = -GRID_CELLS; line <= GRID_CELLS; line++) {
      const offset = (radius * line) / GRID_CELLS;
      coordinates.push(x + offset, 0, z - radius, x + offset, 0, z + radius);
      coordinates.push(x - radius, 0, z + offset, x + radius, 0, z + offset);
    }
    return coordinates;
  }

  /**
   * Fills an attribute for each corner, and then for the grid.
   * @param {number} location @param {number[][]} columns @param {Uint32Array} rows @param {number} scale @param {number[]} grid
   */
  #upload(location, columns, rows, scale, grid) {
    const gl = this.#gl;
    const numbers = new Float32Array(3 * rows.length + grid.length);
    for (const [component, column] of columns.entries()) {
      for (let corner = 0; corner < rows.length; corner++) numbers[3 * corner + component] = column[rows[corner]] * scale;
    }
    numbers.set(grid, 3 * rows.length);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffers[location]);
    gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.DYNAMIC_DRAW);
  }

  draw(frame = this.#frame) {
    const gl = this.#gl;
    const canvas = this.#canvas;
    const vertices = this.#frames[frame];
    const grid = this.#grid();
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    this.#frame = frame;
    if (!vertices || !width) return;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const { yaw, pitch, distance } = this.#camera;
    const [x, y, z] = this.#center;
    const orbit = new DOMMatrix().translate(0, 0, -distance).rotate(pitch, 0, 0).rotate(0, yaw, 0);
    const view = orbit.scale3d(1 / this.#radius).translate(-x, -y, -z);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(this.#uniform('view'), false, view.toFloat32Array());
    gl.uniform2fv(this.#uniform('lens'), [width, height].map((side) => (FOCAL_LENGTH * Math.min(width, height)) / side));
    this.#upload(POSITION_LOCATION, [vertices.vx, vertices.vy, vertices.vz], this.#corners, 1, grid);
    this.#drawArrays({ mode: gl.LINES, first: this.#corners.length, count: grid.length / 3, opacity: GRID_OPACITY });
    this.#drawArrays({ mode: this.#hasFaces ? gl.TRIANGLES : gl.POINTS, first: 0, count: this.#corners.length, opacity: 1 });
  }

  /** @param {{ mode: number, first: number, count: number, opacity: number }} range */
  #drawArrays({ mode, first, count, opacity }) {
    const gl = this.#gl;
    gl.uniform1f(this.#uniform('shaded'), Number(mode === gl.TRIANGLES));
    gl.uniform1f(this.#uniform('opacity'), opacity);
    gl.drawArrays(mode, first, count);
  }

  /** @param {string} name */
  #uniform(name) {
    return this.#gl.getUniformLocation(this.#program, name);
  }
}
