// A camera that orbits the model, by dragging, the wheel or the keyboard.

const START = { yaw: -25, pitch: 12, distance: 3.3 };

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

export class Camera {
  #pose = { ...START };
  #onMove;

  /** @param {HTMLCanvasElement} canvas @param {() => void} onMove */
  constructor(canvas, onMove) {
    this.#onMove = onMove;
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
  }

  reset() {
    this.#pose = { ...START };
  }

  /** The view matrix, for a space in which the model is centred and has a radius of 1. */
  viewMatrix() {
    const { yaw, pitch, distance } = this.#pose;
    return new DOMMatrix().translate(0, 0, -distance).rotate(pitch, 0, 0).rotate(0, yaw, 0);
  }

  /** @param {CameraMove} move */
  #move({ yaw = 0, pitch = 0, zoom = 1 }) {
    const pose = this.#pose;
    pose.yaw += yaw;
    pose.pitch = clamp(pose.pitch + pitch, -MAX_PITCH, MAX_PITCH);
    pose.distance = clamp(pose.distance * zoom, MIN_DISTANCE, MAX_DISTANCE);
    this.#onMove();
  }
}
