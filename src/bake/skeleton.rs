//! Plays a clip on the nodes that matter, giving their world matrices and morph weights.

use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3};

use crate::gltf::{Curve, Interpolation, Property};
use crate::model::{Model, Trs, unit_rotation};

/// Some of a model's nodes with all their ancestors, parents first.
pub struct Skeleton {
    bones: Vec<Bone>,
    /// Each node's place in `bones`; meaningless for a node that is not there.
    bone_of: Vec<usize>,
    /// For each clip, the tracks that move these nodes.
    tracks: Vec<Vec<usize>>,
    rest_weights: Vec<f64>,
}

struct Bone {
    parent: Option<usize>,
    rest: Trs,
    rest_matrix: DAffine3,
    weights: Range<usize>,
}

/// The result of [`Skeleton::play`], kept from frame to frame for its memory.
#[derive(Default)]
pub struct Stance {
    /// `None` for a bone at rest.
    moved: Vec<Option<Trs>>,
    worlds: Vec<DAffine3>,
    pub weights: Vec<f64>,
}

impl Skeleton {
    pub fn new(model: &Model, nodes: impl IntoIterator<Item = usize>) -> Self {
        let hierarchy = &model.hierarchy;
        let needed = hierarchy.at_or_above(nodes);
        let (mut bones, mut bone_of, mut rest_weights) = (Vec::new(), vec![0; needed.len()], Vec::new());
        for &index in hierarchy.order.iter().filter(|&&node| needed[node]) {
            let (node, first_weight) = (&hierarchy.nodes[index], rest_weights.len());
            rest_weights.extend(node.rest_weights.iter().copied().map(f64::from));
            bone_of[index] = bones.len();
            let (parent, weights) = (node.parent.map(|parent| bone_of[parent]), first_weight..rest_weights.len());
            bones.push(Bone { parent, rest: node.rest, rest_matrix: node.rest_matrix, weights });
        }
        let tracks = model
            .clips
            .iter()
            .map(|clip| (0..clip.tracks.len()).filter(|&k| needed[clip.tracks[k].node]).collect())
            .collect();
        Self { bones, bone_of, tracks, rest_weights }
    }

    /// How many steps one [`Skeleton::play`] of a clip takes.
    pub fn effort(&self, clip: Option<usize>) -> usize {
        self.bones.len() + self.weight_count() + clip.map_or(0, |clip| self.tracks[clip].len())
    }

    /// The bytes of a [`Stance`].
    pub fn scratch_bytes(&self) -> usize {
        self.bones.len() * size_of::<(Option<Trs>, DAffine3)>() + size_of_val(&self.rest_weights[..])
    }

    pub fn weight_count(&self) -> usize {
        self.rest_weights.len()
    }

    /// Where a node's morph weights start in [`Stance::weights`].
    pub fn first_weight(&self, node: usize) -> usize {
        self.bones[self.bone_of[node]].weights.start
    }

    #[inline]
    pub fn world<'a>(&self, stance: &'a Stance, node: usize) -> &'a DAffine3 {
        &stance.worlds[self.bone_of[node]]
    }

    /// Poses the nodes at `time` in `clip`, or at rest without one.
    pub fn play(&self, model: &Model, clip: Option<usize>, time: f32, stance: &mut Stance) {
        let Stance { moved, worlds, weights } = stance;
        moved.clear();
        moved.resize(self.bones.len(), None);
        weights.clone_from(&self.rest_weights);
        for track in
            clip.iter().flat_map(|&clip| self.tracks[clip].iter().map(move |&track| &model.clips[clip].tracks[track]))
        {
            let (index, curve, at) = (self.bone_of[track.node], &track.curve, track.curve.locate(time));
            let bone = &self.bones[index];
            let vector = || DVec3::from([0, 1, 2].map(|component| curve.interpolate(at, component)));
            match track.property {
                Property::Translation => moved[index].get_or_insert(bone.rest).translation = vector(),
                Property::Rotation => moved[index].get_or_insert(bone.rest).rotation = rotation(curve, at),
                Property::Scale => moved[index].get_or_insert(bone.rest).scale = vector(),
                Property::Weight(target) => weights[bone.weights.start + target] = curve.interpolate(at, 0),
                Property::Weights => {
                    let own = weights[bone.weights.clone()].iter_mut().zip(0..curve.width);
                    own.for_each(|(weight, component)| *weight = curve.interpolate(at, component));
                }
            }
        }
        worlds.clear();
        for (bone, moved) in self.bones.iter().zip(moved) {
            let local = moved.as_ref().map_or(bone.rest_matrix, Trs::matrix);
            worlds.push(bone.parent.map_or(local, |parent| worlds[parent] * local));
        }
    }
}

/// A rotation key, of unit length.
#[inline]
pub fn rotation_key(curve: &Curve, key: usize) -> DQuat {
    unit_rotation(DQuat::from_array([0, 1, 2, 3].map(|component| curve.value(key, component))))
}

#[inline]
fn rotation(curve: &Curve, (key, t): (usize, f64)) -> DQuat {
    let from = rotation_key(curve, key);
    if t == 0.0 {
        return from;
    }
    let to = rotation_key(curve, key + 1);
    unit_rotation(match curve.interpolation {
        Interpolation::CubicSpline => DQuat::from_array([0, 1, 2, 3].map(|k| {
            let slopes = [curve.tangents(key, k)[1], curve.tangents(key + 1, k)[0]];
            crate::math::hermite([from.to_array()[k], to.to_array()[k]], slopes, curve.span(key), t)
        })),
        _ => slerp(from, to, t),
    })
}

/// By the short way, and not yet of unit length.
#[inline]
fn slerp(from: DQuat, to: DQuat, t: f64) -> DQuat {
    // Up to this squared distance, which is a turn of 23°, the series below are good to 1e-9 and spare all trigonometry.
    const NEAR: f64 = 0.04;
    let to = if from.dot(to) < 0.0 { -to } else { to };
    let chord2 = (to - from).length_squared();
    if chord2 > NEAR {
        return from.slerp(to, t);
    }
    let angle2 = chord2 * (1.0 + chord2 * (1.0 / 12.0 + chord2 * (1.0 / 90.0)));
    let sine_over_angle = |t: f64| {
        let x2 = t * t * angle2;
        t * (1.0 - x2 * (1.0 / 6.0 - x2 * (1.0 / 120.0 - x2 * (1.0 / 5040.0))))
    };
    from * sine_over_angle(1.0 - t) + to * sine_over_angle(t)
}
