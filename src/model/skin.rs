//! Skins: joints, and their inverse bind matrices.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, Mat4};

use super::influences::Influences;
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
    /// Whether the joint moves any vertex.
    pub is_used: bool,
}

/// The skins of `parts`, with every joint index of their vertices checked. With no parts, the first skin.
pub fn read_used(document: &Document, parts: &[Part], geometries: &[Geometry]) -> Result<BTreeMap<usize, Skin>> {
    let mut users: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
    if parts.is_empty() && !document.root.skins.is_empty() {
        users.entry(0).or_default();
    }
    for part in parts {
        if let Some(skin) = part.skin {
            lookup(&document.root.skins, skin, "skins").at(format_args!("nodes[{}]", part.node))?;
            users.entry(skin).or_default().insert(part.geometry);
        }
    }
    let used_joints: Vec<_> =
        geometries.iter().map(|geometry| geometry.influences.as_ref().map(Influences::used_joints)).collect();
    let mut skins = BTreeMap::new();
    for (index, users) in users {
        let mut is_used = vec![false; document.root.skins[index].joints.len()];
        for geometry in users {
            for &joint in used_joints[geometry].iter().flatten() {
                let count = is_used.len();
                let out_of_range =
                    || Error::broken(format!("joint {joint} is out of range; skins[{index}] has {count}"));
                *is_used.get_mut(joint as usize).ok_or_else(out_of_range).at(&geometries[geometry].place)? = true;
            }
        }
        skins.insert(index, read(document, index, &is_used)?);
    }
    Ok(skins)
}

/// The joints of every skin, used or not. A joint whose node does not exist is left out.
pub fn all_joints(document: &Document) -> Vec<Vec<usize>> {
    let is_node = |&node: &usize| node < document.root.nodes.len();
    document.root.skins.iter().map(|skin| skin.joints.iter().copied().filter(is_node).collect()).collect()
}

/// The world matrix of each joint of the largest skin in its bind pose, by node. `None` if no skin has one.
pub fn bind_matrices(document: &Document) -> Result<Option<BTreeMap<usize, DAffine3>>> {
    let skins = &document.root.skins;
    let bound = (0..skins.len()).rev().filter(|&index| skins[index].inverse_bind_matrices.is_some());
    let Some(largest) = bound.max_by_key(|&index| skins[index].joints.len()) else { return Ok(None) };
    let skin = read(document, largest, &vec![false; skins[largest].joints.len()])?;
    let matrices = skin.joints.iter().map(|joint| (joint.node, joint.inverse_bind.inverse()));
    Ok(Some(matrices.filter(|(_, matrix)| matrix.is_finite()).collect()))
}

fn read(document: &Document, index: usize, is_used: &[bool]) -> Result<Skin> {
    let skin = &document.root.skins[index];
    let memory = document.budget.reserve(skin.joints.len(), size_of::<SkinJoint>(), "the joints")?;
    let mut scratch = document.budget.reservation();
    let matrices = skin.inverse_bind_matrices.map(|accessor| document.elements(accessor, &mut scratch)).transpose();
    let matrices = matrices.at(format_args!("skins[{index}].inverseBindMatrices"))?;

    let read_joint = |(joint, &node): (usize, &usize)| {
        lookup(&document.root.nodes, node, "nodes")?;
        let is_used = is_used[joint];
        let inverse_bind = match matrices.as_ref().map(|all| inverse_bind(all, joint)) {
            Some(Ok(matrix)) => matrix,
            Some(Err(error)) if is_used => return Err(error),
            _ => DAffine3::IDENTITY,
        };
        Ok(SkinJoint { node, inverse_bind, is_used })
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
