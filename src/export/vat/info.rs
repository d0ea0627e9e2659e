//! The JSON beside the texture: the range of its offsets, and the clips.

use serde::{Serialize, Serializer};

use crate::bake::{BakedClip, Bounds, ClipRange, Plan};
use crate::export::files::{ClipGroup, ScriptedFile};
use crate::export::json::root_motion;
use crate::export::write::json::{self, PlainNumber};
use crate::export::write::script::Script;
use crate::output::FileNames;

/// The range of an axis on which nothing moves, in glTF units. A reader may divide by it.
const LEAST_RANGE: f32 = 1e-6;

/// One of Blender's axes, in which the texture is, as one of ours.
#[derive(Clone, Copy)]
pub struct BlenderAxis {
    pub ours: usize,
    pub sign: f64,
}

/// (x, −z, y).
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
}

pub struct Info {
    pub group: ClipGroup,
    pub remap: Remap,
    pub pretty: bool,
}

pub fn expected_size(plan: &Plan, range: &ClipRange) -> usize {
    const FIXED_BYTES: usize = 150;
    const CLIP_BYTES: usize = 65;
    const TRAVEL_BYTES: usize = 30;
    let clips: usize = plan.timeline.clips[range.clips.clone()].iter().map(|clip| CLIP_BYTES + clip.name.len()).sum();
    let travel = if plan.sampling.root_motion.is_some() { TRAVEL_BYTES * range.frames.len() } else { 0 };
    FIXED_BYTES + clips + travel
}

impl ScriptedFile for Info {
    fn name(&self) -> String {
        format!("{}-remap_info.json", self.group.stem)
    }

    fn script<'a>(&'a self, plan: &'a Plan) -> Script<'a> {
        let range = &self.group.range;
        json::document(self.pretty, |document| {
            document.value("os-remap", &self.remap);
            document.value("animations", &Animations { plan, range });
            root_motion(document, plan, range.frames.clone(), |out, travel| out.float(travel as f32));
        })
    }
}

/// The clips by name, in order.
struct Animations<'a> {
    plan: &'a Plan,
    range: &'a ClipRange,
}

/// Its frames are counted from 1, and the last is inclusive.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Animation {
    start_frame: usize,
    end_frame: usize,
    framerate: PlainNumber,
    looping: bool,
}

impl Serialize for Animations<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let animation = |clip: &BakedClip| Animation {
            start_frame: clip.frames.start + 1 - self.range.frames.start,
            end_frame: clip.frames.end - self.range.frames.start,
            framerate: PlainNumber(self.plan.sampling.fps),
            looping: clip.looped,
        };
        let mut names = FileNames::default();
        let clips = self.plan.timeline.clips[self.range.clips.clone()].iter().filter(|clip| clip.source.is_some());
        serializer.collect_map(clips.map(|clip| (names.distinct(&clip.name), animation(clip))))
    }
}
