//! Writes a GLB that shows animated materials: a grid of quads with a test pattern, and one clip that moves them all.

use std::io::{self, Cursor};

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};

use super::material::{AnimatedMaterial, Extras, Property};
use crate::gltf::schema::{Animation, Attributes, ChannelTarget, Mesh, Node, Primitive, Sampler, Scene};
use crate::gltf::schema::{Material, MaterialExtensions, MetallicRoughness};
use crate::gltf::schema::{TextureInfo, TextureInfoExtensions, TextureTransform};
use crate::gltf::{Builder, Curve, UvTransform};
use crate::{Budget, Result};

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

/// Whether a glTF from this crate is a BTK's preview, with a node, a mesh and a marked material for each animation.
pub fn is_preview(gltf: &Value) -> bool {
    let list = |key: &str| gltf[key].as_array().map_or(&[][..], Vec::as_slice);
    let count = list("materials").len();
    let are_marked = list("materials").iter().all(|material| material["extras"]["btk"].is_object());
    are_marked && list("nodes").len() == count && list("meshes").len() == count && list("skins").is_empty()
}

/// A GLB with a quad for each of the `materials`. Without any, the GLB is empty.
pub fn preview_glb(materials: &[AnimatedMaterial], budget: &Budget) -> Result<Vec<u8>> {
    let mut builder = Builder::default();
    if materials.is_empty() {
        return Ok(builder.finish().to_glb());
    }
    let quad = add_quad(&mut builder);
    let texture = add_test_pattern(&mut builder)?;
    let mut animation = Animation::named("btk");
    let mut nodes = Vec::new();
    for (index, material) in materials.iter().enumerate() {
        budget.check_cancelled()?;
        let material_index = builder.add_material(&gltf_material(material, texture));
        let primitives = vec![Primitive { material: Some(material_index), ..quad.clone() }];
        let mesh = builder.add_mesh(Mesh { name: Some(material.name.clone()), primitives, ..Mesh::default() });
        let translation = Some(grid_position(index, materials.len()));
        nodes.push(builder.add_node(None, Node { mesh: Some(mesh), translation, ..Node::named(&material.name) }));

        for property in Property::ALL {
            let Some(curve) = material.curve(property) else { continue };
            let pointer = format!("/materials/{material_index}/{TRANSFORM_POINTER}/{}", property.name());
            animation.add_channel(ChannelTarget::pointer(pointer), add_curve(&mut builder, property, curve));
        }
    }
    builder.add_animation(animation);
    builder.set_scene(Scene { name: None, nodes });
    Ok(builder.finish().to_glb())
}

fn gltf_material(material: &AnimatedMaterial, texture_index: usize) -> Material {
    let UvTransform { offset, rotation, scale } = material.rest;
    let transform = TextureTransform {
        offset: Some(offset.into()),
        rotation: Some(rotation),
        scale: Some(scale.into()),
        tex_coord: None,
    };
    let extensions = TextureInfoExtensions { transform: Some(transform) };
    let texture = TextureInfo { index: texture_index, tex_coord: 0, extensions };
    Material {
        name: Some(material.name.clone()),
        double_sided: true,
        pbr_metallic_roughness: MetallicRoughness::non_metal(Some(texture)),
        extensions: MaterialExtensions { unlit: Some(json!({})), ..MaterialExtensions::default() },
        extras: json!(material.settings.map(|btk| Extras { btk })),
        ..Material::default()
    }
}

/// The middle of quad `index`, in a square grid for `count` quads.
fn grid_position(index: usize, count: usize) -> [f64; 3] {
    let column_count = (count as f64).sqrt().ceil() as usize;
    let column = (index % column_count) as f64;
    let row = (index / column_count) as f64;
    [column * QUAD_SPACING, -row * QUAD_SPACING, 0.0]
}

/// Adds the times and the values of a curve, and returns a sampler of them.
fn add_curve(builder: &mut Builder, property: Property, curve: &Curve) -> Sampler {
    let input = builder.add_floats::<1>(curve.times.as_chunks().0);
    let output = match property {
        Property::Rotation => builder.add_floats::<1>(curve.values.as_chunks().0),
        Property::Offset | Property::Scale => builder.add_floats::<2>(curve.values.as_chunks().0),
    };
    Sampler { input, output, interpolation: curve.interpolation }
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
