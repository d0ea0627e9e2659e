//! Judges the flaws in nodes and clips. Only a flaw in a node that moves a vertex refuses the model.

use glam::DVec3;

use super::grown::COLLAPSED_RATIO;
use super::{Clip, Model, Track};
use crate::gltf::Property;
use crate::text::quoted_list;
use crate::warning::Warnings;
use crate::{Error, Result, WarningCode};

/// Something that could not be read, and has been left at its default.
pub struct Flaw {
    /// The node that the flaw concerns. `None` for a channel whose node does not exist.
    pub node: Option<usize>,
    pub error: Error,
}

/// Refuses a flaw that a vertex depends on, and warns of the rest. Leaves out the clips that then move nothing.
pub fn judge(model: &mut Model, warnings: &mut Warnings) -> Result<()> {
    let moves_a_vertex = nodes_that_move_a_vertex(model);
    let matters = |flaw: &&Flaw| flaw.node.is_some_and(|node| moves_a_vertex[node]);
    if let Some(flaw) = model.hierarchy.flaws.iter().find(matters) {
        return Err(flaw.error.clone());
    }
    if let Some(flaw) = model.clips.iter().flat_map(|clip| &clip.flaws).find(matters) {
        let is_sound = |clip: &&Clip| !clip.tracks.is_empty() && !clip.flaws.iter().any(|flaw| matters(&flaw));
        let sound = quoted_list(model.clips.iter().filter(is_sound).map(|clip| model.names.clips.name(clip.index)));
        let error = flaw.error.clone();
        return Err(if sound.is_empty() { error } else { error.with_hint(format_args!("`clip` {sound} would bake")) });
    }

    for clip in &model.clips {
        let name = model.names.clips.name(clip.index);
        let place = format_args!("animations[{}]: {name:?}", clip.index);
        for flaw in &clip.flaws {
            warnings
                .add(WarningCode::ChannelSkipped, format_args!("{}; it moves no vertex, and is skipped", flaw.error));
        }
        if clip.tracks.is_empty() {
            warn_of_empty_clip(clip.index, name, warnings);
        }
        if let Some(track) = clip.tracks.iter().find(|track| moves_a_vertex[track.node] && mirrors(model, track)) {
            let node = model.names.nodes.name(track.node);
            let message = format!("{place} mirrors the node {node:?}, whose faces are then inside out");
            warnings.add_once(WarningCode::AnimatedMirror, message);
        }
    }
    model.clips.retain(|clip| !clip.tracks.is_empty());
    Ok(())
}

/// `index` is the clip's index in its own file.
pub fn warn_of_empty_clip(index: usize, name: &str, warnings: &mut Warnings) {
    warnings.add(WarningCode::EmptyClip, format_args!("animations[{index}]: {name:?} moves no node, and is left out"));
}

/// For each node, whether it moves a vertex. With no parts, the skeleton is all that is baked, so each joint counts.
fn nodes_that_move_a_vertex(model: &Model) -> Vec<bool> {
    let mut nodes: Vec<_> = model.parts.iter().map(|part| part.node).collect();
    for skin in model.skins.values() {
        nodes
            .extend(skin.joints.iter().filter(|joint| joint.is_used || model.parts.is_empty()).map(|joint| joint.node));
    }
    model.hierarchy.at_or_above(nodes)
}

/// Whether a track gives its node the other handedness than it has in the grown pose, at a size that can be seen.
fn mirrors(model: &Model, track: &Track) -> bool {
    if track.property != Property::Scale {
        return false;
    }
    let usual = *model.grown_scales.get(&track.node).unwrap_or(&model.hierarchy.nodes[track.node].rest.scale);
    let is_mirrored = |scale: DVec3| scale.element_product() < 0.0;
    let is_visible = |scale: DVec3| scale.abs().min_element() > usual.abs().max_element() * COLLAPSED_RATIO;
    track.curve.vector_keys().any(|key| is_mirrored(key) != is_mirrored(usual) && is_visible(key))
}
