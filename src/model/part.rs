//! Lists the parts: each primitive of each instance of each node.

use foldhash::HashMap;
use glam::{DAffine3, Quat, Vec3};

use super::geometry::PrimitiveUse;
use super::unit_rotation;
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::Document;
use crate::gltf::schema::Attributes;
use crate::warning::Warnings;
use crate::{Error, Result, WarningCode};

/// What a part costs from here to the output: itself, its joint, and its entry in `parts`.
const BYTES_PER_PART: usize = 768;

pub struct Part {
    pub node: usize,
    pub instance: usize,
    /// The instance's matrix; the identity without instancing.
    pub placement: DAffine3,
    pub geometry: usize,
    pub skin: Option<usize>,
}

/// The parts of `nodes`, and the primitives that they need read.
pub fn list(
    document: &Document,
    nodes: &[usize],
    warnings: &mut Warnings,
    memory: &mut Reservation,
) -> Result<(Vec<Part>, Vec<PrimitiveUse>)> {
    let (mut parts, mut primitives, mut known) = (Vec::new(), Vec::new(), HashMap::default());
    for &node in nodes {
        let given = &document.root.nodes[node];
        let Some(mesh) = given.mesh else { continue };
        let all = &document.root.meshes[mesh].primitives;
        let mut shown = Vec::new();
        for (primitive, _) in
            all.iter().enumerate().filter(|(_, primitive)| primitive.attributes.contains_key("POSITION"))
        {
            let skin = given.skin.filter(|_| all[primitive].attributes.contains_key("JOINTS_0"));
            let used = PrimitiveUse { mesh, primitive, skinned: skin.is_some() };
            let geometry = *known.entry(used).or_insert_with(|| {
                primitives.push(used);
                primitives.len() - 1
            });
            shown.push((geometry, skin));
        }
        let mut attributes = given.instance_attributes();
        if attributes.take_if(|_| shown.iter().any(|(_, skin)| skin.is_some())).is_some() {
            warnings.add_once(
                WarningCode::SkinnedInstances,
                format_args!("nodes[{node}]: a skinned mesh is baked once; its instances are not"),
            );
        }
        let cost = all.len().max(1).saturating_mul(BYTES_PER_PART + given.name.as_ref().map_or(0, String::len));
        let placements = placements(document, attributes, cost, memory).at(format_args!("nodes[{node}]"))?;
        for (instance, placement) in placements.into_iter().enumerate() {
            parts.extend(shown.iter().map(|&(geometry, skin)| Part { node, instance, placement, geometry, skin }));
        }
    }
    Ok((parts, primitives))
}

/// EXT_mesh_gpu_instancing. Each instance is charged `cost` bytes.
fn placements(
    document: &Document,
    attributes: Option<&Attributes>,
    cost: usize,
    memory: &mut Reservation,
) -> Result<Vec<DAffine3>> {
    let Some(attributes) = attributes else {
        return memory.add(1, cost, "its parts").map(|()| vec![DAffine3::IDENTITY]);
    };
    let counts = attributes.values().map(|&accessor| document.element_count(accessor)).collect::<Result<Vec<_>>>()?;
    if counts.iter().any(|&count| count != counts[0]) {
        return Err(Error::broken("its instance attributes differ in their counts"));
    }
    memory.add(counts[0], cost, "its instances")?;
    fn read<const N: usize>(document: &Document, attributes: &Attributes, name: &str) -> Result<Vec<[f32; N]>> {
        // The parts' own cost covers these few numbers.
        let mut scratch = document.budget.reservation();
        attributes.get(name).map_or(Ok(Vec::new()), |&accessor| document.elements(accessor, &mut scratch)).at(name)
    }
    let translations = read(document, attributes, "TRANSLATION")?;
    let (rotations, scales) = (read(document, attributes, "ROTATION")?, read(document, attributes, "SCALE")?);
    let placement = |k: usize| {
        let rotation = rotations.get(k).map_or(Quat::IDENTITY, |&rotation| Quat::from_array(rotation));
        let [translation, scale] =
            [(&translations, 0.0), (&scales, 1.0)].map(|(all, usual)| Vec3::from(*all.get(k).unwrap_or(&[usual; 3])));
        if !(translation.is_finite() && rotation.is_finite() && scale.is_finite()) {
            return Err(Error::broken(format_args!("instance {k} is not finite")));
        }
        Ok(DAffine3::from_scale_rotation_translation(
            scale.into(),
            unit_rotation(rotation.as_dquat()),
            translation.into(),
        ))
    };
    (0..counts[0]).map(placement).collect()
}
