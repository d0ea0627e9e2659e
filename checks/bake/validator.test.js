// gltf-validator reads the sample, and the meshes that a bake writes.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertValid } from '../helpers/glb.js';
import { SAMPLE, corpusFiles, framekiln, scratch } from '../helpers/product.js';

test('the sample is valid', () => assertValid(readFileSync(SAMPLE), SAMPLE));

test('the mesh of a vat is valid', async () => {
  const realModels = corpusFiles('gltf', /(mannequiny|Flamingo|RobotExpressive|Fox)\.glb$|PrimitiveMode_00\.gltf$/);
  for (const [index, model] of [SAMPLE, ...realModels].entries()) {
    const folder = join(scratch, String(index));
    framekiln('bake', model, '--format', 'vat', '--fps', '2', '--out', folder);
    const mesh = readdirSync(folder).find((name) => name.endsWith('.glb'));
    assert.ok(mesh, `${model} gave no mesh`);
    await assertValid(readFileSync(join(folder, mesh)), model);
  }
});
