//! Skins: joints, and their inverse bind matrices.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{DAffine3, Mat4};

use super::{Geometry, Influences, Part};
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::{Document, lookup};
use crate::{Error, Result};

pub struct Skin {
    /// Each joint's node and inverse bind matrix.
    pub joints: Vec<(usize, DAffine3)>,
    _memory: Reservation,
}

/// The skins of `parts`, with every joint index of their vertices checked. With no parts, the first skin.
pub fn read_used(document: &Document, parts: &[Part], geometries: &[Geometry]) -> Result<BTreeMap<usize, Skin>> {
    let mut skins = BTreeMap::new();
    if parts.is_empty() && !document.root.skins.is_empty() {
        skins.insert(0, read(document, 0)?);
    }
    let highest: Vec<_> =
        geometries.iter().map(|geometry| geometry.influences.as_ref().and_then(Influences::highest_joint)).collect();
    for part in parts {
        let Some(index) = part.skin else { continue };
        let skin = match skins.entry(index) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(read(document, index).at(format_args!("nodes[{}]", part.node))?),
        };
        if let Some(joint) = highest[part.geometry].filter(|&joint| joint as usize >= skin.joints.len()) {
            let cause = format!("joint {joint} is out of range; skins[{index}] has {}", skin.joints.len());
            return Err(Error::broken(cause).at(&geometries[part.geometry].place));
        }
    }
    Ok(skins)
}

fn read(document: &Document, index: usize) -> Result<Skin> {
    let skin = lookup(&document.root.skins, index, "skins")?;
    let memory = document.budget.reserve(skin.joints.len(), size_of::<(usize, DAffine3)>(), "the joints")?;
    let mut scratch = document.budget.reservation();
    let matrices =
        skin.inverse_bind_matrices.map(|accessor| document.elements::<f32, 16>(accessor, &mut scratch)).transpose();
    let matrices = matrices.at(format_args!("skins[{index}].inverseBindMatrices"))?;
    let joint = |(k, &node): (usize, &usize)| {
        lookup(&document.root.nodes, node, "nodes")?;
        let Some(matrices) = &matrices else { return Ok((node, DAffine3::IDENTITY)) };
        let matrix = DAffine3::from_mat4(Mat4::from_cols_array(lookup(matrices, k, "inverseBindMatrices")?).as_dmat4());
        if matrix.is_finite() {
            Ok((node, matrix))
        } else {
            Err(Error::broken(format_args!("inverseBindMatrices[{k}] is not finite")))
        }
    };
    Ok(Skin {
        joints: skin.joints.iter().enumerate().map(joint).collect::<Result<_>>().at(format_args!("skins[{index}]"))?,
        _memory: memory,
    })
}
