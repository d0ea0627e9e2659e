//! A primitive's vertices and faces.

use glam::{DAffine2, Vec2, Vec3};

use super::{Detail, Influences, Morphs, normals};
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::{Document, PrimitiveReader, SparseVectors, UvTransform};
use crate::warning::Warnings;
use crate::{Error, Result, WarningCode, parallel};

/// A primitive as some node shows it. One mesh may be shown both with and without a skin.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PrimitiveUse {
    pub mesh: usize,
    pub primitive: usize,
    pub skinned: bool,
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
    pub influences: Option<Influences>,
    /// The base colour's coordinates, transformed. `None` if there are none, or nothing needs them.
    pub uvs: Option<Vec<[f32; 2]>>,
    pub(super) tints: Option<Vec<[f32; 3]>>,
    pub(super) material: Option<usize>,
    pub material_name: Option<String>,
    _memory: Reservation,
}

impl Geometry {
    /// A vertex's joints and weights. An unskinned vertex follows its part's one joint.
    pub fn influences_of(&self, vertex: usize) -> (&[u32], &[f64]) {
        self.influences.as_ref().map_or((&[0], &[1.0]), |all| all.of(vertex))
    }
}

pub fn read_all(
    document: &Document,
    uses: &[PrimitiveUse],
    detail: Detail,
    warnings: &mut Warnings,
) -> Result<Vec<Geometry>> {
    let geometries = parallel::try_map(uses, |used| {
        let place = format!("meshes[{}].primitives[{}]", used.mesh, used.primitive);
        read(document, *used, place.clone(), detail).at(place)
    })?;
    for (used, Geometry { place, influences, .. }) in uses.iter().zip(&geometries) {
        let targets = &document.root.meshes[used.mesh].primitives[used.primitive].targets;
        for (prefix, code, what) in
            [("COLOR_", WarningCode::MorphedColor, "colours"), ("TEXCOORD_", WarningCode::MorphedUv, "UVs")]
        {
            if targets.iter().any(|target| target.keys().any(|name| name.starts_with(prefix))) {
                warnings.add_once(code, format_args!("{place}: morphed {what} are not baked"));
            }
        }
        if let Some(count @ 1..) = influences.as_ref().map(Influences::unweighted) {
            let message = format_args!(
                "{place}: {count} of its vertices have no weight, and follow the joint in their first slot"
            );
            warnings.add_once(WarningCode::UnweightedVertices, message);
        }
    }
    Ok(geometries)
}

fn read(document: &Document, used: PrimitiveUse, place: String, detail: Detail) -> Result<Geometry> {
    let primitive = &document.root.meshes[used.mesh].primitives[used.primitive];
    let budget = document.budget;
    let mut memory = budget.reservation();
    let (reader, base) = PrimitiveReader::open(document, primitive, &mut memory)?;
    let vertex_count = base.len();
    let mut scratch = budget.reservation();
    let morph_targets = reader.morph_targets("POSITION", &mut scratch)?;
    check_finite(&base, &morph_targets)?;
    let faces = reader.triangles(&mut memory)?;

    let mut normals = Morphable::default();
    if detail.normals {
        let mut scratch = budget.reservation();
        let (mut own, mut own_targets) = match reader.attribute("NORMAL", &mut memory)? {
            Some(own) => (own, reader.morph_targets("NORMAL", &mut scratch)?),
            None => {
                memory.add(vertex_count, size_of::<[f32; 3]>(), "its normals")?;
                normals::from_faces(&base, &morph_targets, &faces, budget, &mut scratch)?
            }
        };
        zero_if_not_finite(&mut own);
        own_targets.iter_mut().for_each(|target| zero_if_not_finite(&mut target.values));
        normals = Morphable { base: own, morphs: Morphs::new(&own_targets, vertex_count, &mut memory)? };
    }
    let positions = Morphable { base, morphs: Morphs::new(&morph_targets, vertex_count, &mut memory)? };
    drop((morph_targets, scratch));

    let material = primitive.material.map(|index| document.material(index)).transpose()?;
    let texture = material.as_ref().and_then(|material| material.texture.as_ref());
    let uv_name = format!("TEXCOORD_{}", texture.map_or(0, |texture| texture.uv_set));
    let mut uvs = if detail.uvs || texture.is_some() { reader.attribute(&uv_name, &mut memory)? } else { None };
    if let Some(uvs) = &mut uvs {
        let transform = texture.and_then(|texture| texture.transform).map_or(DAffine2::IDENTITY, UvTransform::matrix);
        uvs.iter_mut().for_each(|uv| *uv = transform.transform_point2(Vec2::from(*uv).into()).as_vec2().into());
        zero_if_not_finite(uvs);
    }
    let material_name = material.and_then(|material| material.name.map(String::from));
    memory.add(material_name.as_ref().map_or(0, String::len), 1, "its material's name")?;
    Ok(Geometry {
        influences: used.skinned.then(|| Influences::read(&reader, vertex_count, budget, &mut memory)).transpose()?,
        tints: reader.colors(&mut memory)?,
        material: primitive.material,
        material_name,
        place,
        positions,
        normals,
        faces,
        uvs,
        _memory: memory,
    })
}

fn check_finite(positions: &[[f32; 3]], morph_targets: &[SparseVectors]) -> Result<()> {
    let mut all = positions.iter().copied().enumerate().chain(morph_targets.iter().flat_map(SparseVectors::iter));
    match all.find(|(_, vector)| !Vec3::from(*vector).is_finite()) {
        Some((vertex, _)) => {
            Err(Error::broken(format_args!("POSITION: the position of vertex {vertex} is not finite")))
        }
        None => Ok(()),
    }
}

/// Exporters leave NaN in the normals and UVs of degenerate faces, where nobody sees it.
fn zero_if_not_finite<const N: usize>(vectors: &mut [[f32; N]]) {
    vectors.as_flattened_mut().iter_mut().filter(|number| !number.is_finite()).for_each(|number| *number = 0.0);
}
