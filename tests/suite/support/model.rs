//! Builds tiny glTF models, and bakes them.
//!
//! A *path* names a place in the JSON, such as `nodes/0/scale`. In it, `~` stands for the first primitive.

use std::io::Cursor;
use std::ops::{Deref, DerefMut};

use framekiln::{Error, Limit, Prepared};
use image::{ImageFormat, RgbImage, RgbaImage};
use serde_json::{Value, json};

use super::constants::{FLOAT, UNSIGNED_BYTE};
use super::writer::GlbWriter;

const FIRST_PRIMITIVE: &str = "meshes/0/primitives/0";

/// The positions of [`Model::triangle`].
pub const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// 90° about Z, as [x, y, z, w].
pub const QUARTER_TURN: [f32; 4] = [0.0, 0.0, std::f32::consts::FRAC_1_SQRT_2, std::f32::consts::FRAC_1_SQRT_2];
pub const NO_TURN: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

#[derive(Clone, Default)]
pub struct Model(GlbWriter);

impl Deref for Model {
    type Target = GlbWriter;

    fn deref(&self) -> &GlbWriter {
        &self.0
    }
}

impl DerefMut for Model {
    fn deref_mut(&mut self) -> &mut GlbWriter {
        &mut self.0
    }
}

impl Model {
    /// Node 0, with mesh 0, whose positions are accessor 0.
    pub fn of(positions: &[[f32; 3]]) -> Self {
        let mut model = Self::default();
        let positions = model.floats(positions);
        model.add("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}));
        model.with("nodes", json!({"mesh": 0}))
    }

    pub fn triangle() -> Self {
        Self::of(&CORNERS)
    }

    /// Opens a GLB that has a JSON chunk and a binary one.
    pub fn from_glb(glb: &[u8]) -> Self {
        let chunks = gltf::Glb::from_slice(glb).unwrap();
        Self(GlbWriter { json: super::parse(&chunks.json), binary: chunks.bin.unwrap().into_owned() })
    }

    /// Appends to a top-level list, such as `nodes`.
    pub fn with(mut self, list: &str, item: Value) -> Self {
        self.add(list, item);
        self
    }

    /// Sets the value at a path.
    pub fn set(mut self, path: &str, value: impl Into<Value>) -> Self {
        let mut place = &mut self.json;
        for key in path.replace('~', FIRST_PRIMITIVE).split('/') {
            place = match key.parse::<usize>() {
                Ok(index) => &mut place[index],
                Err(_) => &mut place[key],
            };
        }
        *place = value.into();
        self
    }

    /// Appends to the list at a path.
    pub fn list(self, path: &str, item: Value) -> Self {
        let pointer = format!("/{}", path.replace('~', FIRST_PRIMITIVE));
        let mut items = self.json.pointer(&pointer).and_then(Value::as_array).cloned().unwrap_or_default();
        items.push(item);
        self.set(path, items)
    }

    /// Sets a path to a new accessor.
    pub fn set_floats<const N: usize>(mut self, path: &str, elements: &[[f32; N]]) -> Self {
        let accessor = self.floats(elements);
        self.set(path, accessor)
    }

    pub fn attribute<const N: usize>(self, name: &str, elements: &[[f32; N]]) -> Self {
        self.set_floats(&format!("~/attributes/{name}"), elements)
    }

    pub fn indexed(mut self, corners: &[u32]) -> Self {
        let accessor = self.indices(corners);
        self.set("~/indices", accessor)
    }

    /// Adds `JOINTS_n` and `WEIGHTS_n`, where n is `set`.
    pub fn weighted(mut self, set: usize, joints: &[[u8; 4]], weights: &[[f32; 4]]) -> Self {
        let accessor = self.accessor(UNSIGNED_BYTE, 4, joints.len(), joints.concat());
        self.set(&format!("~/attributes/JOINTS_{set}"), accessor).attribute(&format!("WEIGHTS_{set}"), weights)
    }

    /// Skins node 0 to new joints with these translations.
    pub fn skinned(mut self, translations: &[[f32; 3]]) -> Self {
        let joints: Vec<_> =
            translations.iter().map(|translation| self.add("nodes", json!({"translation": translation}))).collect();
        self.with("skins", json!({"joints": joints})).set("nodes/0/skin", 0)
    }

    /// Adds a morph target for each set of three offsets.
    pub fn morph(self, deltas: &[[[f32; 3]; 3]]) -> Self {
        let mut model = self.set("~/targets", vec![json!({}); deltas.len()]);
        for (target, offsets) in deltas.iter().enumerate() {
            model = model.set_floats(&format!("~/targets/{target}/POSITION"), offsets);
        }
        model
    }

    /// Adds a clip of one channel. `target` is a property of node 0, or a JSON pointer.
    pub fn clip<const N: usize>(
        mut self,
        target: &str,
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) -> Self {
        let input = self.floats::<1>(times.as_chunks().0);
        let output = self.floats(values);
        let target = if target.starts_with('/') {
            json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": target}}})
        } else {
            json!({"node": 0, "path": target})
        };
        let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
        self.with("animations", json!({"samplers": [sampler], "channels": [{"sampler": 0, "target": target}]}))
    }

    /// Adds a clip that moves node 0 along X.
    pub fn slide(self, times: &[f32], xs: &[f32]) -> Self {
        let translations: Vec<_> = xs.iter().map(|&x| [x, 0.0, 0.0]).collect();
        self.clip("translation", "LINEAR", times, &translations)
    }

    /// Adds a clip of one key for each name. The model must have no clip yet.
    pub fn named_clips(mut self, names: &[&str]) -> Self {
        for (index, &name) in names.iter().enumerate() {
            self = self.slide(&[0.0], &[0.0]).set(&format!("animations/{index}/name"), name);
        }
        self
    }

    /// Sets an attribute of a node's EXT_mesh_gpu_instancing.
    pub fn instanced(self, node: usize, attribute: &str, elements: &[[f32; 3]]) -> Self {
        self.set_floats(&format!("nodes/{node}/extensions/EXT_mesh_gpu_instancing/attributes/{attribute}"), elements)
    }

    pub fn material(self, material: Value) -> Self {
        self.with("materials", material).set("~/material", 0)
    }

    pub fn textured(mut self, image: Vec<u8>, uvs: &[[f32; 2]]) -> Self {
        let view = self.view(image);
        self.with("images", json!({"bufferView": view}))
            .with("textures", json!({"source": 0}))
            .material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}))
            .attribute("TEXCOORD_0", uvs)
    }

    pub fn glb(&self) -> Vec<u8> {
        self.0.clone().finish()
    }

    /// As a `.gltf` whose buffer is at `uri`.
    pub fn gltf(&self, uri: &str) -> Vec<u8> {
        let model = self.clone().set("buffers", json!([{"uri": uri, "byteLength": self.binary.len()}]));
        model.json.to_string().into_bytes()
    }

    /// At 100 units to the glTF unit and 2 frames a second, unless `options` say otherwise.
    pub fn prepare(&self, mut options: Value) -> Result<Prepared, Error> {
        let is_in_gltf_units = ["vat", "bones", "pc2"].iter().any(|format| options["format"] == *format);
        if options["target"].is_null() && options["scale"].is_null() && !is_in_gltf_units {
            options["scale"] = 100.into();
        }
        options["fps"] = options["fps"].as_f64().unwrap_or(2.0).into();
        super::prepare(&self.glb(), options)
    }

    pub fn bake_with(&self, options: Value) -> Value {
        super::parse(&super::bytes_of(self.prepare(options)))
    }

    pub fn bake(&self) -> Value {
        self.bake_with(json!({}))
    }

    #[track_caller]
    pub fn is_past_limit(&self, limit: Limit, words: &[&str]) {
        super::assert_past_limit(self.prepare(json!({})), limit, &[&["model.glb: "], words].concat());
    }

    #[track_caller]
    pub fn is_refused(&self, words: &[&str]) {
        super::assert_refused(self.prepare(json!({})), &[&["model.glb: "], words].concat());
    }
}

/// An accessor of `count` zero vectors, which take no space in the file.
pub fn zero_vectors(count: u64) -> Value {
    json!({"count": count, "type": "VEC3", "componentType": FLOAT})
}

/// An encoded image. `texels` go row by row.
pub fn picture(width: u32, texels: &[[u8; 3]], format: ImageFormat) -> Vec<u8> {
    let height = texels.len() as u32 / width;
    let image = RgbImage::from_raw(width, height, texels.concat()).unwrap();
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A PNG of one row, with alpha.
pub fn row_with_alpha(texels: &[[u8; 4]]) -> Vec<u8> {
    let image = RgbaImage::from_raw(texels.len() as u32, 1, texels.concat()).unwrap();
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}
