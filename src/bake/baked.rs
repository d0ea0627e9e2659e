//! The preflight: every pose is evaluated once before any frame is written, so that writing cannot fail.
//!
//! No vertex is deformed for this. A frame is bounded from a box for each joint, which is usually tight enough to
//! show that it fits a format.

use std::ops::Range;

use super::rig::{Pose, PoseScratch};
use super::{BakedClip, Bounds, Plan};
use crate::budget::Reservation;
use crate::parallel::FreeList;
use crate::{Budget, Error, ErrorCode, Result, parallel};

/// About how many steps (nodes, tracks and joints) one task takes.
const STEPS_PER_TASK: usize = 16_000;
/// The largest coordinate that is allowed. It is so far below f32's limit that the difference of two still fits an f32.
pub const LARGEST_FLOAT: f64 = 1e38;

/// A plan whose poses are all finite.
pub struct Baked {
    pub plan: Plan,
    pub extremes: Extremes,
    poses: PoseCache,
}

/// How far the animation reaches over all its frames, in glTF units.
#[derive(Clone, Copy, Default)]
pub struct Extremes {
    /// No coordinate is larger than this, although none may come close.
    pub loose_reach: f64,
    /// The largest coordinate of the root motion, and a frame that has it.
    pub farthest_travel: f64,
    pub farthest_frame: usize,
}

/// Poses from frame 0 on, as [`Rig::evaluate`](super::rig::Rig::evaluate) appends them. A format may visit each frame
/// several times.
struct PoseCache {
    chunks: Vec<Vec<f64>>,
    frames_per_chunk: usize,
    bytes_left: usize,
    /// Whether a chunk has been left out. No later chunk could then be found by its frame.
    is_full: bool,
    memory: Reservation,
}

impl Baked {
    /// Evaluates every pose, refuses one that is not finite, and keeps up to `cache_bytes` of them.
    pub fn preflight(plan: Plan, cache_bytes: usize, budget: &Budget) -> Result<Self> {
        budget.spend(step_count(&plan), "posing every frame", "lower `fps`, or choose with `clip` or `node`")?;
        let frames_per_chunk = (STEPS_PER_TASK / (plan.rig.steps(plan.timeline.clips[0].source) + 1)).max(1);
        let mut poses = PoseCache::new(cache_bytes, frames_per_chunk, budget);
        let mut extremes = Extremes::default();
        let evaluator = Evaluator::new(&plan);
        parallel::in_order(
            parallel::pieces(0..plan.timeline.frame_count(), frames_per_chunk),
            parallel::ahead_for(plan.rig.scratch_bytes()),
            |frames| budget.check_cancelled().and_then(|()| evaluator.evaluate(frames)),
            |evaluated| {
                let (numbers, own_extremes) = evaluated?;
                extremes = extremes.union(own_extremes);
                poses.offer(numbers);
                Ok::<_, Error>(())
            },
        )?;
        Ok(Self { plan, extremes, poses })
    }

    /// A frame's pose, if it was kept.
    pub(super) fn cached_pose(&self, frame: usize) -> Option<&[f64]> {
        let chunk = self.poses.chunks.get(frame / self.poses.frames_per_chunk)?;
        chunk.chunks_exact(self.plan.rig.pose_len()).nth(frame % self.poses.frames_per_chunk)
    }
}

/// The work of deforming every frame once, and of posing each frame for the mesh and for each socket.
fn step_count(plan: &Plan) -> u64 {
    let deforming = plan.positions.steps();
    let clips = plan.timeline.clips.iter();
    let posing = |clip: &BakedClip| plan.rig.steps(clip.source) as f64 * (1 + plan.rig.sockets.len()) as f64;
    let steps = clips.map(|clip| clip.frames.len() as f64 * (posing(clip) + deforming as f64));
    steps.sum::<f64>() as u64
}

impl Extremes {
    fn union(self, other: Self) -> Self {
        let farther = if other.farthest_travel > self.farthest_travel { other } else { self };
        Self { loose_reach: self.loose_reach.max(other.loose_reach), ..farther }
    }
}

impl PoseCache {
    fn new(bytes_left: usize, frames_per_chunk: usize, budget: &Budget) -> Self {
        Self { chunks: Vec::new(), frames_per_chunk, bytes_left, is_full: false, memory: budget.reservation() }
    }

    fn offer(&mut self, chunk: Vec<f64>) {
        let bytes = size_of_val(&chunk[..]);
        self.is_full = self.is_full || bytes > self.bytes_left || !self.memory.add_if_spare(bytes as u64);
        if !self.is_full {
            self.bytes_left -= bytes;
            self.chunks.push(chunk);
        }
    }
}

struct Evaluator<'a> {
    plan: &'a Plan,
    joint_boxes: Vec<Bounds>,
    morph_reaches: Vec<f64>,
    scratches: FreeList<PoseScratch>,
}

impl<'a> Evaluator<'a> {
    fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            joint_boxes: plan.positions.joint_boxes(plan.rig.joints.len()),
            morph_reaches: plan.positions.morph_reaches(plan.rig.weight_count()),
            scratches: FreeList::default(),
        }
    }

    /// Evaluates the poses of `frames`, and returns their numbers one after the other.
    fn evaluate(&self, frames: Range<usize>) -> Result<(Vec<f64>, Extremes)> {
        let Plan { model, rig, timeline, .. } = self.plan;
        let mut scratch = self.scratches.take().unwrap_or_default();
        let mut numbers = Vec::with_capacity(frames.len() * rig.pose_len());
        let mut extremes = Extremes::default();
        for frame in frames {
            let start = numbers.len();
            rig.evaluate(model, Some(timeline.moment(frame)), &mut scratch, &mut numbers);
            // Without an early exit, this becomes vector code.
            if !numbers[start..].iter().fold(true, |all, number| all & (number.abs() < LARGEST_FLOAT)) {
                let refusal =
                    Error::new(ErrorCode::DoesNotFit, "a position is not finite, or too large for any format");
                return Err(refusal.at(timeline.describe(frame)));
            }
            let pose = rig.view(&numbers[start..]);
            let farthest_travel = pose.travel.abs().max_element();
            extremes =
                extremes.union(Extremes { loose_reach: self.reach(pose), farthest_travel, farthest_frame: frame });
        }
        self.scratches.put_back(scratch);
        Ok((numbers, extremes))
    }

    fn reach(&self, pose: Pose) -> f64 {
        let morph_margin =
            pose.weights.iter().zip(&self.morph_reaches).map(|(weight, reach)| weight.abs() * reach).sum();
        let boxes = self.joint_boxes.iter().zip(pose.joints);
        boxes.map(|(bounds, matrix)| bounds.reach_under(matrix, morph_margin)).fold(0.0, f64::max)
    }
}
