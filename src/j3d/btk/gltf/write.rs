//! Writes a GLB that shows animated materials: a grid of quads with a test pattern, and one clip that moves them all.

use std::io::{self, Cursor};

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};

use super::material::{AnimatedMaterial, Extras, Property};
use crate::Result;
use crate::gltf::{Curve, GlbWriter, UvTransform};

/// From the middle of one quad to that of the next. A quad is 1 wide.
const QUAD_SPACING: f64 = 1.1;
/// The pointer from a material to its base colour transform.
const TRANSFORM_POINTER: &str = "pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform";

const PATTERN_PIXELS: u32 = 128;
const SQUARE_PIXELS: u32 = 16;
/// The colour of the pattern's first square.
const FIRST_SQUARE: [u8; 3] = [40, 40, 170];
/// How much redder each column of squares is than the last, and how much greener each row.
const GRADIENT_PER_SQUARE: u8 = 30;

pub fn empty_glb() -> Vec<u8> {
    GlbWriter::default().finish()
}

/// Whether a glTF from this crate is such a GLB: it has a node, a mesh and a marked material for each animation.
pub fn is_preview(gltf: &Value) -> bool {
    let list = |key: &str| gltf[key].as_array().map_or(&[][..], Vec::as_slice);
    let count = list("materials").len();
    let are_marked = list("materials").iter().all(|material| material["extras"]["btk"].is_object());
    are_marked && list("nodes").len() == count && list("meshes").len() == count && list("skins").is_empty()
}

pub struct PreviewWriter {
    glb: GlbWriter,
    /// A primitive without a material.
    quad: Value,
    texture: usize,
    column_count: usize,
    nodes: Vec<usize>,
    channels: Vec<Value>,
    samplers: Vec<Value>,
}

impl PreviewWriter {
    /// `material_count` is how many will be added, and at least 1.
    pub fn new(material_count: usize) -> Result<Self> {
        let mut glb = GlbWriter::default();
        glb.json["extensionsUsed"] = json!(["KHR_animation_pointer", "KHR_materials_unlit", "KHR_texture_transform"]);
        let quad = add_quad(&mut glb);
        let texture = add_test_pattern(&mut glb)?;
        let column_count = (material_count as f64).sqrt().ceil() as usize;
        Ok(Self { glb, quad, texture, column_count, nodes: Vec::new(), channels: Vec::new(), samplers: Vec::new() })
    }

    pub fn add(&mut self, material: &AnimatedMaterial) {
        let material_index = self.add_material(material);
        self.add_node(&material.name, material_index);
        for property in Property::ALL {
            if let Some(curve) = material.transform.curve(property) {
                self.add_channel(material_index, property, curve);
            }
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.glb.add("animations", json!({"name": "btk", "channels": self.channels, "samplers": self.samplers}));
        let scene = self.glb.add("scenes", json!({"nodes": self.nodes}));
        self.glb.json["scene"] = scene.into();
        self.glb.finish()
    }

    fn add_material(&mut self, material: &AnimatedMaterial) -> usize {
        let UvTransform { offset, rotation, scale } = material.transform.rest;
        let transform = json!({"offset": offset.to_array(), "rotation": rotation, "scale": scale.to_array()});
        let texture = json!({"index": self.texture, "extensions": {"KHR_texture_transform": transform}});
        let mut json = json!({
            "name": material.name,
            "doubleSided": true,
            "pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": texture},
            "extensions": {"KHR_materials_unlit": {}},
        });
        if let Some(settings) = material.settings {
            json["extras"] = json!(Extras { btk: settings });
        }
        self.glb.add("materials", json)
    }

    /// Puts a quad with the material in the next cell of the grid.
    fn add_node(&mut self, name: &str, material_index: usize) {
        let mut primitive = self.quad.clone();
        primitive["material"] = material_index.into();
        let mesh = self.glb.add("meshes", json!({"name": name, "primitives": [primitive]}));

        let column = (self.nodes.len() % self.column_count) as f64;
        let row = (self.nodes.len() / self.column_count) as f64;
        let translation = [column * QUAD_SPACING, -row * QUAD_SPACING, 0.0];
        let node = self.glb.add("nodes", json!({"name": name, "mesh": mesh, "translation": translation}));
        self.nodes.push(node);
    }

    fn add_channel(&mut self, material_index: usize, property: Property, curve: &Curve) {
        let pointer = format!("/materials/{material_index}/{TRANSFORM_POINTER}/{}", property.name());
        let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        self.channels.push(json!({"sampler": self.samplers.len(), "target": target}));

        let input = add_floats::<1>(&mut self.glb, &curve.times);
        let output = match property {
            Property::Rotation => add_floats::<1>(&mut self.glb, &curve.values),
            Property::Offset | Property::Scale => add_floats::<2>(&mut self.glb, &curve.values),
        };
        self.samplers.push(json!({"input": input, "output": output, "interpolation": curve.interpolation}));
    }
}

/// Adds an accessor whose elements each have `WIDTH` of `numbers`.
fn add_floats<const WIDTH: usize>(glb: &mut GlbWriter, numbers: &[f32]) -> usize {
    let (elements, _) = numbers.as_chunks::<WIDTH>();
    glb.floats(elements)
}

/// Returns its primitive, without a material.
fn add_quad(glb: &mut GlbWriter) -> Value {
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
    let positions = glb.floats(&corners.map(|[u, v]| [u - 0.5, 0.5 - v, 0.0]));
    let uvs = glb.floats(&corners);
    let indices = glb.indices(&[0, 1, 2, 0, 2, 3]);
    json!({"attributes": {"POSITION": positions, "TEXCOORD_0": uvs}, "indices": indices})
}

/// Returns its texture.
fn add_test_pattern(glb: &mut GlbWriter) -> Result<usize> {
    let pattern = RgbImage::from_fn(PATTERN_PIXELS, PATTERN_PIXELS, pattern_pixel);
    let mut png = Cursor::new(Vec::new());
    pattern.write_to(&mut png, ImageFormat::Png).map_err(io::Error::other)?;
    let view = glb.view(png.into_inner());
    let image = glb.add("images", json!({"name": "test pattern", "bufferView": view, "mimeType": "image/png"}));
    Ok(glb.add("textures", json!({"source": image})))
}

/// A chequerboard that gets redder along U and greener along V, so that any rotation or mirroring shows.
fn pattern_pixel(x: u32, y: u32) -> Rgb<u8> {
    let column = (x / SQUARE_PIXELS) as u8;
    let row = (y / SQUARE_PIXELS) as u8;
    let [red, green, blue] = FIRST_SQUARE;
    let color = [red + GRADIENT_PER_SQUARE * column, green + GRADIENT_PER_SQUARE * row, blue];
    let is_dark = (column + row) % 2 == 1;
    Rgb(if is_dark { color.map(|channel| channel / 2) } else { color })
}
