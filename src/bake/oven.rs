//! One thread's room for making frames.

use std::ops::Range;

use glam::{DMat3, DVec3};

use super::deform::{Coordinate, Request};
use super::rig::{Pose, Rig, Rows};
use super::skeleton::Stance;
use super::{Attribute, Deformer, Plan, Vectors};

pub const ALL_AXES: Range<usize> = 0..3;
/// The length of a normal in integers, so that it fits a signed byte.
const NORMAL_LENGTH: f64 = 127.0;

/// Makes any frame of a plan. What it returns lasts until the next call.
pub struct Oven<'a> {
    poser: Poser<'a>,
    integers: Vectors<i32>,
    doubles: Vectors<f64>,
}

struct Poser<'a> {
    plan: &'a Plan,
    stance: Stance,
    /// The last pose that was evaluated here, and its frame.
    numbers: Vec<f64>,
    frame: Option<usize>,
    normal_joints: Vec<Rows>,
}

/// A frame in integers: for each axis, the value at each of `slots`.
pub struct Integers<'a> {
    pub values: &'a Vectors<i32>,
    pub slots: &'a [u32],
}

impl<'a> Oven<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let poser =
            Poser { plan, stance: Stance::default(), numbers: Vec::new(), frame: None, normal_joints: Vec::new() };
        Self { poser, integers: Vectors::default(), doubles: Vectors::default() }
    }

    pub fn plan(&self) -> &'a Plan {
        self.poser.plan
    }

    pub fn pose(&mut self, frame: usize) -> Pose<'_> {
        self.poser.prepare(Some(frame));
        self.poser.pose(Some(frame))
    }

    /// The root motion of a frame, in output units.
    pub fn travel(&mut self, frame: usize) -> DVec3 {
        self.pose(frame).travel * self.poser.plan.scale
    }

    /// Some axes of a frame's positions, or all of its normals, as they are written.
    pub fn integers(&mut self, attribute: Attribute, frame: usize, axes: Range<usize>) -> Integers<'_> {
        let plan = self.poser.plan;
        let (deformer, scale) = match attribute {
            Attribute::Position => (&plan.positions, plan.scale),
            Attribute::Normal => (&plan.normals, NORMAL_LENGTH),
        };
        self.poser.deform(deformer, Some(frame), axes, scale, &mut self.integers);
        Integers { values: &self.integers, slots: &deformer.slots }
    }

    /// A frame before rounding: positions in output units, or normals of length 1. Without a frame, the rest pose.
    pub fn doubles(&mut self, deformer: &Deformer, frame: Option<usize>) -> &Vectors<f64> {
        let scale = if deformer.attribute == Attribute::Position { self.poser.plan.scale } else { 1.0 };
        self.poser.deform(deformer, frame, ALL_AXES, scale, &mut self.doubles);
        &self.doubles
    }

    /// The rest pose, vertex by vertex.
    pub fn rest(&mut self, deformer: &Deformer) -> Vec<[f32; 3]> {
        let vectors = self.doubles(deformer, None);
        deformer.slots.iter().map(|&slot| [0, 1, 2].map(|axis| vectors.axis(axis)[slot as usize] as f32)).collect()
    }
}

impl Poser<'_> {
    fn prepare(&mut self, frame: Option<usize>) {
        let plan = self.plan;
        let known = frame.is_some_and(|frame| self.frame == Some(frame) || plan.kept_pose(frame).is_some());
        if !known {
            self.numbers.clear();
            plan.rig.evaluate(&plan.model, &plan.timeline, frame, &mut self.stance, &mut self.numbers);
            self.frame = frame;
        }
    }

    fn pose(&self, frame: Option<usize>) -> Pose<'_> {
        self.plan.rig.view(frame.and_then(|frame| self.plan.kept_pose(frame)).unwrap_or(&self.numbers))
    }

    fn deform<T: Coordinate>(
        &mut self,
        deformer: &Deformer,
        frame: Option<usize>,
        axes: Range<usize>,
        scale: f64,
        out: &mut Vectors<T>,
    ) {
        self.prepare(frame);
        let mut normal_joints = std::mem::take(&mut self.normal_joints);
        let Pose { mut joints, weights, .. } = self.pose(frame);
        if deformer.attribute == Attribute::Normal {
            normal_matrices(&self.plan.rig, joints, &mut normal_joints);
            joints = &normal_joints;
        }
        deformer.deform(&Request { joints, weights, axes, scale }, out);
        self.normal_joints = normal_joints;
    }
}

/// As engines do it: a skin turns normals by its joints' own matrices, and a node by its inverse transpose.
fn normal_matrices(rig: &Rig, pose: &[Rows], out: &mut Vec<Rows>) {
    out.clear();
    out.extend(rig.joints.iter().zip(pose).map(|(joint, rows)| {
        let [x, y, z] = rows.map(|row| DVec3::from_slice(&row));
        // The cofactors point as the inverse transpose does, and exist even for a flattened node.
        let cofactors =
            || [y.cross(z), z.cross(x), x.cross(y)].map(|row| row * DMat3::from_cols(x, y, z).determinant().signum());
        (if joint.skin_start.is_some() { [x, y, z] } else { cofactors() }).map(|row| row.extend(0.0).to_array())
    }));
}
