//! A primitive's vertices and faces.

mod normals;
mod read;

use std::hash::Hash;
use std::sync::Arc;

pub use read::{OptionalAttributes, PrimitiveUse, read_all};

use super::Morphs;
use super::influences::Influences;
use super::remap::key_bits;
use crate::budget::Reservation;
use crate::gltf::{Material, TextureUse};

/// Exporters round white down by up to one step of a byte.
const NEARLY_WHITE: f32 = 0.995;

/// A vertex attribute that is morphed and skinned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    Position,
    Normal,
}

/// One vector a vertex, and what each morph target adds to it.
#[derive(Default)]
pub struct Morphable {
    pub base: Vec<[f32; 3]>,
    pub morphs: Morphs,
}

pub struct Geometry {
    /// Where the primitive is in the file, for messages.
    pub place: String,
    pub positions: Morphable,
    /// The normals. Empty unless they were asked for.
    pub normals: Morphable,
    /// Whether the file has no normals, so that any in `normals` are the average of the faces at each vertex.
    pub lacks_normals: bool,
    /// Whether the file has tangents for the primitive. They are not read.
    pub has_tangents: bool,
    pub faces: Vec<[u32; 3]>,
    pub(super) influences: Option<Influences>,
    /// The UVs of the base colour texture, transformed. `None` if there are none, or nothing needs them.
    pub uvs: Option<Vec<[f32; 2]>>,
    /// The UVs of the emissive texture, transformed. `None` if there are none, or there is no such texture.
    emissive_uvs: Option<Vec<[f32; 2]>>,
    /// Each TEXCOORD_n as it is stored. Empty unless the materials were asked for.
    pub uv_sets: Vec<Vec<[f32; 2]>>,
    /// COLOR_0, unless the material ignores it.
    pub(super) vertex_colors: Option<Vec<[f32; 4]>>,
    /// For each vertex, whether a point or a line uses it. Empty for triangles.
    pub(super) in_points_or_lines: Vec<bool>,
    /// How many vertices were not finite, and were put at the origin since no face uses them.
    repaired_vertices: usize,
    pub material: Arc<Material>,
    /// The index of `material` in the file. `None` for glTF's default material.
    pub material_index: Option<usize>,
    _memory: Reservation,
}

/// A texture, and a geometry's coordinates for it, if it has any.
#[derive(Clone, Copy)]
pub struct MappedTexture<'a> {
    pub texture: &'a TextureUse,
    pub uvs: Option<&'a [[f32; 2]]>,
}

impl Geometry {
    pub fn vertex_count(&self) -> usize {
        self.positions.base.len()
    }

    pub fn attribute(&self, attribute: Attribute) -> &Morphable {
        match attribute {
            Attribute::Position => &self.positions,
            Attribute::Normal => &self.normals,
        }
    }

    /// A vertex's joints and weights. An unskinned vertex follows its part's one joint.
    pub fn influences_of(&self, vertex: usize) -> (&[u32], &[f64]) {
        self.influences.as_ref().map_or((&[0], &[1.0]), |all| all.of(vertex))
    }

    /// The joint with the largest weight on a vertex. Of equal weights, the first wins.
    pub fn strongest_joint(&self, vertex: usize) -> usize {
        let (joints, weights) = self.influences_of(vertex);
        let strongest = (1..joints.len()).fold(0, |best, slot| if weights[slot] > weights[best] { slot } else { best });
        joints[strongest] as usize
    }

    /// All that decides where an attribute of a vertex goes. Vertices with equal keys are equal in every frame.
    pub fn motion_key(&self, attribute: Attribute, vertex: usize) -> impl Hash + Eq {
        let Morphable { base, morphs } = self.attribute(attribute);
        let (joints, weights) = self.influences_of(vertex);
        let (targets, deltas) = morphs.of(vertex);
        let weight_bits: &[u64] = bytemuck::cast_slice(weights);
        let delta_bits: &[u32] = bytemuck::cast_slice(deltas);
        (key_bits(base[vertex]), joints, weight_bits, targets, delta_bits)
    }

    /// All of a vertex's texture coordinates that are `written`, as a key.
    pub(super) fn uv_key(&self, written: OptionalAttributes, vertex: usize) -> impl Hash + Eq {
        let uvs = self.uvs.as_ref().filter(|_| written.uvs);
        let uv_sets = if written.materials { &self.uv_sets[..] } else { &[] };
        let of_sets: Vec<_> = uv_sets.iter().map(|uvs| key_bits(uvs[vertex])).collect();
        (uvs.map(|uvs| key_bits(uvs[vertex])), of_sets)
    }

    /// Whether the geometry has vertex colours other than white.
    pub fn has_own_colors(&self) -> bool {
        let channels = self.vertex_colors.as_deref().unwrap_or_default().as_flattened();
        channels.iter().any(|&channel| channel < NEARLY_WHITE)
    }

    /// A vertex's COLOR_0, from 0 to 1.
    pub fn own_color(&self, vertex: usize) -> [f32; 4] {
        let color = self.vertex_colors.as_ref().map_or([1.0; 4], |colors| colors[vertex]);
        color.map(|channel| if channel.is_nan() { 1.0 } else { channel.clamp(0.0, 1.0) })
    }

    pub(super) fn base_texture(&self) -> Option<MappedTexture<'_>> {
        Some(MappedTexture { texture: self.material.texture.as_ref()?, uvs: self.uvs.as_deref() })
    }

    pub(super) fn emissive_texture(&self) -> Option<MappedTexture<'_>> {
        Some(MappedTexture { texture: self.material.emissive_texture.as_ref()?, uvs: self.emissive_uvs.as_deref() })
    }

    /// The textures that are baked.
    pub(super) fn textures(&self) -> impl Iterator<Item = MappedTexture<'_>> {
        self.base_texture().into_iter().chain(self.emissive_texture())
    }
}
