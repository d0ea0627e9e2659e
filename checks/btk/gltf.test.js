// A BTK's glTF is valid and plays the same in Babylon.js, and so does the BTK of a glTF.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { test } from 'node:test';
import { assertValid } from '../helpers/glb.js';
import { BTK_SAMPLE, corpusFiles, framekiln, scratch } from '../helpers/product.js';

/** @typedef {number[][][]} Matrices The 2 × 3 UV matrices, row by row, by material and frame. */

const TOLERANCE = 1e-3;
const BTK_FPS = 30;
const BABYLON_FPS = 60;
/** Where Babylon.js's 4 × 4 texture matrix has the six numbers of a UV matrix. */
const UV_MATRIX_ELEMENTS = [0, 4, 8, 1, 5, 9];
/** So many real files have a matrix that KHR_texture_transform cannot express. */
const MOST_REFUSED = 4;

const require = createRequire(import.meta.url);
const babylon = require('babylonjs');
require('babylonjs-loaders');
babylon.Logger.LogLevels = babylon.Logger.NoneLogLevel;
const engine = new babylon.NullEngine();

/** As the product samples them. @param {string} file @returns {Matrices} */
function sampledMatrices(file) {
  /** @type {{ animations: { matrices: number[][] }[] }} */
  const { animations } = JSON.parse(String(framekiln('btk', file, '-', '--format', 'frames')));
  return animations.map(({ matrices }) => matrices);
}

/** Loads a GLB, or a data URI of a `.gltf`. The materials are by their index in it. @param {Uint8Array | string} model */
async function loadInBabylon(model) {
  const scene = new babylon.Scene(engine);
  /** @type {any[]} */
  const materials = [];
  const onMaterialLoaded = (/** @type {any} */ material) => {
    // Such as `/materials/3`. The default material has none.
    const pointer = material._internalMetadata?.gltf.pointers[0];
    if (pointer) materials[Number(pointer.split('/')[2])] = material;
  };
  const pluginExtension = typeof model === 'string' ? '.gltf' : '.glb';
  await babylon.AppendSceneAsync(model, scene, { pluginExtension, pluginOptions: { gltf: { onMaterialLoaded } } });
  return { scene, materials };
}

/**
 * As Babylon.js plays the first clip.
 * @param {Uint8Array | string} model
 * @param {number[]} materialIndices
 * @param {number} frameCount
 */
async function playedMatrices(model, materialIndices, frameCount) {
  const { scene, materials } = await loadInBabylon(model);
  const clip = scene.animationGroups[0];
  clip.start();
  clip.pause();
  /** @type {Matrices} */
  const matrices = materialIndices.map(() => []);
  for (let frame = 0; frame < frameCount; frame++) {
    clip.goToFrame((frame / BTK_FPS) * BABYLON_FPS);
    for (const [position, index] of materialIndices.entries()) {
      const elements = materials[index].albedoTexture.getTextureMatrix().m;
      matrices[position].push(UV_MATRIX_ELEMENTS.map((element) => elements[element]));
    }
  }
  scene.dispose();
  return matrices;
}

/** Returns the largest difference. @param {Matrices} actual @param {Matrices} expected @param {string} name */
function assertNear(actual, expected, name) {
  const actualNumbers = actual.flat(2);
  const expectedNumbers = expected.flat(2);
  assert.ok(expectedNumbers.length > 0, `${name} has no matrices`);
  assert.equal(actualNumbers.length, expectedNumbers.length, name);
  let largest = 0;
  for (const [index, number] of actualNumbers.entries()) {
    largest = Math.max(largest, Math.abs(number - expectedNumbers[index]));
  }
  assert.ok(largest <= TOLERANCE, `${name} is off by ${largest}`);
  return largest;
}

/** Nothing, if it is refused because glTF cannot express it. @param {string} file */
function toGlb(file) {
  try {
    return framekiln('btk', file, '-', '--format', 'gltf');
  } catch (error) {
    assert.match(String(error), /material ".*", frame \d+: glTF has no equal/);
    return undefined;
  }
}

test('a BTK is valid glTF, plays the same, and comes back the same', async (t) => {
  const files = [BTK_SAMPLE, ...corpusFiles('btk/real', /\.btk$/)];
  const saved = join(scratch, 'saved.glb');
  const refused = [];
  let worstPlayed = 0;
  let worstRoundTrip = 0;
  for (const file of files) {
    const glb = toGlb(file);
    if (!glb) {
      refused.push(basename(file));
      continue;
    }
    await assertValid(glb, file);

    const expected = sampledMatrices(file);
    const played = await playedMatrices(new Uint8Array(glb), [...expected.keys()], expected[0].length);
    worstPlayed = Math.max(worstPlayed, assertNear(played, expected, file));

    writeFileSync(saved, glb);
    worstRoundTrip = Math.max(worstRoundTrip, assertNear(sampledMatrices(saved), expected, `${file}, there and back,`));
  }
  t.diagnostic(`${files.length} files; refused: ${refused}`);
  t.diagnostic(`off by ${worstPlayed} in Babylon.js, and by ${worstRoundTrip} there and back`);
  assert.ok(!refused.includes(basename(BTK_SAMPLE)));
  assert.ok(refused.length <= MOST_REFUSED);
});

/** The index of the material whose base colour texture a channel moves, if it does. @param {object} channel */
function movedMaterial(channel) {
  const match = /materials\/(\d+)\/pbrMetallicRoughness\/baseColorTexture/.exec(JSON.stringify(channel));
  return match ? Number(match[1]) : undefined;
}

/**
 * A `.gltf` as Babylon.js can load it here: with its side files inline, and with only the channels that move a base
 * colour texture, since it stops at a pointer that leads nowhere.
 * @param {string} path
 */
function withTextureAnimationOnly(path) {
  const json = JSON.parse(readFileSync(path, 'utf8'));
  for (const file of [...json.buffers, ...json.images]) {
    if (!file.uri) continue;
    const base64 = readFileSync(join(dirname(path), decodeURIComponent(file.uri)), 'base64');
    file.uri = `data:;base64,${base64}`;
  }
  const movesTexture = (/** @type {object} */ channel) => movedMaterial(channel) !== undefined;
  const clip = json.animations.find((/** @type {{ channels: object[] }} */ { channels }) => channels.some(movesTexture));
  json.animations = [{ ...clip, channels: clip.channels.filter(movesTexture) }];
  return json;
}

for (const model of corpusFiles('gltf/BlenderIO-24_animation_pointer', /\.gltf$/)) {
  test('a texture animation from Blender becomes a BTK that plays the same', async () => {
    const btk = join(scratch, 'blender.btk');
    framekiln('btk', model, btk);
    const sampled = sampledMatrices(btk);

    const json = withTextureAnimationOnly(model);
    /** @type {Set<number>} */
    const materials = new Set(json.animations[0].channels.map(movedMaterial));
    const inOrder = [...materials].sort((a, b) => a - b);
    const played = await playedMatrices(`data:${JSON.stringify(json)}`, inOrder, sampled[0].length);
    assertNear(played, sampled, model);
  });
}
