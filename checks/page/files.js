// The files that the page's tests open.
import { readFileSync } from 'node:fs';
import { shows } from '../helpers/browser.js';
import { SAMPLE } from '../helpers/product.js';

/** @typedef {import('playwright-core').Page} Page */

export const sample = readFileSync(SAMPLE);
export const PNG = readFileSync('docs/page.png');
export const SCALED_BTK = '{"duration": 10, "animations": [{"material_name": "water", "scale_u": 3}]}';

/** @param {Page} page */
export async function openSample(page) {
  await page.click('#sample-model');
  await shows(page, '#frame', '/ 40');
}

/** Opens the sample BTK, and replaces its text. @param {Page} page @param {string} text */
export async function editSampleBtk(page, text) {
  await page.click('#sample-btk');
  await shows(page, '#facts', '3 animations');
  await page.fill('#json', text);
}

const CORNERS = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 0, 0], [1, 1, 0], [0, 1, 0]];

/** The positions of two triangles that face +Z, or -Z if they are reversed. */
export const quadBuffer = (isReversed = false) => Buffer.from(new Float32Array((isReversed ? CORNERS.toReversed() : CORNERS).flat()).buffer);

/**
 * A .gltf of a red square. With `hasSideFiles` it needs quad.bin and quad.png.
 * @param {{ isReversed?: boolean, doubleSided?: boolean, alpha?: number, hasSideFiles?: boolean }} look
 */
export function quad({ isReversed, doubleSided, alpha, hasSideFiles }) {
  const buffer = quadBuffer(isReversed);
  const texture = hasSideFiles ? { baseColorTexture: { index: 0 } } : {};
  return Buffer.from(JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
    materials: [{ doubleSided, alphaMode: alpha && 'BLEND', pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, alpha ?? 1], ...texture } }],
    textures: [{ source: 0 }],
    images: [{ uri: 'quad.png' }],
    accessors: ['VEC3', 'VEC2'].map((type) => ({ bufferView: 0, componentType: 5126, count: CORNERS.length, type })),
    bufferViews: [{ buffer: 0, byteLength: buffer.length }],
    buffers: [{ byteLength: buffer.length, uri: hasSideFiles ? 'quad.bin' : `data:;base64,${buffer.toString('base64')}` }],
  }));
}
