//! What `inspect` points out beside the warnings of a bake: results that are right, but may not be what was meant.

use crate::bake::Plan;
use crate::gltf::Property;
use crate::model::{Geometry, Model};
use crate::warning::Warnings;
use crate::{Warning, WarningCode};

/// A clip whose first key is later than this, in seconds, visibly stands still at first.
const LATE_FIRST_KEY: f32 = 0.1;
/// The joints that the skin block has for each vertex.
const SKIN_BLOCK_SLOTS: usize = 4;

pub fn find(plan: &Plan, has_skin_block: bool) -> Vec<Warning> {
    let model = &plan.model;
    let mut warnings = Warnings::default();
    for clip in model.clips.iter().filter(|clip| !plan.sampling.trim && clip.first_key_time() > LATE_FIRST_KEY) {
        let name = model.names.clips.name(clip.index);
        let seconds = clip.first_key_time();
        let message = format!("{name:?} stands still until its first key, at {seconds} s; `trim` starts it there");
        warnings.add(WarningCode::LateFirstKey, message);
    }
    if has_skin_block && let Some(cause) = beyond_the_skin_block(model) {
        let message = format!("{cause}, so the skin block cannot rebuild the frames");
        warnings.add(WarningCode::SkinBlockIncomplete, message);
    }
    warnings.finish()
}

fn beyond_the_skin_block(model: &Model) -> Option<String> {
    let tracks = model.clips.iter().flat_map(|clip| &clip.tracks);
    let morphing = tracks.filter(|track| matches!(track.property, Property::Weights | Property::Weight(_)));
    let is_morphed = model.hierarchy.marks(morphing.map(|track| track.node));
    for part in &model.parts {
        let geometry = &model.geometries[part.geometry];
        let is_weighted = model.hierarchy.nodes[part.node].rest_weights.iter().any(|&weight| weight != 0.0);
        if geometry.positions.morphs.target_count > 0 && (is_morphed[part.node] || is_weighted) {
            return Some(format!("{}: morph targets move it", geometry.place));
        }
    }
    let has_more_joints = |geometry: &&Geometry| {
        (0..geometry.vertex_count()).any(|vertex| geometry.influences_of(vertex).0.len() > SKIN_BLOCK_SLOTS)
    };
    let geometry = model.geometries.iter().find(has_more_joints)?;
    Some(format!("{}: a vertex has more than four joints", geometry.place))
}
