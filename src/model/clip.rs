//! Clips: the channels that move nodes.

use super::Hierarchy;
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::{Curve, Document, Property, Target};
use crate::warning::Warnings;
use crate::{Result, WarningCode};

/// A track, and the allocator's overhead on its two lists.
const BYTES_PER_TRACK: usize = size_of::<Track>() + 48;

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
    _memory: Reservation,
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
        let channel_count = document.root.animations[index].channels.len();
        let mut memory = document.budget.reserve(channel_count, BYTES_PER_TRACK, "the clips")?;
        let mut tracks = Vec::with_capacity(channel_count);
        for channel in 0..channel_count {
            let track = read_track(document, hierarchy, index, channel, warnings, &mut memory);
            tracks.extend(track.at(format_args!("animations[{index}].channels[{channel}]"))?);
        }
        if tracks.is_empty() {
            warnings.add(
                WarningCode::EmptyClip,
                format_args!("animations[{index}]: {:?} moves no node, and is left out", names[index]),
            );
        } else {
            clips.push(Clip { index, tracks, _memory: memory });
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
    memory: &mut Reservation,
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
            return Ok(document.curve(animation, channel, width, memory)?.map(|curve| Track { node, property, curve }));
        }
        Target::Material(_, pointer) if pointer.contains("KHR_texture_transform") => {
            (WarningCode::AnimatedUv, "UVs are")
        }
        Target::Material(..) => (WarningCode::AnimatedColor, "material colours are"),
        Target::Visibility => (WarningCode::AnimatedVisibility, "visibility is"),
        Target::UnknownPath => {
            (WarningCode::UnknownPath, "properties other than translation, rotation, scale and weights are")
        }
        Target::Other => return Ok(None),
    };
    warnings.add_once(code, format_args!("animations[{clip}]: animated {what} not baked"));
    Ok(None)
}
