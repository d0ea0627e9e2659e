//! Clips: the channels that move nodes.

use super::Hierarchy;
use crate::Result;
use crate::error::At;
use crate::gltf::{Curve, Document, Property, Target};
use crate::warning::Warnings;

pub struct Track {
    pub node: usize,
    pub property: Property,
    pub curve: Curve,
}

pub struct Clip {
    /// Its index in the file.
    pub index: usize,
    /// At least one.
    pub tracks: Vec<Track>,
}

impl Clip {
    /// The times of its first and last keys.
    pub fn key_span(&self) -> (f32, f32) {
        let ends = self.tracks.iter().flat_map(|track| track.curve.times.first().zip(track.curve.times.last()));
        ends.fold((f32::MAX, f32::MIN), |(first, last), (from, to)| (first.min(*from), last.max(*to)))
    }
}

pub fn read_all(
    document: &Document,
    hierarchy: &Hierarchy,
    chosen: &[usize],
    names: &[String],
    warnings: &mut Warnings,
) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    for &index in chosen {
        let mut tracks = Vec::new();
        for channel in 0..document.root.animations[index].channels.len() {
            let track = read_track(document, hierarchy, index, channel, warnings);
            tracks.extend(track.at(format_args!("animations[{index}].channels[{channel}]"))?);
        }
        document.budget.hold(tracks.capacity() * size_of::<Track>());
        if tracks.is_empty() {
            warnings.add(
                "empty_clip",
                format_args!("animations[{index}]: {:?} moves no node, and is left out", names[index]),
            );
        } else {
            clips.push(Clip { index, tracks });
        }
    }
    Ok(clips)
}

fn read_track(
    document: &Document,
    hierarchy: &Hierarchy,
    clip: usize,
    channel: usize,
    warnings: &mut Warnings,
) -> Result<Option<Track>> {
    let animation = &document.root.animations[clip];
    let channel = &animation.channels[channel];
    let (code, what) = match document.target(channel)? {
        Target::Node(node, property) => {
            let morphs = hierarchy.nodes[node].rest_weights.len();
            let width = match property {
                Property::Translation | Property::Scale => Some(3),
                Property::Rotation => Some(4),
                Property::Weights if morphs > 0 => None,
                Property::Weight(target) if target < morphs => Some(1),
                Property::Weights | Property::Weight(_) => return Ok(None),
            };
            return Ok(document.curve(animation, channel, width)?.map(|curve| Track { node, property, curve }));
        }
        Target::Material(_, pointer) if pointer.contains("KHR_texture_transform") => ("animated_uv", "UVs are"),
        Target::Material(..) => ("animated_color", "material colours are"),
        Target::Visibility => ("animated_visibility", "visibility is"),
        Target::UnknownPath => ("unknown_path", "properties other than translation, rotation, scale and weights are"),
        Target::Other => return Ok(None),
    };
    warnings.add_once(code, format_args!("animations[{clip}]: animated {what} not baked"));
    Ok(None)
}
