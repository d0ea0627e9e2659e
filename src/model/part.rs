//! Lists the parts: each primitive of each instance of each node.

use foldhash::HashMap;
use glam::{DAffine3, Quat, Vec3};

use super::geometry::PrimitiveUse;
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::schema::Attributes;
use crate::gltf::{Document, unit_rotation};
use crate::warning::Warnings;
use crate::{Error, Result, WarningCode};

/// An estimate of the memory of one part up to the output: the part, its joint, and its entry in `parts`.
const BYTES_PER_PART: usize = 768;

#[derive(Clone, Copy)]
pub struct Part {
    pub node: usize,
    pub instance: usize,
    /// The instance's matrix; the identity without instancing.
    pub placement: DAffine3,
    pub geometry: usize,
    pub skin: Option<usize>,
}

/// The parts of `nodes`, and the primitives that their `geometry` indices refer to.
pub fn list(
    document: &Document,
    nodes: &[usize],
    warnings: &mut Warnings,
    memory: &mut Reservation,
) -> Result<(Vec<Part>, Vec<PrimitiveUse>)> {
    let mut parts = Vec::new();
    let mut geometry_indices = HashMap::default();
    for &node in nodes {
        let given = &document.root.nodes[node];
        let Some(mesh) = given.mesh else { continue };
        let first_instance = parts_of(document, node, mesh, &mut geometry_indices);

        let mut instances = given.instance_attributes();
        if instances.is_some() && first_instance.iter().any(|part| part.skin.is_some()) {
            let message = format_args!("nodes[{node}]: a skinned mesh is baked once; its instances are not");
            warnings.add_once(WarningCode::SkinnedInstances, message);
            instances = None;
        }
        let bytes_per_part = BYTES_PER_PART + given.name.as_ref().map_or(0, String::len);
        let bytes_per_instance = document.root.meshes[mesh].primitives.len().max(1).saturating_mul(bytes_per_part);
        let placements = match instances {
            Some(attributes) => read_placements(document, attributes, bytes_per_instance, memory),
            None => memory.add(1, bytes_per_instance, "its parts").map(|()| vec![DAffine3::IDENTITY]),
        };
        for (instance, placement) in placements.at(format_args!("nodes[{node}]"))?.into_iter().enumerate() {
            parts.extend(first_instance.iter().map(|&part| Part { instance, placement, ..part }));
        }
    }
    let mut primitives: Vec<_> = geometry_indices.keys().copied().collect();
    primitives.sort_by_cached_key(|primitive| geometry_indices[primitive]);
    Ok((parts, primitives))
}

/// A node's parts, without instancing. A primitive without positions makes no part.
///
/// `indices` numbers the distinct primitives in the order of their first use.
fn parts_of(document: &Document, node: usize, mesh: usize, indices: &mut HashMap<PrimitiveUse, usize>) -> Vec<Part> {
    let mut parts = Vec::new();
    for (primitive, given) in document.root.meshes[mesh].primitives.iter().enumerate() {
        if given.attributes.contains_key("POSITION") {
            let skin = document.root.nodes[node].skin.filter(|_| given.attributes.contains_key("JOINTS_0"));
            let next = indices.len();
            let geometry = *indices.entry(PrimitiveUse { mesh, primitive, skinned: skin.is_some() }).or_insert(next);
            parts.push(Part { node, instance: 0, placement: DAffine3::IDENTITY, geometry, skin });
        }
    }
    parts
}

/// Reads each instance's matrix from the attributes of EXT_mesh_gpu_instancing, of which there must be some.
fn read_placements(
    document: &Document,
    attributes: &Attributes,
    bytes_per_instance: usize,
    memory: &mut Reservation,
) -> Result<Vec<DAffine3>> {
    let counts = attributes.values().map(|&accessor| document.element_count(accessor)).collect::<Result<Vec<_>>>()?;
    let count = counts[0];
    if counts.iter().any(|&other| other != count) {
        return Err(Error::broken("its instance attributes differ in their counts"));
    }
    memory.add(count, bytes_per_instance, "its instances")?;

    let mut scratch = document.budget.reservation();
    let translations = read_attribute(document, attributes, "TRANSLATION", &mut scratch)?;
    let rotations = read_attribute(document, attributes, "ROTATION", &mut scratch)?;
    let scales = read_attribute(document, attributes, "SCALE", &mut scratch)?;
    let placement = |instance: usize| {
        let translation = translations.get(instance).copied().map_or(Vec3::ZERO, Vec3::from);
        let rotation = rotations.get(instance).copied().map_or(Quat::IDENTITY, Quat::from_array);
        let scale = scales.get(instance).copied().map_or(Vec3::ONE, Vec3::from);
        if !(translation.is_finite() && rotation.is_finite() && scale.is_finite()) {
            return Err(Error::broken(format_args!("instance {instance} is not finite")));
        }
        let rotation = unit_rotation(rotation.as_dquat());
        Ok(DAffine3::from_scale_rotation_translation(scale.into(), rotation, translation.into()))
    };
    (0..count).map(placement).collect()
}

/// Reads one attribute of the instances. Empty if they lack it.
fn read_attribute<const N: usize>(
    document: &Document,
    attributes: &Attributes,
    name: &str,
    memory: &mut Reservation,
) -> Result<Vec<[f32; N]>> {
    attributes.get(name).map_or(Ok(Vec::new()), |&accessor| document.elements(accessor, memory)).at(name)
}
