//! Clips that were made for the model's own rig.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::matching::{Matching, Pair};
use super::rig::Rig;
use super::{MatchedBy, keys};
use crate::Result;
use crate::gltf::Property;
use crate::model::{Clip, Track, Trs};

/// Two bones agree if their ends are nearer than this fraction of their length.
const BONE_TOLERANCE: f64 = 0.01;
/// Two bones also agree if their ends are nearer than this fraction of the longest bone, which is an exporter's noise.
const NOISE: f64 = 1e-3;

/// Whether the bones have the same names, and the same lengths along the same axes, whatever their poses.
pub fn is_same(matching: &Matching, clips: &[Clip]) -> bool {
    let Matching { source, target, .. } = matching;
    if matching.pairs().any(|pair| pair.by == MatchedBy::Role) {
        return false;
    }
    // The place of the hips, or of a bone that a clip moves about, is part of a pose.
    let tracks = clips.iter().flat_map(|clip| &clip.tracks);
    let sliding = tracks.filter(|track| track.property == Property::Translation && track.varies());
    let slides = source.hierarchy.marks(sliding.map(|track| track.node));
    let trunk = matching.trunk();
    let is_bone = |pair: &Pair| {
        let has_parent = target.parent(pair.target).is_some() && has_same_parent(matching, *pair);
        has_parent && !trunk[pair.target] && !slides[pair.source]
    };
    let bones: Vec<_> = matching.pairs().filter(is_bone).collect();
    let longest = bones.iter().map(|pair| offset(target, &target.stored, pair.target).length()).fold(0.0, f64::max);
    let agrees = |pair: &Pair, theirs: &[DAffine3], ours: &[DAffine3]| {
        let ours = offset(target, ours, pair.target);
        offset(source, theirs, pair.source).distance(ours) <= BONE_TOLERANCE * ours.length() + NOISE * longest
    };
    bones.iter().all(|pair| agrees(pair, &source.stored, &target.stored) || agrees(pair, source.rest(), target.rest()))
}

/// Where a node is in a pose, along its parent's axes, in the scene's units.
fn offset(rig: &Rig, pose: &[DAffine3], node: usize) -> DVec3 {
    let Some(parent) = rig.parent(node) else { return pose[node].translation };
    let local = pose[parent].inverse().transform_point3(pose[node].translation);
    let scaled = local * Trs::decompose(rig.stored[parent]).scale;
    if scaled.is_finite() { scaled } else { DVec3::ZERO }
}

fn has_same_parent(matching: &Matching, pair: Pair) -> bool {
    let theirs = matching.source.parent(pair.source).map(|parent| matching.target_of(parent));
    theirs == matching.target.parent(pair.target).map(Some)
}

/// Copies the channels as they are. Where one of the rigs skips a joint, the node after it keeps its world transform.
pub fn add_tracks(original: &Clip, matching: &Matching, clip: &mut Clip) -> Result<()> {
    let source = matching.source;
    let moving = || original.tracks.iter().filter(|track| track.moves_its_node());
    let is_carried = source.hierarchy.at_or_under(moving().map(|track| track.node));
    let needs_bridge = |pair: &Pair| is_carried[pair.source] && !hangs_alike(matching, *pair, &is_carried);
    let bridged: Vec<_> = matching.pairs().filter(needs_bridge).collect();
    let is_bridged = source.hierarchy.marks(bridged.iter().map(|pair| pair.source));

    for track in moving().filter(|track| !is_bridged[track.node]) {
        let Some(node) = matching.target_of(track.node) else { continue };
        clip.reserve_numbers(track.curve.times.len() + track.curve.values.len())?;
        clip.tracks.push(Track { node, property: track.property, curve: track.curve.clone() });
    }
    if bridged.is_empty() { Ok(()) } else { add_bridges(original, matching, &bridged, clip) }
}

/// Whether a node's own transform means the same in both files.
fn hangs_alike(matching: &Matching, pair: Pair, is_carried: &[bool]) -> bool {
    const TOLERANCE: f64 = 1e-4;
    let Matching { source, target, .. } = matching;
    if has_same_parent(matching, pair) {
        return true;
    }
    // Two skeletons may stand in containers of different names.
    let is_top = source.lineage(pair.source).skip(1).all(|node| matching.target_of(node).is_none());
    let container = |rig: &Rig, node| rig.parent(node).map_or(DAffine3::IDENTITY, |parent| rig.stored[parent]).matrix3;
    let is_still = source.parent(pair.source).is_none_or(|parent| !is_carried[parent]);
    is_top && is_still && container(source, pair.source).abs_diff_eq(container(target, pair.target), TOLERANCE)
}

fn add_bridges(original: &Clip, matching: &Matching, bridged: &[Pair], clip: &mut Clip) -> Result<()> {
    let Matching { source, target, .. } = matching;
    let times = keys::sample_times(original, source.names.len() + target.names.len(), clip)?;
    let skipped = skipped_joints(matching, bridged);
    let mut tracks = Vec::new();
    for node in bridged.iter().map(|pair| pair.target).chain(skipped.keys().copied()) {
        let [translation, rotation, scale] = [Property::Translation, Property::Rotation, Property::Scale]
            .map(|property| keys::empty_track(node, property, &times, clip));
        tracks.push([translation?, rotation?, scale?]);
    }
    for &time in &times {
        let ours = model_worlds(matching, &skipped, &keys::worlds_at(source.hierarchy, original, time));
        for [translation, rotation, scale] in &mut tracks {
            let node = translation.node;
            let parent = target.parent(node).map_or(DAffine3::IDENTITY, |parent| ours[parent]);
            let matrix = parent.inverse() * ours[node];
            // Under a parent that is scaled to nothing, any transform will do.
            let local = if matrix.is_finite() { Trs::decompose(matrix) } else { target.hierarchy.nodes[node].rest };
            translation.curve.values.extend(local.translation.as_vec3().to_array());
            rotation.curve.values.extend(local.rotation.as_quat().to_array());
            scale.curve.values.extend(local.scale.as_vec3().to_array());
        }
    }
    clip.tracks.extend(tracks.into_iter().flatten());
    Ok(())
}

/// The model's joints that the source skips, each with the pair of its matched child.
fn skipped_joints(matching: &Matching, bridged: &[Pair]) -> BTreeMap<usize, Pair> {
    let trunk = matching.trunk();
    let is_skipped = |&node: &usize| matching.pair_of_target(node).is_none() && !trunk[node];
    let with_parent = |&pair: &Pair| Some((matching.target.parent(pair.target).filter(is_skipped)?, pair));
    bridged.iter().filter_map(with_parent).collect()
}

/// The model's world matrices: a matched node is where the source has it, and any other stays under its parent.
fn model_worlds(matching: &Matching, skipped: &BTreeMap<usize, Pair>, theirs: &[DAffine3]) -> Vec<DAffine3> {
    let hierarchy = matching.target.hierarchy;
    let mut ours = vec![DAffine3::IDENTITY; hierarchy.nodes.len()];
    for &index in &hierarchy.order {
        let parent = hierarchy.nodes[index].parent.map_or(DAffine3::IDENTITY, |parent| ours[parent]);
        let at_rest = parent * hierarchy.nodes[index].rest_matrix;
        let bent = skipped.get(&index).and_then(|child| {
            let bone = at_rest.transform_vector3(hierarchy.nodes[child.target].rest.translation);
            bend(parent.translation, at_rest, bone, theirs[child.source].translation)
        });
        ours[index] = matching.pair_of_target(index).map_or(bent.unwrap_or(at_rest), |pair| theirs[pair.source]);
    }
    ours
}

/// Bends a skipped `joint` like a knee between `start` and `end`, so that the bones on both sides keep their lengths.
///
/// `bone` runs from the joint to its child at rest. `None` if there is no direction to go by.
fn bend(start: DVec3, joint: DAffine3, bone: DVec3, end: DVec3) -> Option<DAffine3> {
    let upper = joint.translation - start;
    let axis = (end - start).try_normalize()?;
    let span = start.distance(end);
    // By the law of cosines.
    let along = (span * span + upper.length_squared() - bone.length_squared()) / (2.0 * span);
    let along = along.max(-upper.length()).min(upper.length());
    let aside = upper.reject_from_normalized(axis).normalize_or(axis.any_orthonormal_vector());
    let translation = start + along * axis + (upper.length_squared() - along * along).max(0.0).sqrt() * aside;
    let turn = DQuat::from_rotation_arc(bone.try_normalize()?, (end - translation).try_normalize()?);
    Some(DAffine3 { matrix3: DMat3::from_quat(turn) * joint.matrix3, translation })
}
