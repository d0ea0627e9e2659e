//! Writes a GLB that shows animated materials: a grid of quads with a test pattern, and one clip that moves them all.

use std::io::{self, Cursor};

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};

use super::material::{AnimatedMaterial, Extras, Property};
use crate::Result;
use crate::gltf::schema::{Animation, Attributes, ChannelTarget, Mesh, Node, Primitive, Sampler, Scene};
use crate::gltf::schema::{Material, MaterialExtensions, MetallicRoughness};
use crate::gltf::schema::{TextureInfo, TextureInfoExtensions, TextureTransform};
use crate::gltf::{Builder, Curve, UvTransform};

/// The distance between the middles of neighbouring quads. A quad is 1 wide.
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
    Builder::default().finish().to_glb()
}

/// Whether a glTF from this crate is a BTK's preview, with a node, a mesh and a marked material for each animation.
pub fn is_preview(gltf: &Value) -> bool {
    let list = |key: &str| gltf[key].as_array().map_or(&[][..], Vec::as_slice);
    let count = list("materials").len();
    let are_marked = list("materials").iter().all(|material| material["extras"]["btk"].is_object());
    are_marked && list("nodes").len() == count && list("meshes").len() == count && list("skins").is_empty()
}

pub struct PreviewWriter {
    builder: Builder,
    /// A primitive without a material.
    quad: Primitive,
    texture: usize,
    column_count: usize,
    nodes: Vec<usize>,
    animation: Animation,
}

impl PreviewWriter {
    /// `material_count` is how many will be added, and at least 1.
    pub fn new(material_count: usize) -> Result<Self> {
        let mut builder = Builder::default();
        let quad = add_quad(&mut builder);
        let texture = add_test_pattern(&mut builder)?;
        let column_count = (material_count as f64).sqrt().ceil() as usize;
        Ok(Self { builder, quad, texture, column_count, nodes: Vec::new(), animation: Animation::named("btk") })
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
        self.builder.add_animation(self.animation);
        self.builder.set_scene(Scene { name: None, nodes: self.nodes });
        self.builder.finish().to_glb()
    }

    fn add_material(&mut self, material: &AnimatedMaterial) -> usize {
        let UvTransform { offset, rotation, scale } = material.transform.rest;
        let transform = TextureTransform {
            offset: Some(offset.into()),
            rotation: Some(rotation),
            scale: Some(scale.into()),
            tex_coord: None,
        };
        let extensions = TextureInfoExtensions { transform: Some(transform) };
        let texture = TextureInfo { index: self.texture, tex_coord: 0, extensions };
        self.builder.add_material(&Material {
            name: Some(material.name.clone()),
            double_sided: true,
            pbr_metallic_roughness: MetallicRoughness::non_metal(Some(texture)),
            extensions: MaterialExtensions { unlit: Some(json!({})), ..MaterialExtensions::default() },
            extras: json!(material.settings.map(|btk| Extras { btk })),
            ..Material::default()
        })
    }

    /// Puts a quad with the material in the next cell of the grid.
    fn add_node(&mut self, name: &str, material_index: usize) {
        let primitives = vec![Primitive { material: Some(material_index), ..self.quad.clone() }];
        let mesh = self.builder.add_mesh(Mesh { name: Some(name.into()), primitives, ..Mesh::default() });

        let column = (self.nodes.len() % self.column_count) as f64;
        let row = (self.nodes.len() / self.column_count) as f64;
        let translation = Some([column * QUAD_SPACING, -row * QUAD_SPACING, 0.0]);
        let node = self.builder.add_node(None, Node { mesh: Some(mesh), translation, ..Node::named(name) });
        self.nodes.push(node);
    }

    fn add_channel(&mut self, material_index: usize, property: Property, curve: &Curve) {
        let input = self.builder.add_floats::<1>(curve.times.as_chunks().0);
        let output = match property {
            Property::Rotation => self.builder.add_floats::<1>(curve.values.as_chunks().0),
            Property::Offset | Property::Scale => self.builder.add_floats::<2>(curve.values.as_chunks().0),
        };
        let pointer = format!("/materials/{material_index}/{TRANSFORM_POINTER}/{}", property.name());
        let sampler = Sampler { input, output, interpolation: curve.interpolation };
        self.animation.add_channel(ChannelTarget::pointer(pointer), sampler);
    }
}

/// Adds the vertices of a quad, and returns a primitive of them without a material.
fn add_quad(builder: &mut Builder) -> Primitive {
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
    let attributes = Attributes::from([
        ("POSITION".into(), builder.add_floats(&corners.map(|[u, v]| [u - 0.5, 0.5 - v, 0.0]))),
        ("TEXCOORD_0".into(), builder.add_floats(&corners)),
    ]);
    Primitive { attributes, indices: Some(builder.add_indices(&[0, 1, 2, 0, 2, 3])), ..Primitive::default() }
}

/// Adds the image of the test pattern, and returns the index of its texture.
fn add_test_pattern(builder: &mut Builder) -> Result<usize> {
    let pattern = RgbImage::from_fn(PATTERN_PIXELS, PATTERN_PIXELS, pattern_pixel);
    let mut png = Cursor::new(Vec::new());
    pattern.write_to(&mut png, ImageFormat::Png).map_err(io::Error::other)?;
    let image = builder.add_image(Some("test pattern"), png.get_ref());
    Ok(builder.add_texture(image, None))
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
