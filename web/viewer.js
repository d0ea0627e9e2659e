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
out vec3 place, tint;
void main() {
  place = (view * vec4(position, 1)).xyz;
  tint = color;
  gl_Position = vec4(place.xy * lens, -1.0005 * place.z - 0.04, -place.z);
  gl_PointSize = 3.0;
}`;

// Faces are shaded by their own slope, so the preview needs no normals.
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
in vec3 place, tint;
uniform float shaded, opacity;
out vec4 pixel;
void main() {
  vec3 normal = normalize(cross(dFdx(place), dFdy(place)) + vec3(0, 0, 1e-18));
  float light = 0.66 + 0.42 * dot(normal, normalize(vec3(-0.35, 0.6, 0.72)));
  pixel = vec4(min(tint * mix(1.0, light, shaded), 1.0), 1) * opacity;
}`;

const FOCAL_LENGTH = 3;
const GRID_CELLS = 6;
/** @type {Record<string, [number, number, number]>} */
const KEYS = { ArrowLeft: [-10, 0, 1], ArrowRight: [10, 0, 1], ArrowUp: [0, -10, 1], ArrowDown: [0, 10, 1], '+': [0, 0, 0.85], '=': [0, 0, 0.85], '-': [0, 0, 1.18] };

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
    this.#buffers = [0, 1].map((location) => {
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
    canvas.onpointermove = (event) => event.buttons && this.#move(event.movementX / 2, event.movementY / 2, 1);
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      this.#move(0, 0, 1.12 ** Math.sign(event.deltaY));
    }, { passive: false });
    canvas.onkeydown = (event) => {
      if (!KEYS[event.key] || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.#move(...KEYS[event.key]);
    };
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  /** @param {number} yaw @param {number} pitch @param {number} zoom */
  #move(yaw, pitch, zoom) {
    const camera = this.#camera;
    camera.yaw += yaw;
    camera.pitch = Math.max(-89, Math.min(89, camera.pitch + pitch));
    camera.distance = Math.max(0.3, Math.min(30, camera.distance * zoom));
    this.draw();
  }

  /** @param {Baked} baked */
  load({ frames, faces, vcol, fcol }) {
    this.#frames = frames;
    this.#hasFaces = faces.a.length > 0;
    this.#corners = Uint32Array.from(this.#hasFaces ? faces.a.flatMap((a, face) => [a, faces.b[face], faces.c[face]]) : vcol.r.keys());
    const ends = /** @type {const} */ (['vx', 'vy', 'vz']).map((axis) => {
      let [low, high] = frames[0][axis].length ? [Infinity, -Infinity] : [0, 0];
      for (const frame of frames) for (const value of frame[axis]) [low, high] = [Math.min(low, value), Math.max(high, value)];
      return [low, high];
    });
    this.#center = ends.map(([low, high]) => (low + high) / 2);
    this.#radius = Math.hypot(...ends.map(([low, high]) => (high - low) / 2)) || 1;
    const { r, g, b } = (this.#hasFaces && fcol) || vcol;
    const owners = this.#hasFaces && fcol ? this.#corners.map((_, corner) => corner / 3) : this.#corners;
    this.#upload(1, [r, g, b], owners, 1 / 255, this.#grid().map(() => 0.5));
  }

  /** Lines on the plane y = 0, under the model. */
  #grid() {
    const [[x, , z], reach] = [this.#center, this.#radius];
    return Array.from({ length: 2 * GRID_CELLS + 1 }, (_, line) => reach * (line / GRID_CELLS - 1))
      .flatMap((at) => [x + at, 0, z - reach, x + at, 0, z + reach, x - reach, 0, z + at, x + reach, 0, z + at]);
  }

  /**
   * Fills an attribute for each corner, and then for the grid.
   * @param {number} location @param {number[][]} columns @param {Uint32Array} rows @param {number} scale @param {number[]} grid
   */
  #upload(location, columns, rows, scale, grid) {
    const [gl, numbers] = [this.#gl, new Float32Array(3 * rows.length + grid.length)];
    columns.forEach((column, k) => rows.forEach((row, corner) => { numbers[3 * corner + k] = column[row] * scale; }));
    numbers.set(grid, 3 * rows.length);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffers[location]);
    gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.DYNAMIC_DRAW);
  }

  draw(frame = this.#frame) {
    const [gl, canvas, vertices, grid] = [this.#gl, this.#canvas, this.#frames[frame], this.#grid()];
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    this.#frame = frame;
    if (!vertices || !width) return;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const uniform = (/** @type {string} */ name) => gl.getUniformLocation(this.#program, name);
    const [{ yaw, pitch, distance }, [x, y, z]] = [this.#camera, this.#center];
    const view = new DOMMatrix().translate(0, 0, -distance).rotate(pitch, 0, 0).rotate(0, yaw, 0).scale3d(1 / this.#radius).translate(-x, -y, -z);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(uniform('view'), false, view.toFloat32Array());
    gl.uniform2fv(uniform('lens'), [width, height].map((side) => (FOCAL_LENGTH * Math.min(width, height)) / side));
    this.#upload(0, [vertices.vx, vertices.vy, vertices.vz], this.#corners, 1, grid);
    for (const [mode, first, count, opacity] of [
      [gl.LINES, this.#corners.length, grid.length / 3, 0.35],
      [this.#hasFaces ? gl.TRIANGLES : gl.POINTS, 0, this.#corners.length, 1],
    ]) {
      gl.uniform1f(uniform('shaded'), Number(mode === gl.TRIANGLES));
      gl.uniform1f(uniform('opacity'), opacity);
      gl.drawArrays(mode, first, count);
    }
  }
}
