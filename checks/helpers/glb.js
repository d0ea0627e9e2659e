// Takes a GLB apart, changes its JSON, and validates it.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';

const validator = createRequire(import.meta.url)('gltf-validator');

const FILE_LENGTH_OFFSET = 8;
const JSON_LENGTH_OFFSET = 12;
const JSON_OFFSET = 20;
const CHUNK_HEADER_BYTES = 8;
/** The validator's highest severity. */
const ERROR = 0;

/** @param {Buffer} bytes */
export const isGlb = (bytes) => bytes.toString('latin1', 0, 4) === 'glTF';

/** @param {Buffer} glb */
const jsonEnd = (glb) => JSON_OFFSET + glb.readUInt32LE(JSON_LENGTH_OFFSET);

/** @param {Buffer} glb */
export const jsonChunk = (glb) => glb.subarray(JSON_OFFSET, jsonEnd(glb));

/** @param {Buffer} glb */
export const binaryChunk = (glb) => glb.subarray(jsonEnd(glb) + CHUNK_HEADER_BYTES);

/** A copy with another JSON chunk. @param {Buffer} glb @param {string} text */
export function withJson(glb, text) {
  const json = Buffer.from(text);
  const changed = Buffer.concat([glb.subarray(0, JSON_OFFSET), json, glb.subarray(jsonEnd(glb))]);
  changed.writeUInt32LE(changed.length, FILE_LENGTH_OFFSET);
  changed.writeUInt32LE(json.length, JSON_LENGTH_OFFSET);
  return changed;
}

/** Asserts that gltf-validator finds no error. @param {Buffer} glb @param {string} name */
export async function assertValid(glb, name) {
  const { issues } = await validator.validateBytes(new Uint8Array(glb));
  const firstError = issues.messages.find((/** @type {{ severity: number }} */ issue) => issue.severity === ERROR);
  assert.equal(issues.numErrors, 0, `${name}: ${JSON.stringify(firstError)}`);
}
