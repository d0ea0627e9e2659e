//! A primitive's vertices and faces.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use glam::{DAffine2, Vec2, Vec3};

use super::influences::Influences;
use super::remap::key_bits;
use super::{Morphs, normals};
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::schema::Primitive;
use crate::gltf::{Document, Material, PrimitiveReader, SparseVectors, TextureUse, UvTransform};
use crate::warning::Warnings;
use crate::{Budget, Error, Result, WarningCode, parallel};

/// A primitive as some node shows it. One mesh may be shown both with and without a skin.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PrimitiveUse {
    pub mesh: usize,
    pub primitive: usize,
    pub skinned: bool,
}

/// What is read only if it is wanted.
#[derive(Clone, Copy)]
pub struct OptionalAttributes {
    pub normals: bool,
    /// Those of a textured primitive are always read.
    pub uvs: bool,
}

/// A vector of each vertex that is morphed and skinned.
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
    /// Where it is in the file, for messages.
    pub place: String,
    pub positions: Morphable,
    /// Empty unless normals were asked for.
    pub normals: Morphable,
    pub faces: Vec<[u32; 3]>,
    pub(super) influences: Option<Influences>,
    /// The base colour's coordinates, transformed. `None` if there are none, or nothing needs them.
    pub uvs: Option<Vec<[f32; 2]>>,
    /// COLOR_0.
    pub(super) vertex_colors: Option<Vec<[f32; 3]>>,
    pub material: Option<Arc<Material>>,
    _memory: Reservation,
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

    /// All that decides where an attribute of a vertex goes. Vertices with equal keys are equal in every frame.
    pub fn motion_key(&self, attribute: Attribute, vertex: usize) -> impl Hash + Eq {
        let Morphable { base, morphs } = self.attribute(attribute);
        let (joints, weights) = self.influences_of(vertex);
        let (targets, deltas) = morphs.of(vertex);
        let weight_bits: &[u64] = bytemuck::cast_slice(weights);
        let delta_bits: &[u32] = bytemuck::cast_slice(deltas);
        (key_bits(base[vertex]), joints, weight_bits, targets, delta_bits)
    }

    pub fn material_name(&self) -> Option<&str> {
        self.material.as_ref()?.name.as_deref()
    }

    /// The base colour's texture, if there are coordinates to look it up by.
    pub fn texture(&self) -> Option<&TextureUse> {
        self.material.as_ref()?.texture.as_ref().filter(|_| self.uvs.is_some())
    }
}

impl PrimitiveUse {
    fn of<'a>(self, document: &'a Document) -> &'a Primitive {
        &document.root.meshes[self.mesh].primitives[self.primitive]
    }

    fn place(self) -> String {
        format!("meshes[{}].primitives[{}]", self.mesh, self.primitive)
    }
}

pub fn read_all(
    document: &Document,
    primitives: &[PrimitiveUse],
    attributes: OptionalAttributes,
    warnings: &mut Warnings,
) -> Result<Vec<Geometry>> {
    let mut materials = BTreeMap::new();
    for &used in primitives {
        if let Some(index) = used.of(document).material.filter(|index| !materials.contains_key(index)) {
            materials.insert(index, Arc::new(document.material(index).at(used.place())?));
        }
    }
    let geometries = parallel::try_map(primitives, |&used| {
        let material = used.of(document).material.map(|index| Arc::clone(&materials[&index]));
        read(document, used, material, attributes).at(used.place())
    })?;
    for (used, geometry) in primitives.iter().zip(&geometries) {
        warn(used.of(document), geometry, warnings);
    }
    Ok(geometries)
}

fn warn(primitive: &Primitive, geometry: &Geometry, warnings: &mut Warnings) {
    let place = &geometry.place;
    let is_morphed = |prefix| primitive.targets.iter().flat_map(BTreeMap::keys).any(|name| name.starts_with(prefix));
    if is_morphed("COLOR_") {
        warnings.add_once(WarningCode::MorphedColor, format_args!("{place}: morphed colours are not baked"));
    }
    if is_morphed("TEXCOORD_") {
        warnings.add_once(WarningCode::MorphedUv, format_args!("{place}: morphed UVs are not baked"));
    }
    if let Some(count @ 1..) = geometry.influences.as_ref().map(Influences::unweighted) {
        let message =
            format!("{place}: {count} of its vertices have no weight, and follow the joint in their first slot");
        warnings.add_once(WarningCode::UnweightedVertices, message);
    }
}

fn read(
    document: &Document,
    used: PrimitiveUse,
    material: Option<Arc<Material>>,
    attributes: OptionalAttributes,
) -> Result<Geometry> {
    let budget = document.budget;
    let mut memory = budget.reservation();
    let reader = PrimitiveReader::open(document, used.of(document))?;
    let base = reader.attribute("POSITION", &mut memory)?.unwrap_or_default();
    let mut scratch = budget.reservation();
    let morph_targets = reader.morph_targets("POSITION", &mut scratch)?;
    check_finite(&base, &morph_targets)?;
    let faces = reader.triangles(&mut memory)?;

    let normals = match attributes.normals {
        true => read_normals(&reader, &base, &morph_targets, &faces, budget, &mut memory)?,
        false => Morphable::default(),
    };
    let positions = Morphable { morphs: Morphs::new(&morph_targets, base.len(), &mut memory)?, base };
    drop(morph_targets);
    drop(scratch);

    let texture = material.as_ref().and_then(|material| material.texture.as_ref());
    let uvs = if attributes.uvs || texture.is_some() { read_uvs(&reader, texture, &mut memory)? } else { None };
    let influences = if used.skinned { Some(Influences::read(&reader, budget, &mut memory)?) } else { None };
    let vertex_colors = reader.colors(&mut memory)?;
    let place = used.place();
    Ok(Geometry { place, positions, normals, faces, influences, uvs, vertex_colors, material, _memory: memory })
}

fn read_normals(
    reader: &PrimitiveReader,
    positions: &[[f32; 3]],
    position_targets: &[SparseVectors],
    faces: &[[u32; 3]],
    budget: &Budget,
    memory: &mut Reservation,
) -> Result<Morphable> {
    let mut scratch = budget.reservation();
    let (mut base, mut targets) = match reader.attribute("NORMAL", memory)? {
        Some(base) => (base, reader.morph_targets("NORMAL", &mut scratch)?),
        None => {
            memory.add(positions.len(), size_of::<[f32; 3]>(), "its normals")?;
            normals::from_faces(positions, position_targets, faces, budget, &mut scratch)?
        }
    };
    zero_if_not_finite(&mut base);
    for target in &mut targets {
        zero_if_not_finite(&mut target.values);
    }
    Ok(Morphable { morphs: Morphs::new(&targets, base.len(), memory)?, base })
}

/// The coordinates by which `texture` is looked up; without one, the first set.
fn read_uvs(
    reader: &PrimitiveReader,
    texture: Option<&TextureUse>,
    memory: &mut Reservation,
) -> Result<Option<Vec<[f32; 2]>>> {
    let name = format!("TEXCOORD_{}", texture.map_or(0, |texture| texture.uv_set));
    let Some(mut uvs) = reader.attribute(&name, memory)? else { return Ok(None) };
    let transform = texture.and_then(|texture| texture.transform).map_or(DAffine2::IDENTITY, UvTransform::matrix);
    for uv in &mut uvs {
        *uv = transform.transform_point2(Vec2::from(*uv).into()).as_vec2().into();
    }
    zero_if_not_finite(&mut uvs);
    Ok(Some(uvs))
}

fn check_finite(positions: &[[f32; 3]], morph_targets: &[SparseVectors]) -> Result<()> {
    let mut all = positions.iter().copied().enumerate().chain(morph_targets.iter().flat_map(SparseVectors::iter));
    match all.find(|(_, vector)| !Vec3::from(*vector).is_finite()) {
        Some((vertex, _)) => {
            Err(Error::broken(format!("the position of vertex {vertex} is not finite")).at("POSITION"))
        }
        None => Ok(()),
    }
}

/// Exporters leave NaN in the normals and UVs of degenerate faces, where nobody sees it.
fn zero_if_not_finite<const N: usize>(vectors: &mut [[f32; N]]) {
    for number in vectors.as_flattened_mut().iter_mut().filter(|number| !number.is_finite()) {
        *number = 0.0;
    }
}
