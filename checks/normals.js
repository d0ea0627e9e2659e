// Baked normals against those that three.js's vertex shader gives, worked out here with its own classes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { AnimationMixer, LoopOnce, Matrix3, Matrix4, Mesh, SkinnedMesh, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { corpusFiles, framekiln } from './product.js';

const MOST_DEGREES = 2;
console.warn = () => {};

/** Without materials, which need a browser; nothing for what three.js cannot pose without help. @param {string} path */
async function load(path) {
  const bytes = readFileSync(path);
  const end = bytes.toString('latin1', 0, 4) === 'glTF' ? 20 + bytes.readUInt32LE(12) : undefined;
  const text = new TextDecoder().decode(bytes.subarray(end ? 20 : 0, end)).replace(/\0+$/, '');
  if (/draco|meshopt|instancing|JOINTS_1|FAKE_/.test(text)) return undefined;
  const json = JSON.parse(text);
  for (const mesh of json.meshes ?? []) for (const primitive of mesh.primitives) delete primitive.material;
  json.nodes?.forEach((/** @type {{ name: string }} */ node, /** @type {number} */ index) => { node.name = `node${index}`; });
  for (const { target } of (json.animations ?? []).flatMap((/** @type {{ channels: unknown[] }} */ clip) => clip.channels)) {
    const [, node, property] = /^\/nodes\/(\d+)\/(\w+)$/.exec(target.extensions?.KHR_animation_pointer?.pointer ?? '') ?? [];
    if (node) Object.assign(target, { node: Number(node), path: property });
  }
  const buffer = (/** @type {string | undefined} */ uri) => {
    if (!uri) return bytes.subarray((end ?? 0) + 8);
    return uri.startsWith('data:') ? Buffer.from(uri.split(',')[1], 'base64') : readFileSync(join(dirname(path), decodeURIComponent(uri)));
  };
  const loader = new GLTFLoader().register((parser) => {
    parser.loadBuffer = async (index) => new Uint8Array(buffer(json.buffers[index].uri)).buffer;
    return { name: 'buffers' };
  });
  return loader.parseAsync(JSON.stringify(json), '');
}

/** @param {Mesh} mesh @param {number} vertex */
function normalOf(mesh, vertex) {
  const { attributes, morphAttributes } = mesh.geometry;
  const normal = new Vector3().fromBufferAttribute(attributes.normal, vertex);
  morphAttributes.normal?.forEach((morph, k) => normal.addScaledVector(new Vector3().fromBufferAttribute(morph, vertex), mesh.morphTargetInfluences?.[k] ?? 0));
  if (!(mesh instanceof SkinnedMesh) || !mesh.skeleton) return normal.applyNormalMatrix(new Matrix3().getNormalMatrix(mesh.matrixWorld));
  const sum = new Vector3();
  for (let slot = 0; slot < 4; slot++) {
    const [joint, weight] = [attributes.skinIndex, attributes.skinWeight].map((attribute) => attribute.getComponent(vertex, slot));
    if (!(weight > 0)) continue;
    const matrix = new Matrix4().multiplyMatrices(mesh.skeleton.bones[joint].matrixWorld, mesh.skeleton.boneInverses[joint]);
    sum.addScaledVector(normal.clone().applyMatrix3(new Matrix3().setFromMatrix4(matrix)), weight);
  }
  return sum.normalize();
}

test('normals agree with three.js', async (t) => {
  let [worst, compared] = [0, 0];
  for (const path of ['samples/ember.glb', ...corpusFiles('gltf', /\.(glb|gltf)$/)]) {
    const gltf = await load(path);
    if (!gltf?.scene) continue;
    const clip = gltf.animations.at(0)?.tracks.length ? gltf.animations[0] : undefined;
    const baked = JSON.parse(String(framekiln('bake', path, '-o', '-', '--normals', '--legacy=false', '--fps', '8', ...gltf.animations.length ? ['--clip', '0'] : [])));
    const frame = Math.floor((baked.frames.length - 1) / 2);
    const mixer = new AnimationMixer(gltf.scene);
    if (clip) Object.assign(mixer.clipAction(clip).setLoop(LoopOnce, 1).play(), { time: baked.frames.length > 1 ? frame / 8 : clip.duration, clampWhenFinished: true });
    mixer.update(0);
    gltf.scene.updateMatrixWorld(true);
    const { nx, ny, nz } = baked.frames[frame];
    for (const [index, { node, firstVertex, vertexCount }] of baked.parts.entries()) {
      const object = gltf.scene.getObjectByName(`node${node}`);
      const primitive = index - baked.parts.findIndex((/** @type {{ node: number }} */ part) => part.node === node);
      const mesh = object && 'geometry' in object ? object : object?.children.filter(({ name }) => !/^node\d+$/.test(name))[primitive];
      if (!(mesh instanceof Mesh) || !mesh.geometry.attributes.normal) continue;
      for (let vertex = 0; vertex < vertexCount; vertex++) {
        const [wanted, at] = [normalOf(mesh, vertex), firstVertex + vertex];
        if (!(wanted.length() > 0.5)) continue;
        const degrees = (wanted.angleTo(new Vector3(nx[at], ny[at], nz[at])) * 180) / Math.PI;
        assert.ok(degrees <= MOST_DEGREES, `${path}: vertex ${at} is ${degrees} degrees off`);
        [worst, compared] = [Math.max(worst, degrees), compared + 1];
      }
    }
  }
  t.diagnostic(`${compared} normals, at most ${worst.toFixed(2)} degrees off`);
  assert.ok(compared > 1000);
});
