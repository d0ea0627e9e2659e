//! Clips: the channels that move nodes.

use super::expressions::{self, ExpressionTrack};
use super::flaws::Flaw;
use super::{Hierarchy, Trs};
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::{Curve, Document, ExpressionBind, KeyPosition, Property, Target};
use crate::warning::Warnings;
use crate::{Budget, ErrorCode, Result, WarningCode};

/// The memory of a track, with the allocator's overhead on its two lists.
const BYTES_PER_TRACK: usize = size_of::<Track>() + 48;

pub struct Track {
    pub node: usize,
    pub property: Property,
    pub curve: Curve,
}

pub struct Clip {
    /// The clip's index in the file. Clips from other files are numbered after the file's own.
    pub index: usize,
    /// Every clip of a [`Model`](super::Model) has at least one track.
    pub tracks: Vec<Track>,
    /// The VRM expressions that the clip plays. Each morph target that they bind also has a track, which they add to.
    pub(super) expressions: Vec<ExpressionTrack>,
    /// The channels that could not be read.
    pub(super) flaws: Vec<Flaw>,
    memory: Reservation,
    budget: Budget,
}

impl Track {
    /// Whether the track changes its node's transform, and not its morph weights.
    pub fn moves_its_node(&self) -> bool {
        !matches!(self.property, Property::Weights | Property::Weight(_))
    }

    /// Whether the track's keys differ by more than an exporter's noise.
    pub fn varies(&self) -> bool {
        const NOISE: f64 = 1e-3;
        let curve = &self.curve;
        let size = (0..curve.width).map(|component| curve.value(0, component).abs()).fold(0.0, f64::max);
        let differs = |key| (0..curve.width).any(|at| (curve.value(key, at) - curve.value(0, at)).abs() > NOISE * size);
        (1..curve.times.len()).any(differs)
    }

    /// Sets the part of `local` that the track animates to its value at a time.
    #[inline]
    pub fn apply(&self, at: KeyPosition, local: &mut Trs) {
        match self.property {
            Property::Translation => local.translation = self.curve.vector(at),
            Property::Rotation => local.rotation = self.curve.rotation(at),
            Property::Scale => local.scale = self.curve.vector(at),
            Property::Weights | Property::Weight(_) => {}
        }
    }
}

impl Clip {
    pub(super) fn empty(index: usize, budget: &Budget) -> Self {
        Self {
            index,
            tracks: Vec::new(),
            expressions: Vec::new(),
            flaws: Vec::new(),
            memory: budget.reservation(),
            budget: budget.clone(),
        }
    }

    pub(super) fn add_expression(&mut self, track: ExpressionTrack) -> Result<()> {
        self.reserve_numbers(track.curve.times.len() + track.curve.values.len())?;
        self.memory.add(track.expression.binds.len(), size_of::<ExpressionBind>(), "the added clips")?;
        self.expressions.push(track);
        Ok(())
    }

    /// What the clip's VRM expressions add, at a time, to the morph weights that its tracks set.
    pub fn expression_weights(&self, time: f32) -> impl Iterator<Item = ExpressionBind> {
        expressions::morph_weights(&self.expressions, time)
    }

    /// The work of one [`Clip::expression_weights`].
    pub fn expression_steps(&self) -> usize {
        self.expressions.iter().map(|track| 1 + track.expression.binds.len()).sum()
    }

    /// Reserves the memory for one more track, which has `count` times and values in all.
    pub(super) fn reserve_numbers(&mut self, count: usize) -> Result<()> {
        self.memory.add(1, BYTES_PER_TRACK, "the added clips")?;
        self.memory.add(count, size_of::<f32>(), "the added clips")
    }

    /// Reserves the memory and the work for `count` sample times, at each of which a pose takes `steps`.
    pub(super) fn reserve_samples(&mut self, count: usize, steps: usize) -> Result<()> {
        self.memory.add(count, size_of::<f32>(), "the added clips")?;
        self.budget.spend((count as u64).saturating_mul(steps as u64), "retargeting the clips", "choose with `clip`")
    }

    /// The curves of the clip's tracks and VRM expressions, each with the property that it changes.
    pub fn curves(&self) -> impl Iterator<Item = (Property, &Curve)> {
        let of_expressions = self.expressions.iter().map(|track| (Property::Weights, &track.curve));
        self.tracks.iter().map(|track| (track.property, &track.curve)).chain(of_expressions)
    }

    pub fn first_key_time(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.curve.times.first().copied()).fold(f32::MAX, f32::min)
    }

    pub fn last_key_time(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.curve.times.last().copied()).fold(f32::MIN, f32::max)
    }
}

/// Reads a clip. `own_nodes` is `None` for a file of clips, which may have morph weights without their mesh.
pub fn read(document: &Document, index: usize, own_nodes: Option<&Hierarchy>, warnings: &mut Warnings) -> Result<Clip> {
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
        let morph_count = own_nodes.map_or(usize::MAX, |hierarchy| hierarchy.nodes[node].rest_weights.len());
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
    Ok(Clip { index, tracks, expressions: Vec::new(), flaws, memory, budget: document.budget.clone() })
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
