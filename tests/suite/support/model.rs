//! Tiny glTF models.

use std::io::Cursor;
use std::ops::{Deref, DerefMut};

use framekiln::{Error, Limit, Prepared};
use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};

use super::writer::GlbWriter;

pub const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// About Z, as glTF spells it.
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

    pub fn with(mut self, list: &str, item: Value) -> Self {
        self.add(list, item);
        self
    }

    /// Sets what a path such as `nodes/0/scale` leads to. `~` stands for the first primitive.
    pub fn set(mut self, path: &str, value: impl Into<Value>) -> Self {
        let path = path.replace('~', "meshes/0/primitives/0");
        *path.split('/').fold(&mut self.json, |place, key| match key.parse::<usize>() {
            Ok(index) => &mut place[index],
            Err(_) => &mut place[key],
        }) = value.into();
        self
    }

    /// Appends to the list that a path leads to.
    pub fn list(self, path: &str, item: Value) -> Self {
        let pointer = format!("/{}", path.replace('~', "meshes/0/primitives/0"));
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

    pub fn weighted(mut self, set: usize, joints: &[[u8; 4]], weights: &[[f32; 4]]) -> Self {
        let accessor = self.accessor(5121, 4, joints.len(), joints.concat());
        self.set(&format!("~/attributes/JOINTS_{set}"), accessor).attribute(&format!("WEIGHTS_{set}"), weights)
    }

    /// Skins node 0 to new joints that lie at these places.
    pub fn skinned(mut self, places: &[[f32; 3]]) -> Self {
        let joints: Vec<_> = places.iter().map(|place| self.add("nodes", json!({"translation": place}))).collect();
        self.with("skins", json!({"joints": joints})).set("nodes/0/skin", 0)
    }

    pub fn morph(self, deltas: &[[[f32; 3]; 3]]) -> Self {
        let model = self.set("~/targets", vec![json!({}); deltas.len()]);
        deltas
            .iter()
            .enumerate()
            .fold(model, |model, (k, deltas)| model.set_floats(&format!("~/targets/{k}/POSITION"), deltas))
    }

    /// Adds a clip of one channel. `target` is a property of node 0, or a JSON pointer.
    pub fn clip<const N: usize>(
        mut self,
        target: &str,
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) -> Self {
        let (input, output) = (self.floats::<1>(times.as_chunks().0), self.floats(values));
        let target = match target.starts_with('/') {
            true => json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": target}}}),
            false => json!({"node": 0, "path": target}),
        };
        let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
        self.with("animations", json!({"samplers": [sampler], "channels": [{"sampler": 0, "target": target}]}))
    }

    /// Adds a clip that moves node 0 along X.
    pub fn slide(self, times: &[f32], xs: &[f32]) -> Self {
        self.clip("translation", "LINEAR", times, &xs.iter().map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>())
    }

    pub fn material(self, material: Value) -> Self {
        self.with("materials", material).set("~/material", 0)
    }

    pub fn textured(mut self, image: Vec<u8>, uvs: &[[f32; 2]]) -> Self {
        let view = self.view(image);
        let model = self.with("images", json!({"bufferView": view})).with("textures", json!({"source": 0}));
        model.material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})).attribute("TEXCOORD_0", uvs)
    }

    pub fn glb(&self) -> Vec<u8> {
        self.0.clone().finish()
    }

    /// As a `.gltf` whose buffer is at `uri`.
    pub fn gltf(&self, uri: &str) -> Vec<u8> {
        self.clone().set("buffers", json!([{"uri": uri, "byteLength": self.binary.len()}])).json.to_string().into()
    }

    /// At 100 units to the glTF unit and 2 frames a second, unless `options` say otherwise.
    pub fn prepare(&self, mut options: Value) -> Result<Prepared, Error> {
        let is_in_glb_units = ["vat", "pc2"].iter().any(|format| options["format"] == *format);
        if options["target"].is_null() && options["scale"].is_null() && !is_in_glb_units {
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

pub fn picture(width: u32, texels: &[[u8; 3]], format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_raw(width, texels.len() as u32 / width, texels.concat())
        .unwrap()
        .write_to(&mut bytes, format)
        .unwrap();
    bytes.into_inner()
}
