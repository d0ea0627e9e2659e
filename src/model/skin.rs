//! Skins: joints, and their inverse bind matrices.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{DAffine3, Mat4};

use super::{Geometry, Part};
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::{Document, lookup};
use crate::{Error, Result};

pub struct Skin {
    pub joints: Vec<SkinJoint>,
    _memory: Reservation,
}

pub struct SkinJoint {
    pub node: usize,
    pub inverse_bind: DAffine3,
}

/// The skins of `parts`, with every joint index of their vertices checked. With no parts, the first skin.
pub fn read_used(document: &Document, parts: &[Part], geometries: &[Geometry]) -> Result<BTreeMap<usize, Skin>> {
    let mut skins = BTreeMap::new();
    if parts.is_empty() && !document.root.skins.is_empty() {
        skins.insert(0, read(document, 0)?);
    }
    let highest_joints: Vec<_> =
        geometries.iter().map(|geometry| geometry.influences.as_ref()?.highest_joint()).collect();
    for part in parts {
        let Some(index) = part.skin else { continue };
        let skin = match skins.entry(index) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(read(document, index).at(format_args!("nodes[{}]", part.node))?),
        };
        if let Some(joint) = highest_joints[part.geometry].filter(|&joint| joint as usize >= skin.joints.len()) {
            let cause = format!("joint {joint} is out of range; skins[{index}] has {}", skin.joints.len());
            return Err(Error::broken(cause).at(&geometries[part.geometry].place));
        }
    }
    Ok(skins)
}

/// The joints of every skin, used or not. Those that are no node are left out.
pub fn all_joints(document: &Document) -> Vec<Vec<usize>> {
    let is_node = |&node: &usize| node < document.root.nodes.len();
    document.root.skins.iter().map(|skin| skin.joints.iter().copied().filter(is_node).collect()).collect()
}

fn read(document: &Document, index: usize) -> Result<Skin> {
    let skin = lookup(&document.root.skins, index, "skins")?;
    let memory = document.budget.reserve(skin.joints.len(), size_of::<SkinJoint>(), "the joints")?;
    let mut scratch = document.budget.reservation();
    let matrices = skin.inverse_bind_matrices.map(|accessor| document.elements(accessor, &mut scratch)).transpose();
    let matrices = matrices.at(format_args!("skins[{index}].inverseBindMatrices"))?;

    let read_joint = |(joint, &node): (usize, &usize)| {
        lookup(&document.root.nodes, node, "nodes")?;
        let inverse_bind = matrices.as_ref().map_or(Ok(DAffine3::IDENTITY), |all| inverse_bind(all, joint))?;
        Ok(SkinJoint { node, inverse_bind })
    };
    let joints = skin.joints.iter().enumerate().map(read_joint).collect::<Result<_>>();
    Ok(Skin { joints: joints.at(format_args!("skins[{index}]"))?, _memory: memory })
}

fn inverse_bind(matrices: &[[f32; 16]], joint: usize) -> Result<DAffine3> {
    let columns = lookup(matrices, joint, "inverseBindMatrices")?;
    let matrix = DAffine3::from_mat4(Mat4::from_cols_array(columns).as_dmat4());
    if !matrix.is_finite() {
        return Err(Error::broken(format_args!("inverseBindMatrices[{joint}] is not finite")));
    }
    Ok(matrix)
}
