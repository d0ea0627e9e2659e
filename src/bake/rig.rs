//! The joints that move the baked vertices, and the one routine that evaluates a pose.

use foldhash::HashMap;
use glam::{DAffine3, DMat3, DVec3};

pub use super::skeleton::PoseScratch;

use super::Sampling;
use super::root_motion::{self, Root};
use super::skeleton::Skeleton;
use super::timeline::{Moment, Timeline};
use crate::budget::Reservation;
use crate::model::Model;
use crate::{Budget, Result};

/// An estimate of the memory that one joint needs: in the rig, and in each thread's pose and text.
const BYTES_PER_JOINT: usize = 1024;
/// The numbers of a pose: the root motion, then the morph weights, then the rows of each joint and socket.
const TRAVEL_NUMBERS: usize = 3;
const JOINT_NUMBERS: usize = 12;

/// The top three rows of a matrix.
pub type Rows = [[f64; 4]; 3];

pub struct Joint {
    pub node: usize,
    pub inverse_bind: DAffine3,
    /// The index of the first joint of this joint's skin. `None` for the joint of an unskinned node.
    pub skin_start: Option<usize>,
    /// Under `apply_mesh_transform`, the skinned mesh's node.
    mesh_node: Option<usize>,
}

/// How much one of the rig's joints moves a vertex.
#[derive(Clone, Copy)]
pub struct Influence {
    pub joint: usize,
    pub weight: f64,
}

impl Influence {
    pub const UNUSED: Self = Self { joint: 0, weight: 0.0 };
}

/// Where a part's joints and morph weights start in a pose.
#[derive(Clone, Copy)]
pub struct Binding {
    pub first_joint: usize,
    pub first_weight: usize,
}

pub struct Rig {
    /// The skins' joints in order of first use, then one for each unskinned node or instance.
    pub joints: Vec<Joint>,
    /// Where each part finds its joints and morph weights in a pose.
    pub bindings: Vec<Binding>,
    /// The nodes whose world matrices are part of each pose.
    pub sockets: Vec<usize>,
    skeleton: Skeleton,
    /// For each clip of the timeline, the node whose travel is taken out.
    roots: Vec<Option<Root>>,
    /// The matrix from glTF's axes to the output's. `None` if they are the same.
    axes: Option<DMat3>,
    _memory: Reservation,
}

/// One frame's joint matrices and morph weights, in the output's axes.
#[derive(Clone, Copy)]
pub struct Pose<'a> {
    pub joints: &'a [Rows],
    pub sockets: &'a [Rows],
    pub weights: &'a [f64],
    /// The root motion that was taken out of the joints, in glTF units.
    pub travel: DVec3,
}

impl Rig {
    pub fn new(model: &Model, timeline: &Timeline, sampling: &Sampling, budget: &Budget) -> Result<Self> {
        let mut memory = budget.reservation();
        let (joints, first_joints) = list_joints(model, sampling.apply_mesh_transform, &mut memory)?;
        let roots = root_motion::find(model, timeline, sampling.root_motion.as_deref(), budget)?;
        let sockets = model.names.nodes.find_all("socket", &sampling.sockets, budget)?;
        memory.add(sockets.len(), BYTES_PER_JOINT, "the sockets")?;

        let joint_nodes = joints.iter().map(|joint| joint.node);
        let mesh_nodes = model.parts.iter().map(|part| part.node);
        let root_nodes = roots.iter().flatten().map(|root| root.node);
        let skeleton = Skeleton::new(model, joint_nodes.chain(mesh_nodes).chain(root_nodes).chain(sockets.clone()));
        let mut bindings = Vec::new();
        for (part, first_joint) in model.parts.iter().zip(first_joints) {
            bindings.push(Binding { first_joint, first_weight: skeleton.first_weight(part.node) });
        }
        let axes = Some(sampling.axes.matrix()).filter(|&axes| axes != DMat3::IDENTITY);
        Ok(Self { joints, bindings, sockets, skeleton, roots, axes, _memory: memory })
    }

    /// Turns glTF's coordinates into the output's.
    pub fn axes(&self) -> DMat3 {
        self.axes.unwrap_or(DMat3::IDENTITY)
    }

    /// The work of one pose of one of the model's clips.
    pub fn steps(&self, clip: Option<usize>) -> usize {
        self.skeleton.steps(clip) + self.joints.len() + self.sockets.len()
    }

    pub fn weight_count(&self) -> usize {
        self.skeleton.weight_count()
    }

    /// The bytes that evaluating a pose needs.
    pub fn scratch_bytes(&self) -> usize {
        self.skeleton.scratch_bytes() + 2 * self.pose_len() * size_of::<f64>()
    }

    /// How many numbers [`Rig::evaluate`] appends.
    pub fn pose_len(&self) -> usize {
        TRAVEL_NUMBERS + self.weight_count() + JOINT_NUMBERS * (self.joints.len() + self.sockets.len())
    }

    /// Reads what [`Rig::evaluate`] appended.
    pub fn view<'a>(&self, numbers: &'a [f64]) -> Pose<'a> {
        let (travel, rest) = numbers.split_at(TRAVEL_NUMBERS);
        let (weights, matrices) = rest.split_at(self.weight_count());
        let (joints, sockets) = bytemuck::cast_slice(matrices).split_at(self.joints.len());
        Pose { joints, sockets, weights, travel: DVec3::from_slice(travel) }
    }

    /// Appends the pose at `moment`, or the rest pose without one.
    pub fn evaluate(&self, model: &Model, moment: Option<Moment>, scratch: &mut PoseScratch, out: &mut Vec<f64>) {
        match moment {
            Some(Moment { source, time, .. }) => self.skeleton.play(model, source, time, scratch),
            None => self.skeleton.play(model, None, 0.0, scratch),
        }
        self.append(scratch, moment.and_then(|moment| self.roots[moment.clip].as_ref()), out);
    }

    /// Evaluates the grown pose: the rest pose, with collapsed nodes at their full size.
    pub fn evaluate_grown(&self, model: &Model) -> Vec<f64> {
        let mut scratch = PoseScratch::default();
        self.skeleton.grow(model, &mut scratch);
        let mut numbers = Vec::new();
        self.append(&scratch, None, &mut numbers);
        numbers
    }

    #[inline]
    fn append(&self, scratch: &PoseScratch, root: Option<&Root>, out: &mut Vec<f64>) {
        let world = |node| self.skeleton.world(scratch, node);
        let travel = root.map_or(DVec3::ZERO, |root| root.travel_to(world(root.node).translation));

        out.extend(self.axes.map_or(travel, |axes| axes * travel).to_array());
        out.extend(&scratch.weights);
        for joint in &self.joints {
            let mut matrix = world(joint.node) * joint.inverse_bind;
            if let Some(mesh_node) = joint.mesh_node {
                matrix = world(mesh_node) * matrix;
            }
            matrix.translation -= travel;
            out.extend(self.output_rows(matrix).as_flattened());
        }
        for &node in &self.sockets {
            let mut matrix = world(node);
            matrix.translation -= travel;
            out.extend(self.output_rows(matrix).as_flattened());
        }
    }

    /// A matrix of glTF's space, as it acts in the output's axes.
    #[inline(always)]
    pub fn output_rows(&self, mut matrix: DAffine3) -> Rows {
        if let Some(axes) = self.axes {
            matrix.matrix3 = axes * matrix.matrix3 * axes.transpose();
            matrix.translation = axes * matrix.translation;
        }
        let [x, y, z, t] = matrix.to_cols_array_2d();
        [[x[0], y[0], z[0], t[0]], [x[1], y[1], z[1], t[1]], [x[2], y[2], z[2], t[2]]]
    }

    /// Makes the matrices for normals as engines do: a skin uses its joints' own matrices, and a node its inverse
    /// transpose.
    pub fn normal_matrices(&self, joint_matrices: &[Rows], out: &mut Vec<Rows>) {
        out.clear();
        for (joint, rows) in self.joints.iter().zip(joint_matrices) {
            let linear = rows.map(|row| DVec3::from_slice(&row));
            let turning = if joint.skin_start.is_some() { linear } else { signed_cofactors(linear) };
            out.push(turning.map(|row| row.extend(0.0).to_array()));
        }
    }
}

pub fn is_mirror(rows: &Rows) -> bool {
    let [x, y, z] = rows.map(|row| DVec3::from_slice(&row));
    DMat3::from_cols(x, y, z).determinant() < 0.0
}

/// The cofactors of a matrix. They turn a normal as its inverse transpose does, and exist even if it scales to zero.
fn signed_cofactors([x, y, z]: [DVec3; 3]) -> [DVec3; 3] {
    let sign = DMat3::from_cols(x, y, z).determinant().signum();
    [y.cross(z), z.cross(x), x.cross(y)].map(|row| row * sign)
}

/// Lists the rig's joints, and the index of each part's first joint.
fn list_joints(
    model: &Model,
    apply_mesh_transform: bool,
    memory: &mut Reservation,
) -> Result<(Vec<Joint>, Vec<usize>)> {
    let mut joints = Vec::new();
    let mut first_joints = vec![0; model.parts.len()];
    let mut skin_starts = HashMap::default();
    let mut start_of_skin = |skin: usize, mesh_node: Option<usize>| -> Result<usize> {
        let start = *skin_starts.entry((skin, mesh_node)).or_insert(joints.len());
        if start == joints.len() {
            let skin = &model.skins[&skin];
            memory.add(skin.joints.len(), BYTES_PER_JOINT, "the joints")?;
            for joint in &skin.joints {
                joints.push(Joint {
                    node: joint.node,
                    inverse_bind: joint.inverse_bind,
                    skin_start: Some(start),
                    mesh_node,
                });
            }
        }
        Ok(start)
    };
    if model.parts.is_empty()
        && let Some(&skin) = model.skins.keys().next()
    {
        start_of_skin(skin, None)?;
    }
    for (part, first_joint) in model.parts.iter().zip(&mut first_joints) {
        if let Some(skin) = part.skin {
            *first_joint = start_of_skin(skin, apply_mesh_transform.then_some(part.node))?;
        }
    }

    // The parts of one instance follow each other, and share a joint.
    let mut previous_instance = None;
    for (part, first_joint) in model.parts.iter().zip(&mut first_joints).filter(|(part, _)| part.skin.is_none()) {
        let instance = Some((part.node, part.instance));
        if instance != previous_instance {
            joints.push(Joint { node: part.node, inverse_bind: part.placement, skin_start: None, mesh_node: None });
            previous_instance = instance;
        }
        *first_joint = joints.len() - 1;
    }
    Ok((joints, first_joints))
}
