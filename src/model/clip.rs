//! Clips: the channels that move nodes.

use super::Hierarchy;
use super::flaws::Flaw;
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::{Curve, Document, Property, Target};
use crate::warning::Warnings;
use crate::{ErrorCode, Result, WarningCode};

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
    /// In a [`Model`](super::Model), at least one.
    pub tracks: Vec<Track>,
    /// The channels that could not be read.
    pub(super) flaws: Vec<Flaw>,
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

pub fn read_all(
    document: &Document,
    hierarchy: &Hierarchy,
    selected: &[usize],
    warnings: &mut Warnings,
) -> Result<Vec<Clip>> {
    selected.iter().map(|&index| read(document, hierarchy, index, warnings)).collect()
}

fn read(document: &Document, hierarchy: &Hierarchy, index: usize, warnings: &mut Warnings) -> Result<Clip> {
    let animation = &document.root.animations[index];
    let mut memory = document.budget.reserve(animation.channels.len(), BYTES_PER_TRACK, "the clips")?;
    let mut tracks = Vec::with_capacity(animation.channels.len());
    let mut flaws = Vec::new();
    for (number, channel) in animation.channels.iter().enumerate() {
        let place = format_args!("animations[{index}].channels[{number}]");
        let (node, property) = match document.target(channel).at(place) {
            Ok(Target::Node(node, property)) => (node, property),
            Ok(other) => {
                warn_of_skipped(&other, index, warnings);
                continue;
            }
            Err(error) => {
                flaws.push(Flaw { node: None, error });
                continue;
            }
        };
        let morph_count = hierarchy.nodes[node].rest_weights.len();
        let width = match property {
            Property::Translation | Property::Scale => Some(3),
            Property::Rotation => Some(4),
            Property::Weights if morph_count > 0 => None,
            Property::Weight(target) if target < morph_count => Some(1),
            Property::Weights | Property::Weight(_) => continue,
        };
        match document.curve(animation, channel, width, &mut memory).at(place) {
            Ok(curve) => tracks.extend(curve.map(|curve| Track { node, property, curve })),
            Err(error) if error.code() == ErrorCode::BrokenFile => flaws.push(Flaw { node: Some(node), error }),
            Err(error) => return Err(error),
        }
    }
    Ok(Clip { index, tracks, flaws, _memory: memory })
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
