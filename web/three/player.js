// Plays framekiln's `vat` and `bones` bundles in three.js. The manual is docs/player.md. MIT licence.
import * as THREE from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/**
 * @typedef {object} Clip
 * @property {number} first The clip's first frame in the texture, from 0.
 * @property {number} frames The number of frames, without the copy that ends a loop in `bones`.
 * @property {number} framerate
 * @property {number} duration In seconds.
 * @property {boolean} looping
 *
 * @typedef {object} Bundle
 * @property {'vat' | 'bones'} format
 * @property {Map<string, Clip>} clips
 * @property {Map<string, number[][]>} sockets Each socket's matrices, by frame.
 * @property {THREE.Box3} bounds The box around all clips. It is empty if there are no clips.
 * @property {THREE.Mesh<THREE.BufferGeometry, THREE.Material>[]} parts A mesh for each material.
 * @property {THREE.DataTexture} texture
 * @property {any} json The JSON file as it is, for `rootMotion` and the rest.
 *
 * @typedef {{ clip: Clip, start: number, phase: number, speed: number, repeat: boolean }} Playback
 */

const JSON_ENDING = /(-remap_info|_bones)\.json$/;
/** @type {Clip} */
const REST = { first: 0, frames: 1, framerate: 1, duration: 0, looping: false };

// `bakedFrames` is two frames and the share of the second. EXRLoader puts the file's top row last.
const SHARED_GLSL = `
  uniform highp sampler2D bakedTexture;
  attribute vec3 bakedFrames;
  vec4 bakedTexel(int column, int row) {
    int top = textureSize(bakedTexture, 0).y - 1;
    vec4 from = texelFetch(bakedTexture, ivec2(column, top - row - int(bakedFrames.x)), 0);
    vec4 to = texelFetch(bakedTexture, ivec2(column, top - row - int(bakedFrames.y)), 0);
    return mix(from, to, bakedFrames.z);
  }`;

const VAT_GLSL = `
  uniform vec3 bakedMin, bakedMax;
  attribute vec2 bakedLookup;
  vec3 fromBlender(vec3 v) { return vec3(v.x, v.z, -v.y); }
  void bakedPose(inout vec3 point, inout vec3 direction) {
    ivec2 size = textureSize(bakedTexture, 0);
    ivec2 texel = ivec2(bakedLookup * vec2(size));
    point += fromBlender(mix(bakedMin, bakedMax, bakedTexel(texel.x, texel.y).rgb));
    #ifdef BAKED_NORMALS
      direction = fromBlender(bakedTexel(texel.x, texel.y + size.y / 2).rgb * 2.0 - 1.0);
    #endif
  }`;

const BONES_GLSL = `
  attribute vec4 bakedJoints0, bakedWeights0;
  #ifdef BAKED_EIGHT_JOINTS
    attribute vec4 bakedJoints1, bakedWeights1;
  #endif
  mat4 bakedJoint(float joint, float weight) {
    if (weight == 0.0) return mat4(0.0);
    int x = 4 * int(joint);
    return weight * mat4(bakedTexel(x, 0), bakedTexel(x + 1, 0), bakedTexel(x + 2, 0), bakedTexel(x + 3, 0));
  }
  mat4 bakedSum(vec4 j, vec4 w) {
    return bakedJoint(j.x, w.x) + bakedJoint(j.y, w.y) + bakedJoint(j.z, w.z) + bakedJoint(j.w, w.w);
  }
  void bakedPose(inout vec3 point, inout vec3 direction) {
    mat4 skin = bakedSum(bakedJoints0, bakedWeights0);
    #ifdef BAKED_EIGHT_JOINTS
      skin += bakedSum(bakedJoints1, bakedWeights1);
    #endif
    point = (skin * vec4(point, 1.0)).xyz;
    // Normals need the inverse transpose, up to scale, since a joint may scale unevenly or mirror.
    mat3 m = mat3(skin);
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    direction = cofactors * direction * (dot(m[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
  }`;

/** The player's own names for vertex attributes, since three.js declares its names in some shaders and not in others. */
const ATTRIBUTES = {
  vat: { uv1: 'bakedLookup' },
  bones: {
    skinIndex: 'bakedJoints0', skinWeight: 'bakedWeights0', joints_1: 'bakedJoints1', weights_1: 'bakedWeights1',
  },
};

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: status ${response.status}`);
  return response;
}

/** Loads an EXR at its own precision, half or full floats, which EXRLoader must be told. @param {URL} url */
async function loadTexture(url) {
  const response = await download(url);
  const bytes = await response.arrayBuffer();
  const header = new TextDecoder('latin1').decode(bytes.slice(0, 1024));
  // After the channel list's size and its first name comes the pixel type, where 1 means halves.
  const halves = header.match(/chlist\0.{4}[ABGR]\0(.)/s)?.[1] === '\x01';
  const type = halves ? THREE.HalfFloatType : THREE.FloatType;
  const { data, width, height } = new EXRLoader().setDataType(type).parse(bytes);
  const texture = new THREE.DataTexture(data, width, height, THREE.RGBAFormat, type);
  texture.needsUpdate = true;
  return texture;
}

/** @param {URL} url @param {Parameters<GLTFLoader['setKTX2Loader']>[0]} ktx2Loader */
async function loadParts(url, ktx2Loader) {
  const loader = new GLTFLoader().setKTX2Loader(ktx2Loader);
  // Given a skin, the loader would scale the first four of eight weights to a sum of 1.
  loader.register((parser) => {
    for (const node of parser.json.nodes) delete node.skin;
    return { name: 'framekiln_without_skin' };
  });
  const response = await download(url);
  const { scene } = await loader.parseAsync(await response.arrayBuffer(), '');
  const parts = [...scene.getObjectsByProperty('isMesh', true), ...scene.getObjectsByProperty('isPoints', true)];
  return /** @type {Bundle['parts']} */ (parts);
}

/**
 * Loads a bundle by its JSON file. The GLB and the EXR must be beside it.
 * @param {string | URL} url Ends in `-remap_info.json` or `_bones.json`.
 * @param {{ ktx2Loader?: Parameters<typeof loadParts>[1] }} options For a model with KTX2 images.
 * @returns {Promise<Bundle>}
 */
export async function loadBundle(url, { ktx2Loader = null } = {}) {
  const jsonUrl = new URL(url, globalThis.document?.baseURI);
  if (!JSON_ENDING.test(jsonUrl.pathname)) throw new Error(`${url} is not NAME-remap_info.json or NAME_bones.json`);
  const format = jsonUrl.pathname.endsWith('_bones.json') ? 'bones' : 'vat';
  const beside = (/** @type {string} */ ending) =>
    new URL(jsonUrl.pathname.replace(JSON_ENDING, ending) + jsonUrl.search, jsonUrl);
  const [json, parts, texture] = await Promise.all([
    download(jsonUrl).then((response) => response.json()),
    loadParts(beside(format === 'vat' ? '.glb' : '_bones.glb'), ktx2Loader),
    loadTexture(beside(`_${format}.exr`)),
  ]);

  /** @type {Bundle} */
  const bundle = { format, clips: new Map(), sockets: new Map(), bounds: new THREE.Box3(), parts, texture, json };
  for (const [name, clip] of Object.entries(json.animations)) {
    const { startFrame, endFrame, framerate, looping, durationSeconds, bounds } = clip;
    const first = format === 'vat' ? startFrame - 1 : startFrame;
    const copies = format === 'bones' && looping ? 1 : 0;
    const frames = endFrame - startFrame + 1 - copies;
    bundle.clips.set(name, { first, frames, framerate, duration: durationSeconds, looping });
    bundle.bounds.union(new THREE.Box3().setFromArray([...bounds.min, ...bounds.max]));
  }
  for (const { name, matrices } of json.sockets ?? []) bundle.sockets.set(name, matrices);
  for (const { geometry } of parts) {
    for (const [theirs, ours] of Object.entries(ATTRIBUTES[format])) {
      if (geometry.hasAttribute(theirs)) geometry.setAttribute(ours, geometry.getAttribute(theirs));
      geometry.deleteAttribute(theirs);
    }
  }
  return bundle;
}

/** @template T @param {Map<string, T>} known @param {string} name @param {string} kind */
function find(known, name, kind) {
  const found = known.get(name);
  if (found) return found;
  const names = [...known.keys()].join(', ') || 'none';
  throw new Error(`no ${kind} is named "${name}"; the bundle has: ${names}`);
}

/** The two frames around a time, and the share of the second. @param {Playback} playback @param {number} time */
function framesAt({ clip, start, phase, speed, repeat }, time) {
  const { first, frames, framerate, duration } = clip;
  if (frames < 2 || duration === 0) return [first, first, 0];
  const cycles = phase + ((time - start) * speed) / duration;
  const progress = repeat ? cycles - Math.floor(cycles) : THREE.MathUtils.clamp(cycles, 0, 1);
  if (clip.looping) {
    const frame = Math.floor(progress * frames);
    return [first + (frame % frames), first + ((frame + 1) % frames), progress * frames - frame];
  }
  const seconds = progress * duration;
  const frame = Math.min(Math.floor(seconds * framerate), frames - 2);
  // The last frame is at the clip's end, so the last step has a length of its own.
  const stepEnd = frame === frames - 2 ? duration : (frame + 1) / framerate;
  return [first + frame, first + frame + 1, THREE.MathUtils.inverseLerp(frame / framerate, stepEnd, seconds)];
}

/** @param {THREE.Material} material @param {Bundle} bundle @param {THREE.BufferGeometry} geometry */
function animated(material, { format, json, texture }, geometry) {
  const lines = [SHARED_GLSL, format === 'vat' ? VAT_GLSL : BONES_GLSL];
  if (json.normals) lines.unshift('#define BAKED_NORMALS');
  if (geometry.hasAttribute('bakedJoints1')) lines.unshift('#define BAKED_EIGHT_JOINTS');
  const glsl = `${lines.join('\n')}
    void main() {
      vec3 bakedPoint = position, bakedNormal = normal;
      bakedPose(bakedPoint, bakedNormal);`;
  material.customProgramCacheKey = () => glsl;
  material.onBeforeCompile = (shader) => {
    shader.uniforms.bakedTexture = { value: texture };
    shader.uniforms.bakedMin = { value: json['os-remap']?.Min };
    shader.uniforms.bakedMax = { value: json['os-remap']?.Max };
    shader.vertexShader = shader.vertexShader
      .replace('void main() {', glsl)
      .replace('#include <beginnormal_vertex>', '$&\nobjectNormal = bakedNormal;')
      .replace('#include <begin_vertex>', '$&\ntransformed = bakedPoint;');
  };
  return material;
}

/** @param {Bundle} bundle @param {Bundle['parts'][number]} part @param {number} count */
function instancedMesh(bundle, part, count) {
  const geometry = part.geometry.clone();
  geometry.boundingBox = bundle.bounds.clone();
  geometry.boundingSphere = bundle.bounds.getBoundingSphere(new THREE.Sphere());
  const material = animated(part.material.clone(), bundle, geometry);
  // A clear, double-sided material would take two draw calls.
  material.forceSinglePass = true;
  // A joint's matrix cannot bend a flat face's normal as the face itself bends.
  if (bundle.json.normals === false || geometry.userData.flatShading) {
    geometry.deleteAttribute('normal');
    Object.assign(material, { flatShading: true });
  }
  const mesh = new THREE.InstancedMesh(geometry, material, count);
  mesh.customDepthMaterial = animated(new THREE.MeshDepthMaterial(), bundle, geometry);
  mesh.customDistanceMaterial = animated(new THREE.MeshDistanceMaterial(), bundle, geometry);
  mesh.castShadow = true;
  mesh.receiveShadow = true;
  mesh.frustumCulled = !bundle.bounds.isEmpty();
  // three.js has no class for instanced points, but its renderer goes by these flags.
  if (part instanceof THREE.Points) Object.assign(mesh, { isMesh: false, isPoints: true });
  return mesh;
}

/** Instances of a bundle, in one draw call for each material. Each starts at the origin, on the first frame. */
export class Crowd extends THREE.Group {
  #time = 0;
  /** @type {Playback[]} */
  #playbacks;
  #frames;
  #matrices;

  /** @param {Bundle} bundle @param {number} count */
  constructor(bundle, count = 1) {
    super();
    if (!Number.isInteger(count) || count < 1) throw new RangeError(`a crowd cannot have ${count} instances`);
    /** @readonly */
    this.bundle = bundle;
    /** @readonly */
    this.meshes = bundle.parts.map((part) => instancedMesh(bundle, part, count));
    this.#playbacks = Array(count).fill({ clip: REST, start: 0, phase: 0, speed: 0, repeat: false });
    this.#frames = new THREE.InstancedBufferAttribute(new Float32Array(3 * count), 3);
    this.#frames.setUsage(THREE.DynamicDrawUsage);
    this.#matrices = this.meshes[0].instanceMatrix;
    for (const mesh of this.meshes) {
      mesh.instanceMatrix = this.#matrices;
      mesh.geometry.setAttribute('bakedFrames', this.#frames);
      this.add(mesh);
    }
  }

  /** Places an instance within the crowd. @param {number} index @param {THREE.Matrix4} matrix */
  setMatrixAt(index, matrix) {
    this.#check(index);
    matrix.toArray(this.#matrices.array, 16 * index);
    this.#matrices.needsUpdate = true;
    for (const mesh of this.meshes) {
      // three.js computes the bounds again when it next needs them.
      mesh.boundingSphere = null;
      mesh.boundingBox = null;
    }
  }

  /**
   * Starts a clip on an instance, at the time of the last `update`.
   * @param {number} index
   * @param {string} name
   * @param {{ phase?: number, speed?: number, repeat?: boolean }} options `phase` is the part of the clip, from 0
   * to 1, at which it starts. By default a clip repeats only if it was baked as a loop.
   */
  play(index, name, { phase = 0, speed = 1, repeat } = {}) {
    this.#check(index);
    const clip = find(this.bundle.clips, name, 'clip');
    this.#playbacks[index] = { clip, start: this.#time, phase, speed, repeat: repeat ?? clip.looping };
    this.#pose(index);
    this.#frames.needsUpdate = true;
  }

  /** Poses all instances. @param {number} seconds The time on any clock that starts at 0, not a step. */
  update(seconds) {
    if (!Number.isFinite(seconds)) throw new TypeError(`update needs the time in seconds, not ${seconds}`);
    this.#time = seconds;
    for (let index = 0; index < this.#playbacks.length; index++) this.#pose(index);
    this.#frames.needsUpdate = true;
  }

  /** A socket's matrix within the crowd, as the instance is posed now. @param {number} index @param {string} name */
  getSocketMatrixAt(index, name, target = new THREE.Matrix4()) {
    this.#check(index);
    const matrices = find(this.bundle.sockets, name, 'socket');
    const [from, to, share] = framesAt(this.#playbacks[index], this.#time);
    // Blend element by element, as the vertices do, so that an object held in a hand stays in the hand.
    const rows = matrices[from].map((value, element) => THREE.MathUtils.lerp(value, matrices[to][element], share));
    const instance = new THREE.Matrix4().fromArray(this.#matrices.array, 16 * index);
    return target.fromArray(rows).transpose().premultiply(instance);
  }

  /** Frees what the crowd has on the GPU. The textures are the bundle's, and stay. */
  dispose() {
    for (const mesh of this.meshes) {
      const owned = [mesh.geometry, mesh.material, mesh.customDepthMaterial, mesh.customDistanceMaterial, mesh];
      for (const resource of owned) resource?.dispose();
    }
  }

  /** Chooses an instance's frames on the CPU, since a shader's 32-bit clock would stutter after some hours. @param {number} index */
  #pose(index) {
    this.#frames.set(framesAt(this.#playbacks[index], this.#time), 3 * index);
  }

  /** @param {number} index */
  #check(index) {
    const last = this.#playbacks.length - 1;
    if (!this.#playbacks[index]) throw new RangeError(`no instance has the index ${index}; they are 0 to ${last}`);
  }
}
