//! The texture: a row for each frame, in which texel 4j + c is column c of joint j.

use std::sync::Arc;

use half::f16;

use super::skin::Skin;
use crate::bake::{Baked, Bounds, ClipRange, FrameSampler, LARGEST_FLOAT, Plan, Pose, Rows};
use crate::export::engine::LONGEST_SIDE;
use crate::export::motion::scaled;
use crate::export::write::exr::{Line, Precision, Shape, Texels};
use crate::{Budget, Error, ErrorCode, Result};

const TEXELS_PER_JOINT: usize = 4;
const LAST_ROW: [f64; 4] = [0.0, 0.0, 0.0, 1.0];
/// Babylon.js keeps one more matrix than there are joints.
const SPARE_JOINT: Rows = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];

pub struct Texture {
    skin: Arc<Skin>,
    /// The frame of each row.
    frames: Vec<usize>,
    scale: f64,
    columns: Vec<u32>,
}

/// The frame of each row. A loop ends with its first frame again, since Babylon.js skips that after the first cycle.
pub fn frames_by_row(plan: &Plan, range: &ClipRange) -> Result<Vec<usize>> {
    let clips = &plan.timeline.clips[range.clips.clone()];
    let rows = range.frames.len() + clips.iter().filter(|clip| clip.looped).count();
    if rows > LONGEST_SIDE {
        let cause = format!(
            "the texture would be {rows} rows high, past {LONGEST_SIDE}; lower `fps`, or use `clip` or `split`"
        );
        return Err(Error::new(ErrorCode::DoesNotFit, cause));
    }
    Ok(clips.iter().flat_map(|clip| clip.frames.clone().chain(clip.looped.then_some(clip.frames.start))).collect())
}

pub fn shape(plan: &Plan, skin: &Skin, rows: usize, precision: Precision) -> Shape {
    Shape { width: width(plan, skin), height: rows, has_alpha: true, precision }
}

fn width(plan: &Plan, skin: &Skin) -> usize {
    TEXELS_PER_JOINT * (skin.nodes(plan).count() + 1)
}

/// The matrices of the texture's joints in one pose, in output units.
pub fn matrices<'a>(skin: &'a Skin, pose: Pose<'a>, scale: f64) -> impl Iterator<Item = Rows> + 'a {
    let joints = skin.joints.iter().map(move |&joint| &pose.joints[joint]);
    joints.chain(pose.sockets).map(move |&rows| scaled(rows, scale))
}

impl Texture {
    pub fn new(plan: &Plan, skin: Arc<Skin>, frames: Vec<usize>, scale: f64) -> Self {
        Self { columns: (0..width(plan, &skin) as u32).collect(), skin, frames, scale }
    }

    /// The furthest that rounding the matrices to half floats would move a point of a joint's box, or a socket.
    pub fn half_error(&self, baked: &Baked, joint_boxes: &[Bounds], budget: &Budget) -> Result<f64> {
        let rounding =
            |number: f64| (f16::from_f32(number as f32).to_f64() - number).clamp(-LARGEST_FLOAT, LARGEST_FLOAT);
        let mut sampler = FrameSampler::new(baked);
        let mut largest: f64 = 0.0;
        for &frame in &self.frames {
            budget.check_cancelled()?;
            for (joint, rows) in matrices(&self.skin, sampler.pose(frame), self.scale).enumerate() {
                let bounds = joint_boxes.get(joint).unwrap_or(&Bounds::EMPTY);
                largest = largest.max(bounds.reach_under(&rows.map(|row| row.map(rounding)), 0.0));
            }
        }
        Ok(largest)
    }
}

impl Texels for Texture {
    /// A texel is a column, so a channel is one row of every matrix: red the first, and alpha the last.
    fn row(&self, sampler: &mut FrameSampler, row: usize, line: &mut Line) {
        let pose = sampler.pose(self.frames[row]);
        for matrix_row in [3, 2, 1, 0] {
            let all = matrices(&self.skin, pose, self.scale).chain([SPARE_JOINT]);
            let numbers = all.flat_map(|rows| *rows.get(matrix_row).unwrap_or(&LAST_ROW));
            line.channel(&numbers.map(|number| number as f32).collect::<Vec<_>>(), &self.columns);
        }
    }
}
