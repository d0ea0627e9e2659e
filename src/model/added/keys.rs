//! Samples a clip, and makes tracks of the samples.

use glam::DAffine3;

use crate::Result;
use crate::gltf::{Curve, Interpolation, Property};
use crate::model::{Clip, Hierarchy, Track};

/// The longest time between samples, in seconds. Keys that are further apart get more samples between them.
const LONGEST_STEP: f64 = 1.0 / 59.0;

/// The times of all the keys of `original`, and more where those are far apart. Reserves the work of posing at each.
pub fn sample_times(original: &Clip, nodes: usize, clip: &mut Clip) -> Result<Vec<f32>> {
    let mut keys: Vec<_> = original.tracks.iter().flat_map(|track| &track.curve.times).copied().collect();
    keys.sort_by(f32::total_cmp);
    keys.dedup();
    let duration = f64::from(original.last_key_time()) - f64::from(original.first_key_time());
    let most = keys.len().saturating_add((duration / LONGEST_STEP) as usize);
    clip.reserve_samples(most, nodes + original.tracks.len())?;

    let mut times = Vec::new();
    for &[from, to] in keys.array_windows() {
        let gap = f64::from(to) - f64::from(from);
        let steps = (gap / LONGEST_STEP).ceil();
        times.extend((0..steps as usize).map(|step| (f64::from(from) + gap * step as f64 / steps) as f32));
    }
    times.extend(keys.last());
    Ok(times)
}

/// Each node's world matrix at a time of a clip.
pub fn worlds_at(hierarchy: &Hierarchy, clip: &Clip, time: f32) -> Vec<DAffine3> {
    let mut locals = vec![None; hierarchy.nodes.len()];
    for track in clip.tracks.iter().filter(|track| track.moves_its_node()) {
        track.apply(track.curve.locate(time), locals[track.node].get_or_insert(hierarchy.nodes[track.node].rest));
    }
    hierarchy.worlds(|node| locals[node].map_or(hierarchy.nodes[node].rest_matrix, |local| local.matrix()))
}

/// A track without values yet, to which one is appended for each of `times`.
pub fn empty_track(node: usize, property: Property, times: &[f32], clip: &mut Clip) -> Result<Track> {
    let width = match property {
        Property::Rotation => 4,
        Property::Translation | Property::Scale => 3,
        Property::Weights | Property::Weight(_) => 1,
    };
    clip.reserve_numbers(times.len().saturating_mul(width + 1))?;
    let values = Vec::with_capacity(times.len() * width);
    Ok(Track {
        node,
        property,
        curve: Curve { times: times.to_vec(), values, width, interpolation: Interpolation::Linear },
    })
}

/// Adds a last key if `clip` is shorter than `original`, whose last key may be on a node that has no match.
pub fn keep_duration(original: &Clip, clip: &mut Clip) {
    let end = original.last_key_time();
    if clip.last_key_time() < end {
        clip.tracks[0].curve.hold_until(end);
    }
}
