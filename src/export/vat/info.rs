//! The JSON beside the texture: the range of its offsets, and the clips.

use std::ops::Range;

use serde::Serialize;

use crate::bake::{Bounds, ClipRange, Plan};
use crate::export::engine::{ClipRows, ClipTable};
use crate::export::files::{ClipGroup, ScriptedFile};
use crate::export::motion::{self, FrameList};
use crate::export::write::json;
use crate::export::write::script::Script;

/// The largest rounding error of a half float between 0 and 1.
const HALF_ROUNDING: f64 = 1.0 / 4096.0;
/// The range of an axis on which nothing moves, in output units. A reader may divide by it.
const LEAST_RANGE: f32 = 1e-6;

/// One of Blender's axes, which the texture uses, in terms of glTF's axes.
#[derive(Clone, Copy)]
pub struct BlenderAxis {
    pub ours: usize,
    pub sign: f64,
}

/// Blender's X, Y and Z are glTF's X, −Z and Y.
pub const BLENDER_AXES: [BlenderAxis; 3] =
    [BlenderAxis { ours: 0, sign: 1.0 }, BlenderAxis { ours: 2, sign: -1.0 }, BlenderAxis { ours: 1, sign: 1.0 }];

/// The range of the offsets, in Blender's axes.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Remap {
    pub min: [f32; 3],
    pub max: [f32; 3],
    frames: usize,
}

impl Remap {
    pub fn new(offsets: Bounds, frames: usize) -> Self {
        let ranges = BLENDER_AXES.map(|BlenderAxis { ours, sign }| {
            let [a, b] = [offsets.min[ours], offsets.max[ours]].map(|end| (sign * end) as f32 + 0.0);
            let min = a.min(b);
            (min, a.max(b).max(min + LEAST_RANGE).max(min.next_up()))
        });
        Self { min: ranges.map(|(min, _)| min), max: ranges.map(|(_, max)| max), frames }
    }

    /// The furthest that a texture of half floats could put a vertex off, along any axis.
    pub fn half_error(&self) -> f64 {
        let ranges = self.min.iter().zip(self.max).map(|(&min, max)| f64::from(max) - f64::from(min));
        ranges.fold(0.0, f64::max) * HALF_ROUNDING
    }
}

pub struct Info {
    pub clips: ClipTable,
    pub frames: Range<usize>,
    pub remap: Remap,
    pub has_normals: bool,
    pub scale: f64,
    pub pretty: bool,
}

pub fn expected_size(plan: &Plan, group: &ClipGroup) -> usize {
    const FIXED_BYTES: usize = 180;
    FIXED_BYTES + ClipTable::expected_size(plan, &group.range) + motion::expected_size(plan, group.range.frames.len())
}

/// The clips, with frames counted from 1. The rate is the one asked for, since OpenVAT's readers want a whole number.
pub fn clip_table(plan: &Plan, range: &ClipRange, bounds: &[Bounds]) -> ClipTable {
    let first = range.frames.start;
    ClipTable::new(plan, range, bounds, |clip| ClipRows {
        frames: clip.frames.start + 1 - first..=clip.frames.end - first,
        framerate: plan.sampling.fps,
    })
}

impl ScriptedFile for Info {
    fn script<'a>(&'a self, plan: &'a Plan) -> Script<'a> {
        let frames = FrameList::of(&self.frames);
        let scale = self.scale;
        json::document(self.pretty, |document| {
            document.value("os-remap", &self.remap);
            document.value("animations", &self.clips);
            document.value("normals", &self.has_normals);
            document.value("qscale", &(scale as f32));
            motion::root_motion(document, plan, frames, move |out, travel| out.float((travel * scale) as f32));
            motion::sockets(document, plan, frames, scale, None);
        })
    }
}
