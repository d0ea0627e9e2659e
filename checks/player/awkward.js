// A model with what no character of the corpus has.

const FLOAT = 5126;
const UNSIGNED_BYTE = 5121;
const CORNERS = 3;
/** So far off that halves would miss it by 0.2, and `bones` needs full floats. */
const FAR = [1000.2, 0, 0];

/** A glTF of two triangles: one hangs on eight joints, and the other is mirrored and scaled unevenly. */
export function awkwardModel() {
  const forCorners = (/** @type {number[]} */ values) => Array(CORNERS).fill(values).flat();
  const arrays = [
    { type: 'VEC3', values: new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]), min: [0, 0, 0], max: [1, 1, 0] },
    { type: 'VEC3', values: new Float32Array(forCorners([0, 0.8, 0.6])) },
    { type: 'VEC4', values: new Uint8Array(forCorners([0, 1, 2, 3])) },
    { type: 'VEC4', values: new Uint8Array(forCorners([4, 5, 6, 7])) },
    { type: 'VEC4', values: new Float32Array(forCorners([0.125, 0.125, 0.125, 0.125])) },
  ];
  const rigid = { POSITION: 0, NORMAL: 1 };
  const skinned = { ...rigid, JOINTS_0: 2, JOINTS_1: 3, WEIGHTS_0: 4, WEIGHTS_1: 4 };
  const joints = [0, 1, 2, 3, 4, 5, 6, 7];
  return {
    asset: { version: '2.0' },
    scenes: [{ nodes: [8, 9, 10] }],
    nodes: [
      ...joints.map((joint) => ({ translation: [0, joint / 8, 0] })),
      { children: joints, translation: FAR },
      { mesh: 0, skin: 0 },
      { mesh: 1, translation: FAR, scale: [-1, 2, 0.5] },
    ],
    skins: [{ joints }],
    meshes: [skinned, rigid].map((attributes) => ({ primitives: [{ attributes, material: 0 }] })),
    materials: [{ pbrMetallicRoughness: { metallicFactor: 0 } }],
    accessors: arrays.map(({ values, ...accessor }, bufferView) => {
      const componentType = values instanceof Float32Array ? FLOAT : UNSIGNED_BYTE;
      return { ...accessor, bufferView, componentType, count: CORNERS };
    }),
    bufferViews: arrays.map(({ values }, buffer) => ({ buffer, byteLength: values.byteLength })),
    buffers: arrays.map(({ values }) => ({
      byteLength: values.byteLength,
      uri: `data:application/octet-stream;base64,${Buffer.from(values.buffer).toString('base64')}`,
    })),
  };
}
