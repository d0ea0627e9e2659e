//! Reads and checks a primitive.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;
use glam::{DAffine2, Vec2, Vec3};

use super::{Geometry, Influences, Morphable, Morphs, normals};
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::schema::Primitive;
use crate::gltf::{Document, LAST_UV_SET, Material, PrimitiveReader, SparseVectors, TextureUse, UvTransform};
use crate::warning::Warnings;
use crate::{Budget, Error, ErrorCode, Result, WarningCode, parallel};

/// A primitive as some node shows it. One mesh may be shown both with and without a skin.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PrimitiveUse {
    pub mesh: usize,
    pub primitive: usize,
    pub skinned: bool,
}

/// The attributes that are read only if an output needs them.
#[derive(Clone, Copy)]
pub struct OptionalAttributes {
    pub normals: bool,
    /// The UVs of untextured primitives. A textured primitive's UVs are always read.
    pub uvs: bool,
    /// The materials whole, and every UV set as it is stored.
    pub materials: bool,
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
    let mut materials = BTreeMap::from([(None, Arc::new(document.default_material()))]);
    for &used in primitives {
        if let Some(index) = used.of(document).material.filter(|&index| !materials.contains_key(&Some(index))) {
            materials.insert(Some(index), Arc::new(document.material(index).at(used.place())?));
        }
    }
    let geometries = parallel::try_map(primitives, |&used| {
        let material = Arc::clone(&materials[&used.of(document).material]);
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
    if let count @ 1.. = geometry.repaired_vertices {
        let message = format!(
            "{place}: {count} of its vertices are not finite; no face uses them, so they are put at its origin"
        );
        warnings.add_once(WarningCode::UnusedVertexNotFinite, message);
    }
    if let Some(count @ 1..) = geometry.influences.as_ref().map(|influences| influences.unweighted) {
        let message =
            format!("{place}: {count} of its vertices have no weight, and follow the joint in their first slot");
        warnings.add_once(WarningCode::UnweightedVertices, message);
    }
}

fn read(
    document: &Document,
    used: PrimitiveUse,
    material: Arc<Material>,
    attributes: OptionalAttributes,
) -> Result<Geometry> {
    let budget = document.budget;
    let mut memory = budget.reservation();
    let reader = PrimitiveReader::open(document, used.of(document))?;
    let mut base = reader.attribute("POSITION", &mut memory)?.unwrap_or_default();
    let mut scratch = budget.reservation();
    let mut morph_targets = reader.morph_targets("POSITION", &mut scratch)?;
    let faces = reader.triangles(&mut memory)?;
    let repaired_vertices = repair_positions(&mut base, &mut morph_targets, &faces)?;

    let normals = match attributes.normals {
        true => read_normals(&reader, &base, &morph_targets, &faces, budget, &mut memory)?,
        false => Morphable::default(),
    };
    let positions = Morphable { morphs: Morphs::new(&morph_targets, base.len(), &mut memory)?, base };
    drop(morph_targets);
    drop(scratch);

    let texture = material.texture.as_ref();
    let uvs = if attributes.uvs || texture.is_some() { read_uvs(&reader, texture, &mut memory)? } else { None };
    let emissive_uvs = match &material.emissive_texture {
        Some(texture) => read_uvs(&reader, Some(texture), &mut memory)?,
        None => None,
    };
    Ok(Geometry {
        influences: if used.skinned { Some(Influences::read(&reader, budget, &mut memory)?) } else { None },
        vertex_colors: if material.ignores_vertex_colors { None } else { reader.colors(&mut memory)? },
        in_points_or_lines: reader.in_points_or_lines(&mut memory)?,
        uv_sets: if attributes.materials { read_uv_sets(&reader, &mut memory)? } else { Vec::new() },
        lacks_normals: !used.of(document).attributes.contains_key("NORMAL"),
        has_tangents: used.of(document).attributes.contains_key("TANGENT"),
        material_index: used.of(document).material,
        place: used.place(),
        positions,
        normals,
        faces,
        uvs,
        emissive_uvs,
        repaired_vertices,
        material,
        _memory: memory,
    })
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

/// Reads and transforms the UVs that `texture` uses. Without a texture, reads the first set.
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

/// Reads the UV sets up to the first that is missing or broken. A broken set of a baked texture was refused earlier.
fn read_uv_sets(reader: &PrimitiveReader, memory: &mut Reservation) -> Result<Vec<Vec<[f32; 2]>>> {
    let mut sets = Vec::new();
    for set in 0..=LAST_UV_SET {
        let mut uvs = match reader.attribute(&format!("TEXCOORD_{set}"), memory) {
            Ok(Some(uvs)) => uvs,
            Err(error) if error.code() != ErrorCode::BrokenFile => return Err(error),
            _ => break,
        };
        zero_if_not_finite(&mut uvs);
        sets.push(uvs);
    }
    Ok(sets)
}

/// Refuses a face with a vertex that is not finite. Other such vertices become zero, and their number is returned.
fn repair_positions(
    positions: &mut [[f32; 3]],
    morph_targets: &mut [SparseVectors],
    faces: &[[u32; 3]],
) -> Result<usize> {
    let mut flawed = HashSet::default();
    let mut repair = |vertex: u32, vector: &mut [f32; 3]| {
        if !Vec3::from(*vector).is_finite() {
            *vector = [0.0; 3];
            flawed.insert(vertex);
        }
    };
    (0..).zip(positions).for_each(|(vertex, position)| repair(vertex, position));
    for SparseVectors { indices, values } in morph_targets {
        indices.iter().zip(values).for_each(|(&vertex, delta)| repair(vertex, delta));
    }
    if !flawed.is_empty()
        && let Some(vertex) = faces.as_flattened().iter().find(|vertex| flawed.contains(vertex))
    {
        return Err(Error::broken(format!("the position of vertex {vertex} is not finite")).at("POSITION"));
    }
    Ok(flawed.len())
}

/// Replaces NaN and infinity by 0. Exporters leave them in the normals and UVs of degenerate faces.
fn zero_if_not_finite<const N: usize>(vectors: &mut [[f32; N]]) {
    for number in vectors.as_flattened_mut().iter_mut().filter(|number| !number.is_finite()) {
        *number = 0.0;
    }
}
