// Runs in the page: draws a source glTF by three.js's own mixer, and its bundle by the player.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { Crowd, loadBundle } from '../../../web/three/player.js';
import { SIDE, difference, picture, show } from './pictures.js';

/** @typedef {{ clip: string, cycles: number }} Moment A time, in lengths of the clip. */

const renderer = new THREE.WebGLRenderer();
renderer.setSize(SIDE, SIDE);

/** A lit scene, and a camera that sees a box. @param {THREE.Box3} bounds */
function stageAround(bounds) {
  const { center, radius } = bounds.getBoundingSphere(new THREE.Sphere());
  const around = (/** @type {number[]} */ ...offset) => new THREE.Vector3(...offset).multiplyScalar(radius).add(center);
  const camera = new THREE.PerspectiveCamera(30, 1, radius / 10, radius * 20);
  camera.position.copy(around(1.8, 1, 2.2));
  camera.lookAt(center);
  const sun = new THREE.DirectionalLight('white', 3);
  sun.position.copy(around(-0.5, 2, 1.5));
  sun.target.position.copy(center);
  const scene = new THREE.Scene().add(sun, sun.target, new THREE.AmbientLight('white', 0.6));
  scene.background = new THREE.Color('#2060c0');
  /** @param {THREE.Object3D} model */
  function draw(model) {
    scene.add(model);
    renderer.render(scene, camera);
    scene.remove(model);
    return picture(renderer.domElement);
  }
  return { scene, camera, sun, radius, around, draw };
}

/** Leaves only shadows to be seen, on a floor. @param {ReturnType<typeof stageAround>} stage @param {string} kind */
function castShadows({ scene, camera, sun, radius, around }, kind) {
  renderer.shadowMap.enabled = true;
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(20 * radius, 20 * radius), new THREE.MeshLambertMaterial());
  floor.rotation.x = -Math.PI / 2;
  floor.position.copy(around(0, -1, 0));
  floor.receiveShadow = true;
  const lamp = new THREE.PointLight('white', 3, 0, 0);
  lamp.position.copy(sun.position);
  const light = kind === 'point' ? lamp : sun;
  light.castShadow = true;
  sun.shadow.camera.zoom = 5 / radius;
  sun.shadow.camera.updateProjectionMatrix();
  scene.remove(sun);
  scene.add(floor, light);
  camera.position.copy(around(0.25, 4, -0.7));
  camera.lookAt(around(0.25, -1, -0.75));
}

/** @param {THREE.Object3D} model @param {(mesh: THREE.Mesh<THREE.BufferGeometry, THREE.Material>) => void} use */
function forMeshes(model, use) {
  model.traverse((object) => object instanceof THREE.Mesh && use(object));
}

/** @param {string} url */
async function loadSource(url) {
  const { scene, animations, parser } = await new GLTFLoader().loadAsync(url);
  forMeshes(scene, (mesh) => (mesh.frustumCulled = false));
  const mixer = new THREE.AnimationMixer(scene);
  /** Returns the time in seconds. @param {Moment} moment @param {boolean} repeat */
  function pose({ clip: name, cycles }, repeat) {
    const clip = animations.find((animation) => animation.name === name);
    if (!clip) throw new Error(`the source has no clip ${name}`);
    mixer.stopAllAction();
    const action = mixer.clipAction(clip).setLoop(repeat ? THREE.LoopRepeat : THREE.LoopOnce, Infinity);
    action.clampWhenFinished = true;
    action.play();
    mixer.setTime(cycles * clip.duration);
    return cycles * clip.duration;
  }
  return { scene, parser, pose };
}

/**
 * For each moment, how far the player is from the source, and from the source a quarter of the clip earlier.
 * @param {{ source: string, bundle: string, moments: Moment[], shadow?: string, flatten?: boolean }} job
 */
export async function compare(job) {
  const [source, bundle] = await Promise.all([loadSource(job.source), loadBundle(job.bundle)]);
  const crowd = new Crowd(bundle);
  const stage = stageAround(bundle.bounds);
  if (job.shadow) castShadows(stage, job.shadow);
  const unseen = { colorWrite: false, depthWrite: false };
  forMeshes(source.scene, (mesh) => {
    mesh.castShadow = true;
    if (job.shadow) Object.assign(mesh.material, unseen);
  });
  if (job.shadow) forMeshes(crowd, (mesh) => Object.assign(mesh.material, unseen));
  if (job.flatten) forMeshes(source.scene, (mesh) => Object.assign(mesh.material, { flatShading: true }));

  const empty = stage.draw(new THREE.Group());
  return job.moments.map((moment) => {
    const repeat = bundle.json.animations[moment.clip].looping;
    crowd.update(0);
    crowd.play(0, moment.clip);
    crowd.update(source.pose(moment, repeat));
    const actual = stage.draw(crowd);
    const expected = stage.draw(source.scene);
    const { percent, marks } = difference(expected, actual, empty);
    show(expected, actual, marks);
    const shown = repeat ? moment.cycles : Math.min(moment.cycles, 1);
    source.pose({ clip: moment.clip, cycles: shown - 0.25 }, repeat);
    return { percent, control: difference(stage.draw(source.scene), actual, empty).percent };
  });
}

/**
 * Draws three instances with their own clips, phases and speeds, beside the source posed and placed as each.
 * @param {{ source: string, bundle: string }} job
 */
export async function compareInstances(job) {
  const bundle = await loadBundle(job.bundle);
  const crowd = new Crowd(bundle, 3);
  const sources = new THREE.Group();
  // Started at 5 s and seen at 5.3 s. Walk and Attack last 1 s, and Run 0.6 s.
  const instances = [
    { clip: 'Walk', options: { phase: 0.5, speed: 2 }, cycles: 0.1 },
    { clip: 'Run', options: { phase: 0.25, speed: -1, repeat: true }, cycles: 0.75 },
    { clip: 'Attack', options: { speed: 5, repeat: true }, cycles: 0.5 },
  ];
  crowd.update(5);
  for (const [index, instance] of instances.entries()) {
    const source = await loadSource(job.source);
    source.pose(instance, true);
    source.scene.position.x = 1.3 * (index - 1);
    source.scene.rotation.y = index;
    source.scene.scale.y = 1 + index / 4;
    source.scene.updateMatrix();
    sources.add(source.scene);
    crowd.setMatrixAt(index, source.scene.matrix);
    crowd.play(index, instance.clip, instance.options);
  }
  crowd.update(5.3);
  const stage = stageAround(bundle.bounds.clone().expandByScalar(0.5));
  const expected = stage.draw(sources);
  const actual = stage.draw(crowd);
  const { percent, marks } = difference(expected, actual, stage.draw(new THREE.Group()));
  show(expected, actual, marks);
  return percent;
}

/** How far the two formats of a model without clips are from each other. @param {{ vat: string, bones: string }} job */
export async function compareFormats(job) {
  const [vat, bones] = await Promise.all([loadBundle(job.vat), loadBundle(job.bones)]);
  const stage = stageAround(new THREE.Box3().setFromObject(vat.parts[0]));
  const expected = stage.draw(new Crowd(vat));
  const actual = stage.draw(new Crowd(bones));
  const { percent, marks } = difference(expected, actual, stage.draw(new THREE.Group()));
  show(expected, actual, marks);
  return percent;
}

/** The draw calls of a crowd in view, and out of it. @param {{ bundle: string, count: number }} job */
export async function countCalls(job) {
  const bundle = await loadBundle(job.bundle);
  const crowd = new Crowd(bundle, job.count);
  const clips = [...bundle.clips.keys()];
  const stage = stageAround(bundle.bounds);
  for (let index = 0; index < job.count; index++) {
    const place = new THREE.Vector3(-(index % 32), 0, -Math.floor(index / 32)).multiplyScalar(stage.radius);
    crowd.setMatrixAt(index, new THREE.Matrix4().setPosition(place));
    crowd.play(index, clips[index % clips.length], { phase: index / job.count });
  }
  show(stage.draw(crowd));
  const { calls, triangles } = renderer.info.render;
  const far = new THREE.Matrix4().setPosition(0, 1000 * stage.radius, 0);
  for (let index = 0; index < job.count; index++) crowd.setMatrixAt(index, far);
  stage.draw(crowd);
  const callsOutOfView = renderer.info.render.calls;
  return { calls, triangles, callsOutOfView };
}

/**
 * The largest difference of any number between a socket's matrix and its node's, at each moment.
 * @param {{ source: string, bundle: string, moments: Moment[] }} job
 */
export async function socketErrors(job) {
  const [source, bundle] = await Promise.all([loadSource(job.source), loadBundle(job.bundle)]);
  const [socket] = bundle.json.sockets;
  const node = await source.parser.getDependency('node', socket.node);
  const crowd = new Crowd(bundle, 2);
  source.scene.position.set(1, 2, 3);
  source.scene.rotation.y = 1;
  source.scene.updateMatrix();
  crowd.setMatrixAt(1, source.scene.matrix);
  return job.moments.map((moment) => {
    crowd.update(0);
    crowd.play(1, moment.clip);
    crowd.update(source.pose(moment, bundle.json.animations[moment.clip].looping));
    source.scene.updateMatrixWorld();
    const { elements } = crowd.getSocketMatrixAt(1, socket.name);
    return Math.max(...elements.map((value, index) => Math.abs(value - node.matrixWorld.elements[index])));
  });
}

/** The messages of some mistakes. @param {{ bundle: string }} job */
export async function mistakes(job) {
  const crowd = new Crowd(await loadBundle(job.bundle), 2);
  const attempts = [
    async () => crowd.play(0, 'walk'),
    async () => crowd.getSocketMatrixAt(0, 'hand'),
    async () => crowd.play(2, 'Walk'),
    () => loadBundle('ember.glb'),
    () => loadBundle('absent_bones.json'),
  ];
  return Promise.all(attempts.map((attempt) => attempt().then(() => 'no error', (error) => error.message)));
}
