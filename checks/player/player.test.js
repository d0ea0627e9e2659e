// The player, and Babylon.js's own manager, draw a bundle as the same engine draws its source.
// With SCREENSHOTS=DIR, each comparison leaves a sheet: the source, the bundle, and the pixels that differ.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { screenshot } from '../helpers/browser.js';
import { assertValid, jsonChunk } from '../helpers/glb.js';
import { SAMPLE, binary, corpus } from '../helpers/product.js';
import { awkwardModel } from './awkward.js';
import { bake, call, manualBlocks, origin, site, stageTest } from './site.js';

/** @typedef {import('playwright-core').Page} Page */

/** The pixels that may differ, as a percentage of those that the model covers. docs/player.md states it. */
const LIMIT = 4;
/** Of any number in a matrix, between frames. The sample is 1.44 tall. */
const SOCKET_LIMIT = 0.02;
const CROWD = 1000;
const FORMATS = ['vat', 'bones'];
const BABYLON_SCRIPTS = ['babylonjs/babylon.js', 'babylonjs-loaders/babylon.glTF2FileLoader.min.js'];

const EMBER = { name: 'sample', source: SAMPLE, loop: 'Walk', once: 'Dodge', formats: FORMATS };
const CORPUS_MODELS = [
  { name: 'knight', source: 'KayKit-Knight/Knight.glb', loop: 'Walking_A', once: 'Death_A', formats: FORMATS },
  { name: 'fox', source: 'Fox/Fox.glb', loop: 'Walk', once: 'Run', formats: FORMATS },
  { name: 'robot', source: 'RobotExpressive/RobotExpressive.glb', loop: 'Walking', once: 'Death', formats: ['vat'] },
].map((model) => ({ ...model, source: `corpus/gltf/${model.source}` }));

/** @param {string} bundle */
const meshOf = (bundle) => readFileSync(join(site, bundle.replace(/(-remap_info)?\.json$/, '.glb')));

/** @param {typeof EMBER} model */
const clipFlags = ({ loop, once }) => `--fps 30 --clip ${once} --clip ${loop} --loop ${loop}`;

/**
 * Between frames: in a loop's last step, its first, and its third cycle; within another clip, and past its end.
 * @param {typeof EMBER} model
 */
const moments = ({ loop, once }) => [
  { clip: loop, cycles: 0.985 },
  { clip: loop, cycles: 1.015 },
  { clip: loop, cycles: 2.45 },
  { clip: once, cycles: 0.52 },
  { clip: once, cycles: 1.4 },
];

/** @param {Page} page @param {string} name @param {{ percent: number, control: number }[]} results */
async function assertNear(page, name, results) {
  await page.setViewportSize({ width: 1320, height: 800 });
  await screenshot(page, `player-${name.replaceAll(' ', '-')}`);
  const worst = Math.max(...results.map(({ percent }) => percent));
  const control = Math.min(...results.map(({ control }) => control));
  console.log(`${name}: at most ${worst.toFixed(2)}% differ; at another time, at least ${control.toFixed(1)}%`);
  assert.ok(worst <= LIMIT, JSON.stringify(results));
  assert.ok(control > LIMIT, `another time would pass too: ${JSON.stringify(results)}`);
}

for (const model of corpus ? [EMBER, ...CORPUS_MODELS] : [EMBER]) {
  const { name, source, loop } = model;
  for (const format of model.formats) {
    stageTest(`the player draws the ${name} from ${format} as three.js draws the source`, async (page) => {
      const bundle = bake(source, format, clipFlags(model));
      await assertValid(meshOf(bundle), bundle);
      const results = await call(page, 'three', 'compare', { source, bundle, moments: moments(model) });
      await assertNear(page, `${name} ${format}`, results);
    });
  }
  if (!model.formats.includes('bones')) continue;
  stageTest(`Babylon.js draws the ${name} from bones as it draws the source`, async (page) => {
    const bundle = bake(source, 'bones', clipFlags(model));
    for (const script of BABYLON_SCRIPTS) await page.addScriptTag({ url: `/node_modules/${script}` });
    await assertNear(page, `${name} babylon`, await call(page, 'babylon', 'compare', { source, bundle, clip: loop }));
  });
}

stageTest('a VAT without normals is shaded flat, and one of several blocks is read', async (page) => {
  const bundle = bake(SAMPLE, 'vat', `${clipFlags(EMBER)} --normals=false --max-width 512`);
  const job = { source: SAMPLE, bundle, moments: moments(EMBER), flatten: true };
  await assertNear(page, 'flat', await call(page, 'three', 'compare', job));
});

// three.js itself reads only four joints a vertex, so the VAT stands for the source.
stageTest('eight joints, a mirror, full floats, points and two UV sets look alike in both formats', async (page) => {
  writeFileSync(join(site, 'awkward.gltf'), JSON.stringify(awkwardModel()));
  const models = ['awkward.gltf'];
  if (corpus) models.push('corpus/gltf/Mesh_PrimitiveMode_00/Mesh_PrimitiveMode_00.gltf');
  if (corpus) models.push('corpus/gltf/MultiUVTest/MultiUVTest.gltf');
  for (const model of models) {
    const [vat, bones] = FORMATS.map((format) => bake(model, format, '--fps 30'));
    const percent = await call(page, 'three', 'compareFormats', { vat, bones });
    await screenshot(page, 'player-formats');
    console.log(`${model}: ${percent.toFixed(2)}% differ`);
    assert.ok(percent <= LIMIT, `${model}: ${percent}% differ`);
  }
});

for (const format of FORMATS) {
  for (const shadow of ['directional', 'point']) {
    stageTest(`the shadow of a ${shadow} light follows ${format}`, async (page) => {
      const bundle = bake(SAMPLE, format, '--fps 30 --clip Attack');
      const job = { source: SAMPLE, bundle, shadow, moments: [{ clip: 'Attack', cycles: 0.6 }] };
      await assertNear(page, `${shadow} shadow ${format}`, await call(page, 'three', 'compare', job));
    });
  }

  stageTest(`instances of ${format} have their own clips, phases, speeds, places and sockets`, async (page) => {
    const job = { source: SAMPLE, bundle: bake(SAMPLE, format, '--fps 30 --loop Walk --socket arm.r') };
    const percent = await call(page, 'three', 'compareInstances', job);
    await screenshot(page, `player-instances-${format}`);
    assert.ok(percent <= LIMIT, `${percent}% differ`);
    const errors = await call(page, 'three', 'socketErrors', { ...job, moments: moments(EMBER) });
    const worst = Math.max(...errors);
    console.log(`${format}: ${percent.toFixed(2)}% of three instances differ; a socket is off by ${worst.toFixed(4)}`);
    assert.ok(worst < SOCKET_LIMIT, `the socket is off by ${errors}`);
  });

  stageTest(`${CROWD} instances of ${format} take a draw call a material, and none out of view`, async (page) => {
    // The boxes have two materials, and few faces for a software renderer to draw.
    const source = corpus ? 'corpus/gltf/BoxAnimated/BoxAnimated.glb' : SAMPLE;
    const bundle = bake(source, format, '--fps 10');
    const { materials, meshes, accessors } = JSON.parse(String(jsonChunk(meshOf(bundle))));
    let faces = 0;
    for (const { indices } of meshes[0].primitives) faces += accessors[indices].count / 3;
    const counts = await call(page, 'three', 'countCalls', { bundle, count: CROWD });
    await screenshot(page, `player-crowd-${format}`);
    assert.deepEqual(counts, { calls: materials.length, triangles: CROWD * faces, callsOutOfView: 0 });
  });
}

stageTest('a mistake is named, with what would be right', async (page) => {
  const bundle = bake(SAMPLE, 'bones', '--clip Walk --clip Run --socket arm.r');
  const [clip, socket, index, ending, absent] = await call(page, 'three', 'mistakes', { bundle });
  assert.equal(clip, 'no clip is named "walk"; the bundle has: Walk, Run');
  assert.equal(socket, 'no socket is named "hand"; the bundle has: arm.r');
  assert.equal(index, 'no instance has the index 2; they are 0 to 1');
  assert.equal(ending, 'ember.glb is not NAME-remap_info.json or NAME_bones.json');
  assert.match(absent, /^cannot load .*absent.*: status 404$/);
});

stageTest("the manual's page runs and moves, and so does its sword", async (page) => {
  const [command] = manualBlocks('sh')[0].split('\n');
  execFileSync(binary, command.split(' ').slice(1), { cwd: site, stdio: 'pipe' });
  const [html] = manualBlocks('html');
  const [sword] = manualBlocks('javascript');
  const pages = { manual: html, sword: html.replace(/<\/script>\n$/, (end) => sword + end) };
  // With the same phases and times, only the sword tells the two pages apart.
  await page.addInitScript(() => {
    Math.random = () => 0.5;
    window.requestAnimationFrame = (callback) => {
      Object.assign(window, { drawAt: callback });
      return 0;
    };
  });
  const pictures = new Set();
  for (const [name, text] of Object.entries(pages)) {
    writeFileSync(join(site, `${name}.html`), text);
    await page.goto(`${origin}/${name}.html`);
    await page.waitForFunction('"drawAt" in window', undefined, { polling: 50 });
    for (const milliseconds of [0, 300]) {
      pictures.add(await page.evaluate(`drawAt(${milliseconds}); document.querySelector('canvas').toDataURL()`));
    }
    await screenshot(page, `player-${name}`);
  }
  assert.equal(pictures.size, 4);
});
