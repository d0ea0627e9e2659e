//! The JSON beside the texture: its joints and its clips.

use std::sync::Arc;

use serde::Serialize;

use super::skin::Skin;
use crate::bake::{Bounds, ClipRange, Plan};
use crate::export::engine::{ClipRows, ClipTable};
use crate::export::files::{ClipGroup, ScriptedFile};
use crate::export::motion::{self, FrameList};
use crate::export::write::json;
use crate::export::write::script::Script;

const JOINT_BYTES: usize = 35;

pub struct Info {
    pub skin: Arc<Skin>,
    pub clips: ClipTable,
    /// The frame of each row.
    pub frames: Vec<usize>,
    pub scale: f64,
    pub pretty: bool,
}

#[derive(Serialize)]
struct Joint<'a> {
    name: &'a str,
    node: usize,
}

pub fn expected_size(plan: &Plan, skin: &Skin, group: &ClipGroup) -> usize {
    let joints = JOINT_BYTES * skin.nodes(plan).count();
    joints + ClipTable::expected_size(plan, &group.range) + motion::expected_size(plan, group.range.frames.len())
}

/// The clips, with rows counted from 0. A loop has one more row than it has frames.
pub fn clip_table(plan: &Plan, range: &ClipRange, bounds: &[Bounds]) -> ClipTable {
    let mut next_row = 0;
    ClipTable::new(plan, range, bounds, |clip| {
        let first_row = next_row;
        next_row += clip.frames.len() + usize::from(clip.looped);
        ClipRows { frames: first_row..=next_row - 1, framerate: plan.timeline.rate_of(clip) }
    })
}

impl ScriptedFile for Info {
    fn script<'a>(&'a self, plan: &'a Plan) -> Script<'a> {
        let Self { skin, scale, .. } = self;
        let frames = FrameList::Listed(&self.frames);
        let joint = |node| Joint { name: plan.model.names.nodes.name(node), node };
        json::document(self.pretty, |document| {
            document.value("joints", &skin.nodes(plan).map(joint).collect::<Vec<_>>());
            document.value("frames", &frames.len());
            document.value("animations", &self.clips);
            document.value("qscale", &(*scale as f32));
            motion::root_motion(document, plan, frames, move |out, travel| out.float((travel * scale) as f32));
            motion::sockets(document, plan, frames, *scale, Some(skin.joints.len()));
        })
    }
}
