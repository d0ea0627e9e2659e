//! The nodes: their parents, their order, and their rest pose.

use std::iter;
use std::sync::Arc;

use glam::{DAffine3, DMat4, DQuat, DVec3};

use super::Trs;
use super::flaws::Flaw;
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::{Document, lookup, schema, unit_rotation};
use crate::{Error, Result};

/// An estimate of the memory of one node, with its name and its place in a skeleton.
const BYTES_PER_NODE: usize = 2 * size_of::<Node>();

pub struct Node {
    pub name: Option<String>,
    pub parent: Option<usize>,
    pub rest: Trs,
    /// `rest` as a matrix, but with any shear that the file's matrix has.
    pub rest_matrix: DAffine3,
    pub has_mesh: bool,
    /// A weight for each morph target of the node's mesh. Nodes without weights of their own share the mesh's.
    pub rest_weights: Arc<[f32]>,
}

pub struct Hierarchy {
    pub nodes: Vec<Node>,
    /// Every node, level by level from the roots, so that a parent comes before its children.
    pub order: Vec<usize>,
    /// A flaw for each node whose transform or morph weights could not be read.
    pub(super) flaws: Vec<Flaw>,
    _memory: Reservation,
}

impl Hierarchy {
    pub fn read(document: &Document) -> Result<Self> {
        let root = &document.root;
        let mut memory = document.budget.reserve(root.nodes.len(), BYTES_PER_NODE, "the nodes")?;
        let weights_of = |mesh: &schema::Mesh| padded(mesh.weights.as_deref(), mesh.morph_count());
        let mesh_weights: Vec<_> = root.meshes.iter().map(weights_of).collect();
        let parents = read_parents(&root.nodes)?;
        let order = parents_first(&root.nodes, &parents)?;
        let mut nodes = Vec::with_capacity(parents.len());
        let mut flaws = Vec::new();
        for (index, (given, parent)) in root.nodes.iter().zip(parents).enumerate() {
            let place = format_args!("nodes[{index}]");
            let mut node = Node::read(given, parent, &mesh_weights, &mut memory).at(place)?;
            let mut error = given.flaw.clone();
            if !node.is_finite() {
                error = Some(Error::broken("its transform or a morph weight is not finite").at(place));
                node.reset();
            }
            flaws.extend(error.map(|error| Flaw { node: Some(index), error }));
            nodes.push(node);
        }
        Ok(Self { nodes, order, flaws, _memory: memory })
    }

    /// For each node, whether it is one of `nodes`.
    pub fn marks(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut is_marked = vec![false; self.nodes.len()];
        for node in nodes {
            is_marked[node] = true;
        }
        is_marked
    }

    /// For each node, whether it is one of `nodes` or lies under one.
    pub fn at_or_under(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut is_marked = self.marks(nodes);
        for &node in &self.order {
            is_marked[node] |= self.nodes[node].parent.is_some_and(|parent| is_marked[parent]);
        }
        is_marked
    }

    /// For each node, whether it is one of `nodes` or lies above one.
    pub fn at_or_above(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut is_marked = self.marks(nodes);
        for &node in self.order.iter().rev() {
            if let Some(parent) = self.nodes[node].parent {
                is_marked[parent] |= is_marked[node];
            }
        }
        is_marked
    }

    /// Each node's world matrix at rest.
    pub fn rest_worlds(&self) -> Vec<DAffine3> {
        self.worlds(|node| self.nodes[node].rest_matrix)
    }

    /// Each node's world matrix, from the local matrices that `local` gives.
    pub fn worlds(&self, local: impl Fn(usize) -> DAffine3) -> Vec<DAffine3> {
        let mut worlds = vec![DAffine3::IDENTITY; self.nodes.len()];
        for &node in &self.order {
            worlds[node] = self.nodes[node].parent.map_or(local(node), |parent| worlds[parent] * local(node));
        }
        worlds
    }
}

fn read_parents(nodes: &[schema::Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            lookup(nodes, child, "nodes").at(format_args!("nodes[{parent}].children"))?;
            if let Some(other) = parents[child].replace(parent).filter(|&other| other != parent) {
                let cause =
                    format!("it is a child of both nodes[{other}] and nodes[{parent}], in a cycle or a shared branch");
                return Err(Error::broken(cause).at(format_args!("nodes[{child}]")));
            }
        }
    }
    Ok(parents)
}

/// Walks down from the roots, breadth first. A node that is never reached lies in a cycle, or under one.
fn parents_first(nodes: &[schema::Node], parents: &[Option<usize>]) -> Result<Vec<usize>> {
    let mut is_reached: Vec<_> = parents.iter().map(Option::is_none).collect();
    let mut order: Vec<_> = (0..nodes.len()).filter(|&node| is_reached[node]).collect();
    let mut next = 0;
    while let Some(&node) = order.get(next) {
        // A child may be listed twice.
        for &child in &nodes[node].children {
            if !std::mem::replace(&mut is_reached[child], true) {
                order.push(child);
            }
        }
        next += 1;
    }
    let Some(unreached) = is_reached.iter().position(|&reached| !reached) else { return Ok(order) };
    // Climbing for long enough ends inside the cycle.
    let in_cycle = iter::successors(Some(unreached), |&node| parents[node]).nth(nodes.len()).unwrap_or(unreached);
    Err(Error::broken("it is its own ancestor, in a cycle").at(format_args!("nodes[{in_cycle}]")))
}

impl Node {
    fn read(
        node: &schema::Node,
        parent: Option<usize>,
        mesh_weights: &[Arc<[f32]>],
        memory: &mut Reservation,
    ) -> Result<Self> {
        let mut rest_weights = match node.mesh {
            Some(mesh) => Arc::clone(lookup(mesh_weights, mesh, "meshes")?),
            None => Arc::default(),
        };
        memory.add(rest_weights.len(), size_of::<f64>(), "its morph weights")?;
        if node.weights.is_some() {
            rest_weights = padded(node.weights.as_deref(), rest_weights.len());
        }

        let matrix = node.matrix.as_deref().map(|columns| DAffine3::from_mat4(DMat4::from_cols_array(columns)));
        let rest = matrix.map(Trs::decompose).unwrap_or_else(|| Trs {
            translation: node.translation.map_or(DVec3::ZERO, DVec3::from),
            rotation: node.rotation.map_or(DQuat::IDENTITY, |rotation| unit_rotation(DQuat::from_array(rotation))),
            scale: node.scale.map_or(DVec3::ONE, DVec3::from),
        });
        let rest_matrix = matrix.unwrap_or_else(|| rest.matrix());
        Ok(Self { name: node.name.clone(), parent, rest, rest_matrix, has_mesh: node.mesh.is_some(), rest_weights })
    }

    /// Whether the node's numbers are finite as f32s, which is how they are written.
    fn is_finite(&self) -> bool {
        let Trs { translation, scale, .. } = self.rest;
        translation.as_vec3().is_finite()
            && scale.as_vec3().is_finite()
            && self.rest_weights.iter().all(|weight| weight.is_finite())
    }

    fn reset(&mut self) {
        self.rest = Trs { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };
        self.rest_matrix = DAffine3::IDENTITY;
        self.rest_weights = padded(None, self.rest_weights.len());
    }
}

/// Exactly `count` weights: those given, and then zeros.
fn padded(weights: Option<&[f32]>, count: usize) -> Arc<[f32]> {
    weights.unwrap_or_default().iter().copied().chain(iter::repeat(0.0)).take(count).collect()
}
