//! Makes frames.

use std::ops::Range;

use super::coordinate::Coordinate;
use super::deformer::{Deformed, Vectors};
use super::rig::{Pose, PoseScratch, Rows};
use super::{Baked, Deformer, Plan};
use crate::model::Attribute;

pub const ALL_AXES: Range<usize> = 0..3;

/// Evaluates frames into buffers that it reuses, so a result lasts until the next call. Each thread needs its own
/// sampler.
pub struct FrameSampler<'a> {
    poses: PoseSampler<'a>,
    normal_matrices: Vec<Rows>,
    integers: Vectors<i32>,
    doubles: Vectors<f64>,
}

/// Gives any pose: from the cache if it is there, and otherwise by evaluating it.
struct PoseSampler<'a> {
    baked: &'a Baked,
    scratch: PoseScratch,
    /// The last pose that was evaluated here, and its frame.
    numbers: Vec<f64>,
    frame: Option<usize>,
}

impl<'a> FrameSampler<'a> {
    pub fn new(baked: &'a Baked) -> Self {
        Self {
            poses: PoseSampler { baked, scratch: PoseScratch::default(), numbers: Vec::new(), frame: None },
            normal_matrices: Vec::new(),
            integers: Vectors::default(),
            doubles: Vectors::default(),
        }
    }

    pub fn plan(&self) -> &'a Plan {
        &self.poses.baked.plan
    }

    pub fn pose(&mut self, frame: usize) -> Pose<'_> {
        self.poses.get(Some(frame))
    }

    pub fn rest_pose(&mut self) -> Pose<'_> {
        self.poses.get(None)
    }

    /// Deforms a frame to integers, rounding half to even. The caller must know that they fit an i32.
    ///
    /// Positions are multiplied by `scale`, and only their `axes` are made. Normals get `scale` as their length.
    pub fn integers<'s>(
        &'s mut self,
        deformer: &'s Deformer,
        frame: usize,
        axes: Range<usize>,
        scale: f64,
    ) -> Deformed<'s, i32> {
        deform(&mut self.poses, &mut self.normal_matrices, deformer, Some(frame), axes, scale, &mut self.integers)
    }

    /// Deforms a frame, or the rest pose without one, to doubles. `axes` and `scale` are as in
    /// [`FrameSampler::integers`].
    pub fn doubles<'s>(
        &'s mut self,
        deformer: &'s Deformer,
        frame: Option<usize>,
        axes: Range<usize>,
        scale: f64,
    ) -> Deformed<'s, f64> {
        deform(&mut self.poses, &mut self.normal_matrices, deformer, frame, axes, scale, &mut self.doubles)
    }

    /// The rest pose, vertex by vertex.
    pub fn rest(&mut self, deformer: &Deformer, scale: f64) -> Vec<[f32; 3]> {
        self.doubles(deformer, None, ALL_AXES, scale)
            .vertices()
            .map(|vector| vector.map(|value| value as f32))
            .collect()
    }
}

fn deform<'s, T: Coordinate>(
    poses: &mut PoseSampler,
    normal_matrices: &mut Vec<Rows>,
    deformer: &'s Deformer,
    frame: Option<usize>,
    axes: Range<usize>,
    scale: f64,
    out: &'s mut Vectors<T>,
) -> Deformed<'s, T> {
    let rig = &poses.baked.plan.rig;
    let mut pose = poses.get(frame);
    if deformer.attribute() == Attribute::Normal {
        rig.normal_matrices(pose.joints, normal_matrices);
        pose.joints = normal_matrices;
    }
    deformer.deform(pose, axes, scale, out);
    Deformed { vectors: out, slots: &deformer.slots }
}

impl PoseSampler<'_> {
    /// The pose of a frame, or the rest pose without one.
    fn get(&mut self, frame: Option<usize>) -> Pose<'_> {
        let Plan { model, rig, timeline, .. } = &self.baked.plan;
        if let Some(numbers) = frame.and_then(|frame| self.baked.cached_pose(frame)) {
            return rig.view(numbers);
        }
        if frame.is_none() || frame != self.frame {
            self.numbers.clear();
            rig.evaluate(model, frame.map(|frame| timeline.moment(frame)), &mut self.scratch, &mut self.numbers);
            self.frame = frame;
        }
        rig.view(&self.numbers)
    }
}
