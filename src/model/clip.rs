//! Clips: the channels that move nodes.

use super::{Catalog, Hierarchy};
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
    pub fn first_key_time(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.curve.times.first().copied()).fold(f32::MAX, f32::min)
    }

    pub fn last_key_time(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.curve.times.last().copied()).fold(f32::MIN, f32::max)
    }
}

/// Those of the `selected` clips that move a node.
pub fn read_all(
    document: &Document,
    hierarchy: &Hierarchy,
    selected: &[usize],
    names: &Catalog,
    warnings: &mut Warnings,
) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    for &index in selected {
        let clip = read(document, hierarchy, index, warnings)?;
        if clip.tracks.is_empty() {
            let message = format!("animations[{index}]: {:?} moves no node, and is left out", names.name(index));
            warnings.add(WarningCode::EmptyClip, message);
        } else {
            clips.push(clip);
        }
    }
    Ok(clips)
}

fn read(document: &Document, hierarchy: &Hierarchy, index: usize, warnings: &mut Warnings) -> Result<Clip> {
    let animation = &document.root.animations[index];
    let mut memory = document.budget.reserve(animation.channels.len(), BYTES_PER_TRACK, "the clips")?;
    let mut tracks = Vec::with_capacity(animation.channels.len());
    for (number, channel) in animation.channels.iter().enumerate() {
        let place = format_args!("animations[{index}].channels[{number}]");
        let target = document.target(channel).at(place)?;
        let Target::Node(node, property) = target else {
            warn_of_skipped(&target, index, warnings);
            continue;
        };
        let morph_count = hierarchy.nodes[node].rest_weights.len();
        let width = match property {
            Property::Translation | Property::Scale => Some(3),
            Property::Rotation => Some(4),
            Property::Weights if morph_count > 0 => None,
            Property::Weight(target) if target < morph_count => Some(1),
            Property::Weights | Property::Weight(_) => continue,
        };
        if let Some(curve) = document.curve(animation, channel, width, &mut memory).at(place)? {
            tracks.push(Track { node, property, curve });
        }
    }
    Ok(Clip { index, tracks, _memory: memory })
}

fn warn_of_skipped(target: &Target, clip: usize, warnings: &mut Warnings) {
    let (code, what) = match target {
        Target::Material(_, pointer) if pointer.contains("KHR_texture_transform") => {
            (WarningCode::AnimatedUv, "UVs are")
        }
        Target::Material(..) => (WarningCode::AnimatedColor, "material colours are"),
        Target::Visibility => (WarningCode::AnimatedVisibility, "visibility is"),
        Target::UnknownPath => {
            (WarningCode::UnknownPath, "properties other than translation, rotation, scale and weights are")
        }
        Target::Node(..) | Target::Other => return,
    };
    warnings.add_once(code, format_args!("animations[{clip}]: animated {what} not baked"));
}
