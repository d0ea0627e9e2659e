// Baked normals against those that three.js's vertex shader gives, worked out here with its own classes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { AnimationMixer, LoopOnce, MathUtils, Matrix3, Matrix4, Mesh, SkinnedMesh, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { binaryChunk, isGlb, jsonChunk } from '../helpers/glb.js';
import { SAMPLE, corpus, corpusFiles, framekiln } from '../helpers/product.js';

/**
 * @typedef {import('three/addons/loaders/GLTFLoader.js').GLTF} Gltf
 * @typedef {{ node: number, firstVertex: number, vertexCount: number }} Part
 * @typedef {{ frames: Record<'nx' | 'ny' | 'nz', number[]>[], parts: Part[] }} Baked
 */

const MOST_DEGREES = 2;
const FPS = 8;
const INFLUENCES = 4;
/** What three.js cannot pose without a plugin, or poses otherwise than glTF says. */
const UNSUPPORTED = /draco|meshopt|instancing|JOINTS_1|FAKE_/;
/** Many models have no normals or are unsupported. If fewer than these are left, the comparison has broken. */
const LEAST_MODELS = corpus ? 50 : 1;
const LEAST_NORMALS = 1000;

// three.js warns of every extension that it does not know.
console.warn = () => {};

/** Removes the materials, which need a browser, and names each node by its index. @param {any} json */
function simplify(json) {
  for (const mesh of json.meshes ?? []) {
    for (const primitive of mesh.primitives) delete primitive.material;
  }
  for (const [index, node] of (json.nodes ?? []).entries()) {
    node.name = `node${index}`;
  }
}

/** three.js lacks KHR_animation_pointer, so a pointer to a node becomes a plain channel. @param {any} json */
function resolveNodePointers(json) {
  for (const clip of json.animations ?? []) {
    for (const { target } of clip.channels) {
      const match = /^\/nodes\/(\d+)\/(\w+)$/.exec(target.extensions?.KHR_animation_pointer?.pointer ?? '');
      if (!match) continue;
      target.node = Number(match[1]);
      target.path = match[2];
    }
  }
}

/** @param {string} path @param {Buffer} file @param {string | undefined} uri */
function readBuffer(path, file, uri) {
  if (!uri) return binaryChunk(file);
  if (uri.startsWith('data:')) return Buffer.from(uri.split(',')[1], 'base64');
  return readFileSync(join(dirname(path), decodeURIComponent(uri)));
}

/** Nothing, if the model is unsupported. @param {string} path */
async function load(path) {
  const file = readFileSync(path);
  const text = new TextDecoder().decode(isGlb(file) ? jsonChunk(file) : file).replace(/\0+$/, '');
  if (UNSUPPORTED.test(text)) return undefined;
  const json = JSON.parse(text);
  simplify(json);
  resolveNodePointers(json);
  const loader = new GLTFLoader().register((parser) => {
    parser.loadBuffer = async (index) => new Uint8Array(readBuffer(path, file, json.buffers[index].uri)).buffer;
    return { name: 'buffers' };
  });
  return loader.parseAsync(JSON.stringify(json), '');
}

/** Poses the scene in its first clip. @param {Gltf} gltf @param {number} [seconds] By default, the clip's end. */
function pose(gltf, seconds) {
  const mixer = new AnimationMixer(gltf.scene);
  const clip = gltf.animations.at(0);
  if (clip?.tracks.length) {
    const action = mixer.clipAction(clip).setLoop(LoopOnce, 1).play();
    action.clampWhenFinished = true;
    action.time = seconds ?? clip.duration;
  }
  mixer.update(0);
  gltf.scene.updateMatrixWorld(true);
}

/** @param {SkinnedMesh} mesh @param {number} vertex @param {Vector3} normal */
function skinNormal({ geometry, skeleton }, vertex, normal) {
  const sum = new Vector3();
  for (let slot = 0; slot < INFLUENCES; slot++) {
    const joint = geometry.attributes.skinIndex.getComponent(vertex, slot);
    const weight = geometry.attributes.skinWeight.getComponent(vertex, slot);
    if (!(weight > 0)) continue;
    const matrix = new Matrix4().multiplyMatrices(skeleton.bones[joint].matrixWorld, skeleton.boneInverses[joint]);
    sum.addScaledVector(normal.clone().applyMatrix3(new Matrix3().setFromMatrix4(matrix)), weight);
  }
  return sum.normalize();
}

/** Morphed, and then skinned or moved by its node. @param {Mesh} mesh @param {number} vertex */
function posedNormal(mesh, vertex) {
  const { attributes, morphAttributes } = mesh.geometry;
  const normal = new Vector3().fromBufferAttribute(attributes.normal, vertex);
  for (const [target, offsets] of (morphAttributes.normal ?? []).entries()) {
    const offset = new Vector3().fromBufferAttribute(offsets, vertex);
    normal.addScaledVector(offset, mesh.morphTargetInfluences?.[target] ?? 0);
  }
  if (mesh instanceof SkinnedMesh && mesh.skeleton) return skinNormal(mesh, vertex, normal);
  return normal.applyNormalMatrix(new Matrix3().getNormalMatrix(mesh.matrixWorld));
}

/**
 * A node with one primitive is itself a mesh; one with more has a child for each.
 * @param {Gltf} gltf @param {Part[]} parts @param {Part} part
 */
function objectOf(gltf, parts, part) {
  const object = gltf.scene.getObjectByName(`node${part.node}`);
  if (!object || 'geometry' in object) return object;
  const primitives = object.children.filter(({ name }) => !/^node\d+$/.test(name));
  const partsOfNode = parts.filter(({ node }) => node === part.node);
  return primitives[partsOfNode.indexOf(part)];
}

/** Compares the middle frame of the first clip, and returns each normal's error in degrees. @param {string} path */
async function compare(path) {
  const gltf = await load(path);
  if (!gltf?.scene || !gltf.parser.json.meshes?.length) return [];
  const flags = ['--normals', '--legacy=false', `--fps=${FPS}`];
  if (gltf.animations.length > 0) flags.push('--clip=0');
  /** @type {Baked} */
  const { frames, parts } = JSON.parse(String(framekiln('bake', path, '-o', '-', ...flags)));
  const frame = Math.floor((frames.length - 1) / 2);
  // A clip's last frame is at its end, even if it is also its first.
  pose(gltf, frames.length > 1 ? frame / FPS : undefined);

  const { nx, ny, nz } = frames[frame];
  const errors = [];
  for (const part of parts) {
    const mesh = objectOf(gltf, parts, part);
    if (!(mesh instanceof Mesh) || !mesh.geometry.attributes.normal) continue;
    for (let vertex = 0; vertex < part.vertexCount; vertex++) {
      const expected = posedNormal(mesh, vertex);
      // A normal that is zero or NaN has no direction.
      if (!(expected.length() > 0.5)) continue;
      const index = part.firstVertex + vertex;
      const degrees = MathUtils.radToDeg(expected.angleTo(new Vector3(nx[index], ny[index], nz[index])));
      assert.ok(degrees <= MOST_DEGREES, `${path}: vertex ${index} is ${degrees} degrees off`);
      errors.push(degrees);
    }
  }
  return errors;
}

test('normals agree with three.js', async (t) => {
  let models = 0;
  let normals = 0;
  let worst = 0;
  for (const path of [SAMPLE, ...corpusFiles('gltf', /\.(glb|gltf)$/)]) {
    const errors = await compare(path);
    if (errors.length > 0) models += 1;
    normals += errors.length;
    for (const degrees of errors) worst = Math.max(worst, degrees);
  }
  t.diagnostic(`${normals} normals of ${models} models, at most ${worst.toFixed(2)} degrees off`);
  assert.ok(models >= LEAST_MODELS);
  assert.ok(normals > LEAST_NORMALS);
});
