// Draws baked frames with WebGL, over a grid on the ground. It follows each part's sides and alpha mode.
import { Camera } from './camera.js';
import { Mesh } from './mesh.js';

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
uniform mat4 view;
uniform vec2 lens;
out vec3 viewPosition;
out vec4 tint;
void main() {
  viewPosition = (view * vec4(position, 1)).xyz;
  tint = color;
  gl_Position = vec4(viewPosition.xy * lens, -1.0005 * viewPosition.z - 0.04, -viewPosition.z);
  gl_PointSize = 3.0;
}`;

// Faces are shaded by their own slope, so the preview needs no normals.
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
in vec3 viewPosition;
in vec4 tint;
uniform bool isShaded, isBlended;
out vec4 pixel;
void main() {
  vec3 normal = normalize(cross(dFdx(viewPosition), dFdy(viewPosition)) + vec3(0, 0, 1e-18));
  float light = isShaded ? 0.66 + 0.42 * dot(normal, normalize(vec3(-0.35, 0.6, 0.72))) : 1.0;
  if (!isBlended && tint.a < 0.5) discard;
  pixel = vec4(min(tint.rgb * light, 1.0), 1) * (isBlended ? tint.a : 1.0);
}`;

const FOCAL_LENGTH = 3;
const POSITION_LOCATION = 0;
const COLOR_LOCATION = 1;

/** @param {WebGL2RenderingContext} gl */
function createProgram(gl) {
  const program = gl.createProgram();
  for (const [type, source] of /** @type {const} */ ([[gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

/**
 * Makes the buffer of a vertex attribute, and leaves that buffer bound.
 * @param {WebGL2RenderingContext} gl @param {number} location @param {number} size @param {number} type
 */
function createAttribute(gl, location, size, type) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.vertexAttribPointer(location, size, type, true, 0, 0);
  gl.enableVertexAttribArray(location);
  return buffer;
}

export class Viewer {
  /** @type {Mesh | undefined} */
  #mesh;
  #frame = 0;
  #canvas;
  #camera;
  #gl;
  #program;
  #positions;
  #colors;

  /** Makes a viewer on a canvas, or returns `undefined` in a browser without WebGL 2. @param {HTMLCanvasElement} canvas */
  static on(canvas) {
    const gl = canvas.getContext('webgl2');
    return gl ? new Viewer(canvas, gl) : undefined;
  }

  /** @param {HTMLCanvasElement} canvas @param {WebGL2RenderingContext} gl */
  constructor(canvas, gl) {
    this.#canvas = canvas;
    this.#gl = gl;
    this.#camera = new Camera(canvas, () => this.draw());
    this.#program = createProgram(gl);
    this.#positions = createAttribute(gl, POSITION_LOCATION, 3, gl.FLOAT);
    this.#colors = createAttribute(gl, COLOR_LOCATION, 4, gl.UNSIGNED_BYTE);
    gl.useProgram(this.#program);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  resetCamera() {
    this.#camera.reset();
  }

  /** Uploads a model to draw. Without a model, the canvas is cleared. @param {import('../api.js').ModelPreview} [model] */
  load(model) {
    this.#mesh = model && new Mesh(model);
    this.#frame = 0;
    if (this.#mesh) this.#fill(this.#colors, this.#mesh.colors());
    else this.draw();
  }

  draw(frame = this.#frame) {
    const gl = this.#gl;
    const canvas = this.#canvas;
    const mesh = this.#mesh;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    this.#frame = frame;
    if (width && (canvas.width !== width || canvas.height !== height)) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    if (!mesh || !width) return;

    const [x, y, z] = mesh.center;
    const view = this.#camera.viewMatrix().scale3d(1 / mesh.radius).translate(-x, -y, -z);
    gl.uniformMatrix4fv(this.#uniform('view'), false, view.toFloat32Array());
    gl.uniform2fv(this.#uniform('lens'), [width, height].map((side) => (FOCAL_LENGTH * Math.min(width, height)) / side));
    this.#fill(this.#positions, mesh.positions(frame));
    // Blended parts are drawn last, over what is behind them.
    this.#drawParts(mesh, false);
    this.#drawArrays({ mode: gl.LINES, first: mesh.corners.length, count: mesh.grid.length / 3, isBlended: true });
    this.#drawParts(mesh, true);
    if (!mesh.hasFaces) this.#drawArrays({ mode: gl.POINTS, first: 0, count: mesh.corners.length, isBlended: false });
  }

  /** @param {Mesh} mesh @param {boolean} isBlended */
  #drawParts(mesh, isBlended) {
    const gl = this.#gl;
    for (const part of mesh.model.parts.filter(({ alphaMode }) => (alphaMode === 'BLEND') === isBlended)) {
      if (part.doubleSided) gl.disable(gl.CULL_FACE);
      else gl.enable(gl.CULL_FACE);
      this.#drawArrays({ mode: gl.TRIANGLES, first: 3 * part.firstFace, count: 3 * part.faceCount, isBlended });
    }
  }

  /** @param {{ mode: number, first: number, count: number, isBlended: boolean }} range */
  #drawArrays({ mode, first, count, isBlended }) {
    const gl = this.#gl;
    gl.uniform1i(this.#uniform('isShaded'), Number(mode === gl.TRIANGLES));
    gl.uniform1i(this.#uniform('isBlended'), Number(isBlended));
    gl.depthMask(!isBlended);
    gl.drawArrays(mode, first, count);
  }

  /** @param {WebGLBuffer} buffer @param {Float32Array | Uint8Array} numbers */
  #fill(buffer, numbers) {
    this.#gl.bindBuffer(this.#gl.ARRAY_BUFFER, buffer);
    this.#gl.bufferData(this.#gl.ARRAY_BUFFER, numbers, this.#gl.DYNAMIC_DRAW);
  }

  /** @param {string} name */
  #uniform(name) {
    return this.#gl.getUniformLocation(this.#program, name);
  }
}
