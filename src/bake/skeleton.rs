//! Plays a clip on the nodes that matter, giving their world matrices and morph weights.

use std::ops::Range;

use glam::DAffine3;

use crate::gltf::Property;
use crate::model::{Model, Track, Trs};

/// Some of a model's nodes with all their ancestors, parents first.
pub struct Skeleton {
    bones: Vec<Bone>,
    /// Each node's index in `bones`; meaningless for a node that is not there.
    bone_of: Vec<usize>,
    /// For each clip, the tracks that move these nodes.
    tracks: Vec<Vec<usize>>,
    rest_weights: Vec<f64>,
}

struct Bone {
    node: usize,
    parent: Option<usize>,
    rest: Trs,
    rest_matrix: DAffine3,
    /// Its morph weights in [`PoseScratch::weights`].
    weights: Range<usize>,
}

/// The result of [`Skeleton::play`]. It is reused from frame to frame, to spare the allocations.
#[derive(Default)]
pub struct PoseScratch {
    /// `None` for a bone that the clip leaves at rest.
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
        let needed_tracks =
            |tracks: &[Track]| (0..tracks.len()).filter(|&track| is_needed[tracks[track].node]).collect();
        let tracks = model.clips.iter().map(|clip| needed_tracks(&clip.tracks)).collect();
        Self { bones, bone_of, tracks, rest_weights }
    }

    /// The work of one [`Skeleton::play`] of a clip.
    pub fn steps(&self, clip: Option<usize>) -> usize {
        self.bones.len() + self.weight_count() + clip.map_or(0, |clip| self.tracks[clip].len())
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
            for &track in &self.tracks[clip] {
                self.apply(&tracks[track], time, pose);
            }
        }
        self.update_worlds(pose);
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

    #[inline]
    fn apply(&self, track: &Track, time: f32, pose: &mut PoseScratch) {
        let Track { node, property, curve } = track;
        let index = self.bone_of[*node];
        let bone = &self.bones[index];
        let local = &mut pose.locals[index];
        let at = curve.locate(time);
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
