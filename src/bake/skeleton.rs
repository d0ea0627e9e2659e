//! Plays a clip on the nodes that matter, giving their world matrices and morph weights.

use std::ops::Range;

use foldhash::HashMap;
use glam::{DAffine3, DQuat};

use crate::gltf::{KeyPosition, Property};
use crate::model::{Clip, Model, Track, Trs};

/// Rotations are interpolated so many at a time.
const ROTATION_BATCH: usize = 16;

/// Some of a model's nodes with all their ancestors, parents first.
pub struct Skeleton {
    bones: Vec<Bone>,
    /// Each node's index in `bones`; meaningless for a node that is not there.
    bone_of: Vec<usize>,
    clips: Vec<BoundClip>,
    rest_weights: Vec<f64>,
}

struct Bone {
    node: usize,
    parent: Option<usize>,
    rest: Trs,
    rest_matrix: DAffine3,
    /// Where the bone's morph weights are in [`PoseScratch::weights`].
    weights: Range<usize>,
}

/// The tracks of a clip that move the skeleton.
#[derive(Default)]
struct BoundClip {
    /// The first track with each list of key times. Most tracks share theirs, so a time is looked up once for all.
    timings: Vec<usize>,
    rotations: Vec<BoundTrack>,
    others: Vec<BoundTrack>,
    expression_steps: usize,
}

struct BoundTrack {
    /// The track's index in the clip.
    track: usize,
    bone: usize,
    /// An index into [`BoundClip::timings`].
    timing: usize,
}

/// The result of [`Skeleton::play`]. It is reused from frame to frame, to spare the allocations.
#[derive(Default)]
pub struct PoseScratch {
    /// Where the current time lies among the keys, for each of the clip's timings.
    key_positions: Vec<KeyPosition>,
    /// Each bone's animated transform. `None` for a bone that the clip leaves at rest.
    locals: Vec<Option<Trs>>,
    worlds: Vec<DAffine3>,
    pub weights: Vec<f64>,
}

impl Skeleton {
    pub fn new(model: &Model, nodes: impl IntoIterator<Item = usize>) -> Self {
        let hierarchy = &model.hierarchy;
        let is_needed = hierarchy.at_or_above(nodes);
        let mut bones = Vec::new();
        let mut bone_of = vec![0; is_needed.len()];
        let mut rest_weights = Vec::new();
        for &index in hierarchy.order.iter().filter(|&&node| is_needed[node]) {
            let node = &hierarchy.nodes[index];
            let first_weight = rest_weights.len();
            rest_weights.extend(node.rest_weights.iter().copied().map(f64::from));
            bone_of[index] = bones.len();
            bones.push(Bone {
                node: index,
                parent: node.parent.map(|parent| bone_of[parent]),
                rest: node.rest,
                rest_matrix: node.rest_matrix,
                weights: first_weight..rest_weights.len(),
            });
        }
        let bind = |clip| BoundClip::new(clip, |node| is_needed[node].then_some(bone_of[node]));
        let clips = model.clips.iter().map(bind).collect();
        Self { bones, bone_of, clips, rest_weights }
    }

    /// The work of one [`Skeleton::play`] of a clip.
    pub fn steps(&self, clip: Option<usize>) -> usize {
        let clip_steps = |clip: &BoundClip| clip.rotations.len() + clip.others.len() + clip.expression_steps;
        self.bones.len() + self.weight_count() + clip.map_or(0, |clip| clip_steps(&self.clips[clip]))
    }

    /// The bytes of a [`PoseScratch`].
    pub fn scratch_bytes(&self) -> usize {
        self.bones.len() * size_of::<(Option<Trs>, DAffine3)>() + size_of_val(&self.rest_weights[..])
    }

    pub fn weight_count(&self) -> usize {
        self.rest_weights.len()
    }

    /// Where a node's morph weights start in [`PoseScratch::weights`].
    pub fn first_weight(&self, node: usize) -> usize {
        self.bones[self.bone_of[node]].weights.start
    }

    #[inline]
    pub fn world(&self, pose: &PoseScratch, node: usize) -> DAffine3 {
        pose.worlds[self.bone_of[node]]
    }

    /// Poses the nodes at `time` in `clip`, or at rest without one.
    pub fn play(&self, model: &Model, clip: Option<usize>, time: f32, pose: &mut PoseScratch) {
        self.reset(pose);
        if let Some(clip) = clip {
            let tracks = &model.clips[clip].tracks;
            let BoundClip { timings, rotations, others, .. } = &self.clips[clip];
            pose.key_positions.clear();
            pose.key_positions.extend(timings.iter().map(|&track| tracks[track].curve.locate(time)));
            for batch in rotations.chunks(ROTATION_BATCH) {
                self.rotate(tracks, batch, pose);
            }
            for bound in others {
                self.apply(&tracks[bound.track], bound, pose);
            }
            self.add_expressions(&model.clips[clip], time, pose);
        }
        self.update_worlds(pose);
    }

    fn add_expressions(&self, clip: &Clip, time: f32, pose: &mut PoseScratch) {
        for bind in clip.expression_weights(time) {
            // An expression may bind a node that is not in the skeleton.
            if let Some(bone) = self.bones.get(self.bone_of[bind.node]).filter(|bone| bone.node == bind.node) {
                pose.weights[bone.weights.start + bind.target] += bind.weight;
            }
        }
    }

    /// Poses the nodes at rest, but with those that are collapsed at their full size.
    pub fn grow(&self, model: &Model, pose: &mut PoseScratch) {
        self.reset(pose);
        for (bone, local) in self.bones.iter().zip(&mut pose.locals) {
            *local = model.grown_scales.get(&bone.node).map(|&scale| Trs { scale, ..bone.rest });
        }
        self.update_worlds(pose);
    }

    fn reset(&self, pose: &mut PoseScratch) {
        pose.locals.clear();
        pose.locals.resize(self.bones.len(), None);
        pose.weights.clone_from(&self.rest_weights);
    }

    #[inline]
    fn update_worlds(&self, pose: &mut PoseScratch) {
        pose.worlds.clear();
        for (bone, local) in self.bones.iter().zip(&pose.locals) {
            let local = local.as_ref().map_or(bone.rest_matrix, Trs::matrix);
            pose.worlds.push(bone.parent.map_or(local, |parent| pose.worlds[parent] * local));
        }
    }

    /// Interpolates the rotation tracks. Each is a long chain of dependent steps, so two short loops let the CPU
    /// overlap several.
    #[inline]
    fn rotate(&self, tracks: &[Track], batch: &[BoundTrack], pose: &mut PoseScratch) {
        let mut keys = [[DQuat::IDENTITY; 2]; ROTATION_BATCH];
        for (bound, keys) in batch.iter().zip(&mut keys) {
            *keys = tracks[bound.track].curve.rotation_keys_around(pose.key_positions[bound.timing]);
        }
        for (bound, &keys) in batch.iter().zip(&keys) {
            let local = pose.locals[bound.bone].get_or_insert_with(|| self.bones[bound.bone].rest);
            local.rotation = tracks[bound.track].curve.rotation_between(keys, pose.key_positions[bound.timing]);
        }
    }

    #[inline]
    fn apply(&self, track: &Track, bound: &BoundTrack, pose: &mut PoseScratch) {
        let Track { property, curve, .. } = track;
        let bone = &self.bones[bound.bone];
        let local = &mut pose.locals[bound.bone];
        let at = pose.key_positions[bound.timing];
        match *property {
            Property::Translation | Property::Rotation | Property::Scale => {
                track.apply(at, local.get_or_insert(bone.rest))
            }
            Property::Weight(target) => pose.weights[bone.weights.start + target] = curve.interpolate(at, 0),
            Property::Weights => {
                for (weight, component) in pose.weights[bone.weights.clone()].iter_mut().zip(0..curve.width) {
                    *weight = curve.interpolate(at, component);
                }
            }
        }
    }
}

impl BoundClip {
    /// `bone_of` gives `None` for a node that is not in the skeleton.
    fn new(source: &Clip, bone_of: impl Fn(usize) -> Option<usize>) -> Self {
        let mut clip = Self { expression_steps: source.expression_steps(), ..Self::default() };
        let mut timing_indices = HashMap::default();
        for (track, Track { node, property, curve }) in source.tracks.iter().enumerate() {
            let Some(bone) = bone_of(*node) else { continue };
            let timing = *timing_indices.entry(curve.timing()).or_insert(clip.timings.len());
            if timing == clip.timings.len() {
                clip.timings.push(track);
            }
            let list = if *property == Property::Rotation { &mut clip.rotations } else { &mut clip.others };
            list.push(BoundTrack { track, bone, timing });
        }
        clip
    }
}
