//! The nodes: their parents, their order, and their rest pose.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3};

use super::Catalog;
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::{Document, lookup, schema};
use crate::{Error, Result};

/// A node, with its name and its place in a skeleton.
const BYTES_PER_NODE: usize = 2 * size_of::<Node>();

#[derive(Clone, Copy)]
pub struct Trs {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Trs {
    #[inline]
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// glam's own decomposition gives NaN for a zero scale, which real files use to hide things.
    fn of(matrix: DAffine3) -> Self {
        let columns = [0, 1, 2].map(|k| matrix.matrix3.col(k));
        let mut scale = DVec3::from(columns.map(DVec3::length));
        if matrix.matrix3.determinant() < 0.0 {
            scale.x = -scale.x;
        }
        let known = [0, 1, 2].map(|k| (columns[k] / scale[k]).try_normalize());
        let axis = |k: usize| known[k].or_else(|| known[(k + 1) % 3]?.cross(known[(k + 2) % 3]?).try_normalize());
        let [x, y, z] = [0, 1, 2].map(|k| axis(k).unwrap_or(DVec3::AXES[k]));
        Self {
            translation: matrix.translation,
            rotation: unit_rotation(DQuat::from_mat3(&DMat3::from_cols(x, y, z))),
            scale,
        }
    }
}

/// A rotation of no length is no rotation.
#[inline]
pub fn unit_rotation(rotation: DQuat) -> DQuat {
    glam::DVec4::from(rotation).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

pub struct Node {
    pub name: Option<String>,
    pub parent: Option<usize>,
    pub rest: Trs,
    /// `rest` as a matrix, but with any shear that the file's matrix has.
    pub rest_matrix: DAffine3,
    pub has_mesh: bool,
    /// One for each morph target of its mesh. Nodes that have none of their own share the mesh's.
    pub rest_weights: Arc<[f32]>,
}

pub struct Hierarchy {
    pub nodes: Vec<Node>,
    /// Every node, level by level from the roots, so that a parent comes before its children.
    pub order: Vec<usize>,
    _memory: Reservation,
}

impl Hierarchy {
    pub fn read(document: &Document) -> Result<Self> {
        let given = &document.root.nodes;
        let mesh_weights: Vec<_> =
            document.root.meshes.iter().map(|mesh| padded(mesh.weights.as_deref(), mesh.morph_count())).collect();
        let mut memory = document.budget.reserve(given.len(), BYTES_PER_NODE, "the nodes")?;
        let read = |(index, node)| Node::read(node, &mesh_weights, &mut memory).at(format_args!("nodes[{index}]"));
        let mut nodes = given.iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;

        let mut children = vec![Vec::new(); nodes.len()];
        for (parent, node) in given.iter().enumerate() {
            for &child in &node.children {
                lookup(given, child, "nodes").at(format_args!("nodes[{parent}].children"))?;
                match nodes[child].parent.replace(parent) {
                    None => children[parent].push(child),
                    Some(same) if same == parent => {}
                    Some(other) => {
                        let cause = format!(
                            "it is a child of both nodes[{other}] and nodes[{parent}], in a cycle or a shared branch"
                        );
                        return Err(Error::broken(cause).at(format_args!("nodes[{child}]")));
                    }
                }
            }
        }
        let mut order: Vec<_> = (0..nodes.len()).filter(|&node| nodes[node].parent.is_none()).collect();
        for visited in 0..nodes.len() {
            let Some(&node) = order.get(visited) else { return Err(cycle(&nodes, &order)) };
            order.extend(&children[node]);
        }
        Ok(Self { nodes, order, _memory: memory })
    }

    pub fn name(&self, node: usize) -> String {
        schema::name_or(self.nodes[node].name.as_deref(), "node", node)
    }

    /// The length of a node's own name.
    pub fn name_len(&self, node: usize) -> usize {
        self.nodes[node].name.as_ref().map_or(0, String::len)
    }

    pub fn catalog(&self) -> Catalog {
        Catalog::new("node", (0..self.nodes.len()).map(|node| self.name(node)).collect())
    }

    /// For each node, whether it is one of `tops` or lies under one.
    pub fn at_or_under(&self, tops: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut marked = self.marks(tops);
        for &node in &self.order {
            marked[node] |= self.nodes[node].parent.is_some_and(|parent| marked[parent]);
        }
        marked
    }

    /// For each node, whether it is one of `ends` or lies above one.
    pub fn at_or_above(&self, ends: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut marked = self.marks(ends);
        for &node in self.order.iter().rev() {
            if let Some(parent) = self.nodes[node].parent {
                marked[parent] |= marked[node];
            }
        }
        marked
    }

    pub fn marks(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut marked = vec![false; self.nodes.len()];
        nodes.into_iter().for_each(|node| marked[node] = true);
        marked
    }

    /// Each node's world matrix at rest.
    pub fn rest_worlds(&self) -> Vec<DAffine3> {
        let mut worlds = vec![DAffine3::IDENTITY; self.nodes.len()];
        for &index in &self.order {
            let node = &self.nodes[index];
            worlds[index] = node.parent.map_or(node.rest_matrix, |parent| worlds[parent] * node.rest_matrix);
        }
        worlds
    }
}

impl Node {
    fn read(node: &schema::Node, mesh_weights: &[Arc<[f32]>], memory: &mut Reservation) -> Result<Self> {
        let given = Trs {
            translation: node.translation.unwrap_or_default().into(),
            rotation: node.rotation.map_or(DQuat::IDENTITY, |rotation| unit_rotation(DQuat::from_array(rotation))),
            scale: node.scale.map_or(DVec3::ONE, DVec3::from),
        };
        let matrix = node.matrix.as_deref().map(|columns| DAffine3::from_mat4(DMat4::from_cols_array(columns)));
        let mut rest_weights =
            node.mesh.map(|mesh| lookup(mesh_weights, mesh, "meshes")).transpose()?.cloned().unwrap_or_default();
        memory.add(rest_weights.len(), size_of::<f64>(), "its morph weights")?;
        if node.weights.is_some() {
            rest_weights = padded(node.weights.as_deref(), rest_weights.len());
        }
        let (rest, rest_matrix) = (matrix.map_or(given, Trs::of), matrix.unwrap_or_else(|| given.matrix()));
        let fits_f32 = rest.translation.as_vec3().is_finite() && rest.scale.as_vec3().is_finite();
        if !fits_f32 || !rest_weights.iter().all(|weight| weight.is_finite()) {
            return Err(Error::broken("its transform or a morph weight is not finite"));
        }
        Ok(Self {
            name: node.name.clone(),
            parent: None,
            rest,
            rest_matrix,
            has_mesh: node.mesh.is_some(),
            rest_weights,
        })
    }
}

fn padded(weights: Option<&[f32]>, count: usize) -> Arc<[f32]> {
    weights.unwrap_or_default().iter().copied().chain(std::iter::repeat(0.0)).take(count).collect()
}

/// Climbing for long enough from a node that no root reaches ends inside the cycle.
fn cycle(nodes: &[Node], reached: &[usize]) -> Error {
    let reached: foldhash::HashSet<_> = reached.iter().collect();
    let stranded = (0..nodes.len()).find(|node| !reached.contains(node));
    let inside = std::iter::successors(stranded, |&node| nodes[node].parent).nth(nodes.len()).unwrap_or(0);
    Error::broken(format_args!("nodes[{inside}]: it is its own ancestor, in a cycle"))
}
