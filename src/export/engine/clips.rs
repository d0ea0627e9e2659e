//! The clips by name: where each lies in the texture, how long it lasts and how far it reaches.

use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

use crate::bake::{BakedClip, Bounds, ClipRange, Plan};
use crate::export::write::json::PlainNumber;
use crate::output::FileNames;

/// About how many bytes a clip's entry has, without its name.
const ENTRY_BYTES: usize = 190;

pub struct ClipTable(Vec<(String, Entry)>);

/// A clip's rows and frame rate, which each format counts in its own way.
pub struct ClipRows {
    pub frames: RangeInclusive<usize>,
    pub framerate: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    start_frame: usize,
    end_frame: usize,
    framerate: PlainNumber,
    looping: bool,
    duration_seconds: f32,
    bounds: Box3,
}

#[derive(Serialize)]
struct Box3 {
    min: [f32; 3],
    max: [f32; 3],
}

impl ClipTable {
    /// `bounds` has one box for each clip of the bake. `rows_of` is called for the clips of `range`, in order.
    pub fn new(
        plan: &Plan,
        range: &ClipRange,
        bounds: &[Bounds],
        mut rows_of: impl FnMut(&BakedClip) -> ClipRows,
    ) -> Self {
        let mut names = FileNames::default();
        let mut entries = Vec::new();
        for index in range.clips.clone() {
            let clip = &plan.timeline.clips[index];
            // The rest pose of a model without clips is not listed as one.
            if clip.source.is_none() {
                continue;
            }
            let ClipRows { frames, framerate } = rows_of(clip);
            let Bounds { min, max } = bounds[index];
            let entry = Entry {
                start_frame: *frames.start(),
                end_frame: *frames.end(),
                framerate: PlainNumber(framerate),
                looping: clip.looped,
                duration_seconds: clip.duration() as f32,
                bounds: Box3 { min: min.as_vec3().into(), max: max.as_vec3().into() },
            };
            entries.push((names.distinct(&clip.name), entry));
        }
        Self(entries)
    }

    pub fn expected_size(plan: &Plan, range: &ClipRange) -> usize {
        plan.timeline.clips[range.clips.clone()].iter().map(|clip| ENTRY_BYTES + clip.name.len()).sum()
    }
}

impl Serialize for ClipTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, entry)| (name, entry)))
    }
}
