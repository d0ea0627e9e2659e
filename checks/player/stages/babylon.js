// Runs in the page: draws a source glTF in Babylon.js, and its `bones` bundle by the manual's own lines.
import { SIDE, difference, picture, show } from './pictures.js';

const MANUAL_LINES = '/manual_babylon.js';
/** The rate at which its glTF loader counts an animation's frames. */
const BABYLON_FPS = 60;
/** The manager does not blend, so it is seen this part of a frame before the frame's own time. */
const EARLY = 0.01;

/** The global of its script. Its 15 MB of types would slow every run of tsc. @type {any} */
const BABYLON = Reflect.get(globalThis, 'BABYLON');

/** @param {any} engine @param {{ min: number[], max: number[] }} bounds */
function stageAround(engine, bounds) {
  const scene = new BABYLON.Scene(engine);
  scene.clearColor = new BABYLON.Color4(0.12, 0.38, 0.75, 1);
  const min = BABYLON.Vector3.FromArray(bounds.min);
  const max = BABYLON.Vector3.FromArray(bounds.max);
  const radius = BABYLON.Vector3.Distance(min, max) / 2;
  // The loader mirrors X, for a left-handed scene.
  const center = BABYLON.Vector3.Center(min, max).multiplyByFloats(-1, 1, 1);
  const camera = new BABYLON.ArcRotateCamera('camera', 2.25, 1.2, 3 * radius, center, scene);
  camera.fov = Math.PI / 6;
  camera.minZ = radius / 10;
  new BABYLON.HemisphericLight('sky', BABYLON.Vector3.Up(), scene).intensity = 0.3;
  new BABYLON.DirectionalLight('sun', new BABYLON.Vector3(-0.5, -2, -1.5), scene).intensity = 2.5;
  return scene;
}

/** @param {any} scene */
async function draw(scene) {
  await scene.whenReadyAsync();
  scene.render();
  return picture(scene.getEngine().getRenderingCanvas());
}

/**
 * How far the manager is from the source, and from the source a quarter of the loop earlier: at the last frame, at
 * the seam, at the frame after it, and in the middle of the third cycle.
 * @param {{ source: string, bundle: string, clip: string }} job
 */
export async function compare(job) {
  const { playBones } = await import(MANUAL_LINES);
  const json = await (await fetch(job.bundle)).json();
  const { startFrame, endFrame, bounds } = json.animations[job.clip];
  const canvas = Object.assign(document.createElement('canvas'), { width: SIDE, height: SIDE });
  const engine = new BABYLON.Engine(canvas, false);

  const baked = stageAround(engine, bounds);
  const empty = await draw(baked);
  const matrices = new Float32Array(BABYLON.Matrix.Identity().asArray());
  const manager = await playBones(baked, job.bundle.replace('_bones.json', ''), job.clip, matrices);

  const source = stageAround(engine, bounds);
  const pluginOptions = { gltf: { animationStartMode: 0 } };
  const { meshes, animationGroups } = await BABYLON.ImportMeshAsync(job.source, source, { pluginOptions });
  for (const mesh of meshes) mesh.alwaysSelectAsActiveMesh = true;
  const group = animationGroups.find((/** @type {{ name: string }} */ { name }) => name === job.clip);
  group.start();
  group.pause();
  /** @param {number} cycles */
  function drawSource(cycles) {
    group.goToFrame((cycles % 1) * group.to);
    return draw(source);
  }

  const frames = endFrame - startFrame;
  const results = [];
  for (const frame of [frames - 1, frames, frames + 1, Math.round(2.5 * frames)]) {
    const cycles = (frame - EARLY) / frames;
    manager.time = (cycles * group.to) / BABYLON_FPS;
    const actual = await draw(baked);
    const expected = await drawSource(cycles);
    const { percent, marks } = difference(expected, actual, empty);
    show(expected, actual, marks);
    results.push({ percent, control: difference(await drawSource(cycles - 0.25), actual, empty).percent });
  }
  return results;
}
