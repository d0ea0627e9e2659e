//! Carries a clip to another rig.
//!
//! Each bone gets its source's world rotation, relative to two rest poses that have been lined up. So a bone that
//! only one rig has is bridged without more ado. Bones keep the model's lengths, and only the trunk travels.

mod alignment;

use glam::{DAffine3, DQuat, DVec3};

use super::keys;
use super::matching::{Matching, Pair};
use super::roles::Role;
use crate::Result;
use crate::gltf::{Property, unit_rotation};
use crate::model::{Clip, Track, Trs};
use alignment::{Alignment, Bone, middle, rotation_of};

/// The new tracks, by the model's node.
struct Tracks {
    rotations: Vec<Option<Track>>,
    translations: Vec<Option<Track>>,
}

struct Retargeter<'a> {
    matching: &'a Matching<'a>,
    alignment: Alignment,
    /// The model's node that places the body: the hips, or the node above them that also carries the legs.
    carrier: Option<usize>,
}

pub fn add_tracks(original: &Clip, matching: &Matching, clip: &mut Clip) -> Result<()> {
    let Matching { source, target, .. } = matching;
    let alignment = Alignment::new(matching);
    let retargeter = Retargeter { matching, carrier: carrier(matching, &alignment), alignment };
    let times = keys::sample_times(original, source.names.len() + target.names.len(), clip)?;
    let mut tracks = retargeter.empty_tracks(original, &times, clip)?;
    for &time in &times {
        retargeter.append_keys(&keys::worlds_at(source.hierarchy, original, time), &mut tracks);
    }
    clip.tracks.extend(tracks.rotations.into_iter().chain(tracks.translations).flatten());
    Ok(())
}

fn carrier(matching: &Matching, alignment: &Alignment) -> Option<usize> {
    let target = matching.target;
    let [left, right] = alignment.thighs?.map(|thigh| target.hierarchy.at_or_above([thigh.target]));
    target.lineage(matching.pair_of_role(Role::Hips)?.target).find(|&node| left[node] && right[node])
}

impl Retargeter<'_> {
    fn empty_tracks(&self, original: &Clip, times: &[f32], clip: &mut Clip) -> Result<Tracks> {
        let source = self.matching.source;
        let moved = |property: Property| {
            let tracks = original.tracks.iter().filter(|track| track.property == property);
            source.hierarchy.marks(tracks.map(|track| track.node))
        };
        let is_turned = moved(Property::Rotation);
        let is_translated = moved(Property::Translation);
        let trunk = self.matching.trunk();
        let mut tracks = Tracks { rotations: Vec::new(), translations: Vec::new() };
        for (node, is_trunk) in trunk.into_iter().enumerate() {
            let pair = self.matching.pair_of_target(node);
            // A container above the hips has no rest pose to speak of, and the hips take its turns along.
            let is_container = is_trunk && self.carrier.is_some();
            let turns = |pair: Pair| self.matching.role_of(pair).is_some() || (is_turned[pair.source] && !is_container);
            let travels = |pair: Pair| is_trunk && is_translated[pair.source];
            let mut track =
                |is_needed: bool, property| is_needed.then(|| keys::empty_track(node, property, times, clip));
            tracks.rotations.push(track(pair.is_some_and(turns), Property::Rotation).transpose()?);
            let is_placed = self.carrier == Some(node) || pair.is_some_and(travels);
            tracks.translations.push(track(is_placed, Property::Translation).transpose()?);
        }
        Ok(tracks)
    }

    /// Appends one key to each track, for the pose in which the source has the world matrices `theirs`.
    fn append_keys(&self, theirs: &[DAffine3], tracks: &mut Tracks) {
        let target = self.matching.target;
        let mut ours = vec![DAffine3::IDENTITY; target.names.len()];
        let parent_of = |ours: &[DAffine3], node| target.parent(node).map_or(DAffine3::IDENTITY, |parent| ours[parent]);
        for &node in &target.hierarchy.order {
            let parent = parent_of(&ours, node);
            let mut local = target.hierarchy.nodes[node].rest;
            if let (Some(track), Some(bone)) = (&mut tracks.rotations[node], &self.alignment.bones[node]) {
                local.rotation = unit_rotation(rotation_of(parent).inverse() * self.world_rotation(bone, theirs));
                track.curve.values.extend(local.rotation.as_quat().to_array());
            }
            if let Some(track) = tracks.translations[node].as_mut().filter(|_| self.carrier != Some(node)) {
                local.translation = under(parent, self.travel(node, theirs), local);
                track.curve.values.extend(local.translation.as_vec3().to_array());
            }
            ours[node] = parent * local.matrix();
        }

        // The body is placed by the point between its thighs, which does not depend on where a rig has its hips.
        let Some((carrier, thighs)) = self.carrier.zip(self.alignment.thighs) else { return };
        let wanted = self.alignment.place(middle(thighs.map(|thigh| theirs[thigh.source])));
        let shift = wanted - middle(thighs.map(|thigh| ours[thigh.target]));
        let rest = target.hierarchy.nodes[carrier].rest;
        let translation = under(parent_of(&ours, carrier), ours[carrier].translation + shift, rest);
        if let Some(track) = &mut tracks.translations[carrier] {
            track.curve.values.extend(translation.as_vec3().to_array());
        }
    }

    fn world_rotation(&self, bone: &Bone, theirs: &[DAffine3]) -> DQuat {
        let rotation = self.alignment.turn * rotation_of(theirs[bone.source]) * bone.offset;
        // The source's joints may slide or twist between the two ends of a limb, so it is aimed in each frame.
        let Some(aim) = &bone.aim else { return rotation };
        let segment = theirs[aim.source_end].translation - theirs[bone.source].translation;
        let Some(wanted) = (self.alignment.turn * segment).try_normalize() else { return rotation };
        DQuat::from_rotation_arc(rotation * aim.own_direction, wanted) * rotation
    }

    /// Where a node of the trunk is in the world. Above a carrier, it only follows over the ground.
    fn travel(&self, node: usize, theirs: &[DAffine3]) -> DVec3 {
        let stored = self.matching.target.stored[node].translation;
        let Some(pair) = self.matching.pair_of_target(node) else { return stored };
        let placed = self.alignment.place(theirs[pair.source].translation);
        if self.carrier.is_some() { placed.with_y(stored.y) } else { placed }
    }
}

/// A world point as a translation under `parent`. If the parent is scaled to nothing, the rest translation will do.
fn under(parent: DAffine3, point: DVec3, rest: Trs) -> DVec3 {
    let translation = parent.inverse().transform_point3(point);
    if translation.as_vec3().is_finite() { translation } else { rest.translation }
}
