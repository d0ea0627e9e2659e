//! Reads the files of `vat` and `bones` with the `exr` and `gltf` crates.

use std::io::Cursor;

use exr::prelude::{AnyChannels, Compression, FlatSamples, Layer, ReadChannels, ReadLayers};
use glam::DVec4;
use serde_json::Value;

use crate::support::model::Model;

pub struct Texture(Layer<AnyChannels<FlatSamples>>);

impl Texture {
    pub fn read(bytes: &[u8]) -> Self {
        let reader = exr::prelude::read()
            .no_deep_data()
            .largest_resolution_level()
            .all_channels()
            .first_valid_layer()
            .all_attributes()
            .pedantic();
        let layer = reader.from_buffered(Cursor::new(bytes)).unwrap().layer_data;
        assert_eq!(layer.encoding.compression, Compression::ZIP16);
        Self(layer)
    }

    /// The width and the height.
    pub fn size(&self) -> [usize; 2] {
        [self.0.size.width(), self.0.size.height()]
    }

    pub fn has_halves(&self) -> bool {
        matches!(self.0.channel_data.list[0].sample_data, FlatSamples::F16(_))
    }

    /// Red, green, blue and alpha, which is 1 if the texture has none.
    pub fn texel(&self, column: usize, row: usize) -> DVec4 {
        let index = row * self.0.size.width() + column;
        let sample = |name: &str| {
            let channel = self.0.channel_data.list.iter().find(|channel| channel.name.eq(name));
            channel.map_or(1.0, |channel| channel.sample_data.value_by_flat_index(index).to_f32().into())
        };
        ["R", "G", "B", "A"].map(sample).into()
    }
}

/// A GLB whose accessors are tightly packed.
pub struct Mesh(pub Model);

impl Mesh {
    pub fn read(bytes: &[u8]) -> Self {
        Self(Model::from_glb(bytes))
    }

    pub fn primitives(&self) -> &[Value] {
        self.0.json["meshes"][0]["primitives"].as_array().unwrap()
    }

    pub fn attribute_names(&self, primitive: usize) -> Vec<&str> {
        self.primitives()[primitive]["attributes"].as_object().unwrap().keys().map(String::as_str).collect()
    }

    pub fn floats<const N: usize>(&self, primitive: usize, attribute: &str) -> Vec<[f32; N]> {
        super::read_all(self.attribute(primitive, attribute), f32::from_le_bytes).as_chunks().0.to_vec()
    }

    pub fn joints(&self, primitive: usize, attribute: &str) -> Vec<[u16; 4]> {
        super::read_all(self.attribute(primitive, attribute), u16::from_le_bytes).as_chunks().0.to_vec()
    }

    /// Empty for a primitive of points. The mesh must be small enough for indices of 16 bits.
    pub fn indices(&self, primitive: usize) -> Vec<u16> {
        let Some(accessor) = self.primitives()[primitive].get("indices") else { return Vec::new() };
        super::read_all(self.view(&self.0.json["accessors"][index(accessor)]["bufferView"]), u16::from_le_bytes)
    }

    fn attribute(&self, primitive: usize, attribute: &str) -> &[u8] {
        let accessor = index(&self.primitives()[primitive]["attributes"][attribute]);
        self.view(&self.0.json["accessors"][accessor]["bufferView"])
    }

    pub fn view(&self, view: &Value) -> &[u8] {
        let view = &self.0.json["bufferViews"][index(view)];
        &self.0.binary[index(&view["byteOffset"])..][..index(&view["byteLength"])]
    }
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}
