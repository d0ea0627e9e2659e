// gltf-validator reads the sample, and the meshes that a bake writes.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertValid, jsonChunk, withJson } from '../helpers/glb.js';
import { SAMPLE, corpusFiles, framekiln, scratch } from '../helpers/product.js';

test('the sample is valid', () => assertValid(readFileSync(SAMPLE), SAMPLE));

const MODELS = /(mannequiny|Flamingo|RobotExpressive|Fox|Knight|LittlestTokyo)\.glb$|PrimitiveMode_00\.gltf$/;
/** Its clip needs morph targets, which `bones` refuses. */
const MORPHED = /Flamingo/;

/** Writes the sample with materials that need a tangent space, and returns its path. @param {boolean} normalMapped */
function sampleThatNeedsTangents(normalMapped) {
  const glb = readFileSync(SAMPLE);
  const json = JSON.parse(jsonChunk(glb).toString());
  for (const material of json.materials) {
    material.normalTexture = normalMapped ? { index: 0 } : undefined;
    material.extensions = {
      KHR_materials_anisotropy: { anisotropyStrength: 1 },
      KHR_materials_clearcoat: { clearcoatFactor: 1, clearcoatNormalTexture: { index: 0 } },
    };
  }
  const path = join(scratch, `needs-tangents-${normalMapped}.glb`);
  writeFileSync(path, withJson(glb, JSON.stringify(json)));
  return path;
}

for (const format of ['vat', 'bones']) {
  test(`the mesh of ${format} is valid`, async () => {
    const models = [SAMPLE, ...corpusFiles('gltf', MODELS), ...corpusFiles('look', /\.(glb|gltf)$/)];
    models.push(sampleThatNeedsTangents(false), sampleThatNeedsTangents(true));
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
