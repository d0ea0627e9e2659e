//! What matching and retargeting need to know of a file's nodes.

use std::iter;

use glam::DAffine3;

use super::roles::Roles;
use crate::Result;
use crate::budget::Reservation;
use crate::gltf::Document;
use crate::model::{Catalog, Hierarchy, skin};

/// An estimate of the memory that one node needs: its matrices, the other forms of its name, and its match.
const BYTES_PER_NODE: usize = 1024;

pub struct Rig<'a> {
    pub document: &'a Document<'a>,
    pub hierarchy: &'a Hierarchy,
    pub names: &'a Catalog,
    /// Each node's world matrix as the file has it, which may be any pose.
    pub stored: Vec<DAffine3>,
    /// Each node's world matrix in the bind pose, whose units and axes may not be the scene's. `None` without a skin.
    pub bind: Option<Vec<DAffine3>>,
    pub roles: Roles,
    _memory: Reservation,
}

impl<'a> Rig<'a> {
    pub fn read(document: &'a Document<'a>, hierarchy: &'a Hierarchy, names: &'a Catalog) -> Result<Self> {
        Ok(Self {
            _memory: document.budget.reserve(hierarchy.nodes.len(), BYTES_PER_NODE, "matching the bones")?,
            stored: hierarchy.rest_worlds(),
            bind: bind_pose(document, hierarchy)?,
            roles: Roles::find(document, hierarchy, names),
            document,
            hierarchy,
            names,
        })
    }

    /// The bind pose, or without a skin the stored one.
    pub fn rest(&self) -> &[DAffine3] {
        self.bind.as_deref().unwrap_or(&self.stored)
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.hierarchy.nodes[node].parent
    }

    /// The node, its parent, and so on up to a root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(node), |&node| self.parent(node))
    }
}

/// The bind pose of the largest skin. A node that is not one of its joints keeps its place under its parent.
fn bind_pose(document: &Document, hierarchy: &Hierarchy) -> Result<Option<Vec<DAffine3>>> {
    let Some(joints) = skin::bind_matrices(document)? else { return Ok(None) };
    let mut worlds = vec![DAffine3::IDENTITY; hierarchy.nodes.len()];
    for &index in &hierarchy.order {
        let node = &hierarchy.nodes[index];
        let under_parent = || node.parent.map_or(node.rest_matrix, |parent| worlds[parent] * node.rest_matrix);
        worlds[index] = joints.get(&index).copied().unwrap_or_else(under_parent);
    }
    Ok(Some(worlds))
}
