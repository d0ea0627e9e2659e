//! Finds the nodes that are *collapsed* at rest, such as an explosion that its clip grows from nothing.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::{Clip, Hierarchy};
use crate::gltf::{Curve, Document, Property, Target};
use crate::{ErrorCode, Result};

/// A node, or a part, is collapsed if it is under this fraction of its grown size.
pub const COLLAPSED_RATIO: f64 = 0.01;

/// The largest scale key of each collapsed node, by the node's index. With these, the rest pose is the *grown pose*.
pub type GrownScales = BTreeMap<usize, DVec3>;

/// Looks at all the file's clips, so that selecting some changes no number. `clips` have been read already.
pub fn grown_scales(document: &Document, hierarchy: &Hierarchy, clips: &[Clip]) -> Result<GrownScales> {
    let already_read: BTreeSet<_> = clips.iter().map(|clip| clip.index).collect();
    let mut largest = GrownScales::new();
    for track in clips.iter().flat_map(|clip| &clip.tracks).filter(|track| track.property == Property::Scale) {
        offer(&mut largest, hierarchy, track.node, &track.curve);
    }
    for (index, animation) in document.root.animations.iter().enumerate() {
        if already_read.contains(&index) {
            continue;
        }
        for channel in &animation.channels {
            let Ok(Target::Node(node, Property::Scale)) = document.target(channel) else { continue };
            match document.curve(animation, channel, Some(3), &mut document.budget.reservation()) {
                Ok(Some(curve)) => offer(&mut largest, hierarchy, node, &curve),
                // A flaw in a clip that is not baked refuses nothing.
                Err(error) if error.code() != ErrorCode::BrokenFile => return Err(error),
                _ => {}
            }
        }
    }
    Ok(largest)
}

fn offer(largest: &mut GrownScales, hierarchy: &Hierarchy, node: usize, curve: &Curve) {
    let size = |scale: DVec3| scale.abs().max_element();
    let rest_size = size(hierarchy.nodes[node].rest.scale);
    for key in curve.vector_keys().filter(|&key| rest_size < size(key) * COLLAPSED_RATIO) {
        let known = largest.entry(node).or_insert(key);
        if size(key) > size(*known) {
            *known = key;
        }
    }
}
