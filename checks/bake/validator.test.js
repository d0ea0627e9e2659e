// gltf-validator reads the sample, and the meshes that a bake writes.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertValid } from '../helpers/glb.js';
import { SAMPLE, corpusFiles, framekiln, scratch } from '../helpers/product.js';

test('the sample is valid', () => assertValid(readFileSync(SAMPLE), SAMPLE));

const MODELS = /(mannequiny|Flamingo|RobotExpressive|Fox|Knight|LittlestTokyo)\.glb$|PrimitiveMode_00\.gltf$/;
/** Its clip needs morph targets, which `bones` refuses. */
const MORPHED = /Flamingo/;

for (const format of ['vat', 'bones']) {
  test(`the mesh of ${format} is valid`, async () => {
    const models = [SAMPLE, ...corpusFiles('gltf', MODELS), ...corpusFiles('look', /\.(glb|gltf)$/)];
    for (const [index, model] of models.entries()) {
      if (format === 'bones' && MORPHED.test(model)) continue;
      for (const materials of [true, false]) {
        const folder = join(scratch, `${format}-${index}-${materials}`);
        framekiln('bake', model, '--format', format, `--materials=${materials}`, '--fps', '0.5', '--out', folder);
        const mesh = readdirSync(folder).find((name) => name.endsWith('.glb'));
        assert.ok(mesh, `${model} gave no mesh`);
        await assertValid(readFileSync(join(folder, mesh)), model);
      }
    }
  });
}
