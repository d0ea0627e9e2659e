//! The joints that move the baked vertices, and the one routine that evaluates a pose.

use foldhash::HashMap;
use glam::{DAffine3, DMat3, DVec3};

use super::root_motion::{self, Traveller};
use super::skeleton::{Skeleton, Stance};
use super::{BakeOptions, Timeline};
use crate::budget::Reservation;
use crate::model::Model;
use crate::{Budget, Result};

/// What a joint costs here, and in each thread's pose and text.
const BYTES_PER_JOINT: usize = 1024;

/// The top three rows of a matrix.
pub type Rows = [[f64; 4]; 3];

pub struct Joint {
    pub node: usize,
    pub inverse_bind: DAffine3,
    /// The first joint of its skin; `None` for the joint of an unskinned node.
    pub skin_start: Option<usize>,
    /// Under `apply_mesh_transform`, the skinned mesh's node.
    mesh_node: Option<usize>,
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
    /// One for each part.
    pub bindings: Vec<Binding>,
    skeleton: Skeleton,
    /// One for each span of the timeline.
    travellers: Vec<Option<Traveller>>,
    /// `None` for glTF's own.
    axes: Option<DMat3>,
    _memory: Reservation,
}

/// One frame's joint matrices and morph weights, in the output's axes.
#[derive(Clone, Copy)]
pub struct Pose<'a> {
    pub joints: &'a [Rows],
    pub weights: &'a [f64],
    /// The root motion that was taken out of the joints.
    pub travel: DVec3,
}

impl Rig {
    pub fn new(model: &Model, timeline: &Timeline, options: &BakeOptions, budget: &Budget) -> Result<Self> {
        let mut memory = budget.reservation();
        let (joints, first_joints) = list_joints(model, options.apply_mesh_transform, &mut memory)?;
        let travellers = root_motion::find(model, timeline, options.root_motion.as_deref(), budget)?;
        let nodes = joints.iter().map(|joint| joint.node).chain(model.parts.iter().map(|part| part.node));
        let skeleton = Skeleton::new(model, nodes.chain(travellers.iter().flatten().map(|traveller| traveller.node)));
        let bindings = model.parts.iter().zip(first_joints);
        let bindings = bindings
            .map(|(part, first_joint)| Binding { first_joint, first_weight: skeleton.first_weight(part.node) })
            .collect();
        Ok(Self {
            joints,
            bindings,
            skeleton,
            travellers,
            axes: Some(options.axes.matrix()).filter(|&axes| axes != DMat3::IDENTITY),
            _memory: memory,
        })
    }

    /// How many steps one pose of a clip takes.
    pub fn effort(&self, clip: Option<usize>) -> usize {
        self.skeleton.effort(clip) + self.joints.len()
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
        3 + self.skeleton.weight_count() + 12 * self.joints.len()
    }

    /// Reads what [`Rig::evaluate`] appended.
    pub fn view<'a>(&self, numbers: &'a [f64]) -> Pose<'a> {
        let (weights, joints) = numbers[3..].split_at(self.skeleton.weight_count());
        Pose { joints: bytemuck::cast_slice(joints), weights, travel: DVec3::from_slice(numbers) }
    }

    /// Appends the pose of `frame`, or the rest pose without one.
    pub fn evaluate(
        &self,
        model: &Model,
        timeline: &Timeline,
        frame: Option<usize>,
        stance: &mut Stance,
        out: &mut Vec<f64>,
    ) {
        let (span, time) = frame.map(|frame| timeline.locate(frame)).unzip();
        self.skeleton.play(model, span.and_then(|span| timeline.spans[span].clip), time.unwrap_or(0.0), stance);
        let world = |node| *self.skeleton.world(stance, node);
        let traveller = span.and_then(|span| self.travellers[span].as_ref());
        let travel = traveller.map_or(DVec3::ZERO, |traveller| traveller.travel(world(traveller.node).translation));

        out.extend(self.axes.map_or(travel, |axes| axes * travel).to_array());
        out.extend(&stance.weights);
        for joint in &self.joints {
            let mut matrix = world(joint.node) * joint.inverse_bind;
            if let Some(mesh_node) = joint.mesh_node {
                matrix = world(mesh_node) * matrix;
            }
            matrix.translation -= travel;
            out.extend(self.output_rows(matrix).as_flattened());
        }
    }

    /// A matrix of glTF's space, as it acts in the output's axes.
    #[inline]
    pub fn output_rows(&self, mut matrix: DAffine3) -> Rows {
        if let Some(axes) = self.axes {
            matrix =
                DAffine3::from_mat3_translation(axes * matrix.matrix3 * axes.transpose(), axes * matrix.translation);
        }
        let [x, y, z, t] = matrix.to_cols_array_2d();
        [[x[0], y[0], z[0], t[0]], [x[1], y[1], z[1], t[1]], [x[2], y[2], z[2], t[2]]]
    }
}

/// The joints, and the first joint of each part.
fn list_joints(
    model: &Model,
    apply_mesh_transform: bool,
    memory: &mut Reservation,
) -> Result<(Vec<Joint>, Vec<usize>)> {
    let (mut joints, mut starts, mut first_joints) = (Vec::new(), HashMap::default(), vec![0; model.parts.len()]);
    let mut start_of = |skin: usize, mesh_node: Option<usize>| -> Result<usize> {
        let start = *starts.entry((skin, mesh_node)).or_insert(joints.len());
        if start == joints.len() {
            let own = &model.skins[&skin].joints;
            memory.add(own.len(), BYTES_PER_JOINT, "the joints")?;
            joints.extend(own.iter().map(|&(node, inverse_bind)| Joint {
                node,
                inverse_bind,
                skin_start: Some(start),
                mesh_node,
            }));
        }
        Ok(start)
    };
    if let (true, Some(&skin)) = (model.parts.is_empty(), model.skins.keys().next()) {
        start_of(skin, None)?;
    }
    for (part, first_joint) in model.parts.iter().zip(&mut first_joints) {
        if let Some(skin) = part.skin {
            *first_joint = start_of(skin, apply_mesh_transform.then_some(part.node))?;
        }
    }
    let mut previous = None;
    for (part, first_joint) in model.parts.iter().zip(&mut first_joints).filter(|(part, _)| part.skin.is_none()) {
        if previous.replace((part.node, part.instance)) != Some((part.node, part.instance)) {
            joints.push(Joint { node: part.node, inverse_bind: part.placement, skin_start: None, mesh_node: None });
        }
        *first_joint = joints.len() - 1;
    }
    Ok((joints, first_joints))
}
