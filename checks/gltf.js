// gltf-validator reads every GLB that the product writes, and Babylon.js plays those made from BTKs.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { test } from 'node:test';
import { corpusFiles, framekiln, scratch } from './product.js';

const require = createRequire(import.meta.url);
const [validator, babylon] = ['gltf-validator', 'babylonjs', 'babylonjs-loaders'].map((name) => require(name));
babylon.Logger.LogLevels = babylon.Logger.NoneLogLevel;
const engine = new babylon.NullEngine();

/** @param {Buffer} glb @param {string} name */
async function assertValid(glb, name) {
  const { issues } = await validator.validateBytes(new Uint8Array(glb));
  assert.equal(issues.numErrors, 0, `${name}: ${JSON.stringify(issues.messages[0])}`);
}

/** By material and frame. @param {string} file @returns {number[][][]} */
function matricesOf(file) {
  /** @type {{ animations: { matrices: number[][] }[] }} */
  const { animations } = JSON.parse(String(framekiln('btk', file, '-', '--format', 'frames')));
  return animations.map(({ matrices }) => matrices);
}

/**
 * The same, as Babylon.js plays the first clip at 30 frames a second.
 * @param {Uint8Array | string} model @param {number[]} moving The materials, by index. @param {number} frames
 */
async function played(model, moving, frames) {
  const scene = new babylon.Scene(engine);
  /** @type {any[]} */
  const materials = [];
  const onMaterialLoaded = (/** @type {any} */ material) => { materials[Number(material._internalMetadata?.gltf.pointers[0].split('/')[2] ?? -1)] = material; };
  await babylon.AppendSceneAsync(model, scene, { pluginExtension: typeof model === 'string' ? '.gltf' : '.glb', pluginOptions: { gltf: { onMaterialLoaded } } });
  const [[group], moved] = [scene.animationGroups, moving.map((index) => materials[index])];
  group.start();
  group.pause();
  /** @type {number[][][]} */
  const matrices = moved.map(() => []);
  for (let frame = 0; frame < frames; frame++) {
    group.goToFrame((frame / 30) * 60);
    moved.forEach(({ albedoTexture }, k) => matrices[k].push([0, 4, 8, 1, 5, 9].map((at) => albedoTexture.getTextureMatrix().m[at])));
  }
  scene.dispose();
  return matrices;
}

/** @param {number[][][]} got @param {number[][][]} wanted @param {string} name */
function largestDifference(got, wanted, name) {
  const [a, b] = [got.flat(2), wanted.flat(2)];
  const largest = a.reduce((most, value, k) => Math.max(most, Math.abs(value - b[k])), 0);
  assert.ok(a.length === b.length && largest <= 1e-3, `${name} is off by ${largest}`);
  return largest;
}

test('the sample and vat meshes are valid', async () => {
  await assertValid(readFileSync('samples/ember.glb'), 'the sample');
  for (const model of ['samples/ember.glb', ...corpusFiles('gltf', /(mannequiny|Flamingo|RobotExpressive|Fox)\.glb$|PrimitiveMode_00\.gltf$/)]) {
    const folder = join(scratch, model.replaceAll('/', '_'));
    framekiln('bake', model, '--format', 'vat', '--fps', '2', '--out', folder);
    await assertValid(readFileSync(join(folder, readdirSync(folder).find((name) => name.endsWith('.glb')) ?? '')), model);
  }
});

test('a BTK is valid glTF, plays the same, and comes back the same', async (t) => {
  const [files, saved] = [['samples/lava.btk.json', ...corpusFiles('btk/real', /\.btk$/)], join(scratch, 'saved.glb')];
  const refused = [];
  let [worstThere, worstBack] = [0, 0];
  for (const file of files) {
    try {
      writeFileSync(saved, framekiln('btk', file, '-', '--format', 'gltf'));
    } catch (error) {
      assert.match(String(error), /material ".*", frame \d+: glTF has no equal/);
      refused.push(basename(file));
      continue;
    }
    const [glb, wanted] = [readFileSync(saved), matricesOf(file)];
    await assertValid(glb, file);
    worstThere = Math.max(worstThere, largestDifference(await played(new Uint8Array(glb), [...wanted.keys()], wanted[0].length), wanted, file));
    worstBack = Math.max(worstBack, largestDifference(matricesOf(saved), wanted, `${file}, there and back,`));
  }
  t.diagnostic(`${files.length} files; refused: ${refused}; off by ${worstThere} in Babylon.js, and by ${worstBack} there and back`);
  assert.ok(refused.length <= 4);
});

for (const model of corpusFiles('gltf/BlenderIO-24_animation_pointer', /\.gltf$/)) {
  test('a texture animation from Blender becomes a BTK that plays the same', async () => {
    const [btk, json] = [join(scratch, 'blender.btk'), JSON.parse(readFileSync(model, 'utf8'))];
    framekiln('btk', model, btk);
    // Babylon.js gets the side files inline, and none of the pointers that lead nowhere, at which it stops.
    for (const file of [...json.buffers, ...json.images]) file.uri &&= `data:;base64,${readFileSync(join(dirname(model), decodeURIComponent(file.uri)), 'base64')}`;
    const material = (/** @type {object} */ channel) => /materials\/(\d+)\/pbrMetallicRoughness\/baseColorTexture/.exec(JSON.stringify(channel))?.[1];
    const clip = json.animations.find((/** @type {{ channels: object[] }} */ { channels }) => channels.some(material));
    json.animations = [{ ...clip, channels: clip.channels.filter(material) }];
    const [wanted, moving] = [matricesOf(btk), [...new Set(json.animations[0].channels.map(material))].map(Number).sort((a, b) => a - b)];
    largestDifference(await played(`data:${JSON.stringify(json)}`, moving, wanted[0].length), wanted, model);
  });
}
