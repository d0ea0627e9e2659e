//! Plays the expressions of a `.vrma` on a VRM, by the rules of VRMC_vrm 1.0.
//!
//! They are evaluated at each frame and not turned into keyframes, since a binary or blocked expression jumps between
//! the keys of the `.vrma`, and a blended one is the product of two curves.

use crate::gltf::{Curve, Expression, ExpressionBind, OVERRIDE_GROUPS, Override};

/// A binary expression is on above this value, and otherwise off.
const BINARY_THRESHOLD: f64 = 0.5;

/// An expression of the model, and the curve that drives it.
pub struct ExpressionTrack {
    pub expression: Expression,
    /// The expression's value, before it is clamped.
    pub curve: Curve,
}

impl ExpressionTrack {
    /// The expression's weight before other expressions override it.
    fn own_weight(&self, time: f32) -> f64 {
        let value = self.curve.interpolate(self.curve.locate(time), 0).clamp(0.0, 1.0);
        if self.expression.is_binary { f64::from(value > BINARY_THRESHOLD) } else { value }
    }

    /// `suppressions` has, for each override group, the share of its weight that the other expressions take away.
    fn weight(&self, time: f32, suppressions: [f64; OVERRIDE_GROUPS]) -> f64 {
        let suppression = self.expression.group.map_or(0.0, |group| suppressions[group]);
        if self.expression.is_binary && suppression > 0.0 {
            return 0.0;
        }
        self.own_weight(time) * (1.0 - suppression)
    }
}

/// What the expressions add to the weights of morph targets at a time. Several may add to one target.
pub fn morph_weights(tracks: &[ExpressionTrack], time: f32) -> impl Iterator<Item = ExpressionBind> {
    let suppressions = suppressions(tracks, time);
    tracks.iter().flat_map(move |track| {
        let weight = track.weight(time, suppressions);
        track.expression.binds.iter().map(move |&bind| ExpressionBind { weight: bind.weight * weight, ..bind })
    })
}

/// For each override group, the share of its weight that the expressions take away, from 0 to 1.
fn suppressions(tracks: &[ExpressionTrack], time: f32) -> [f64; OVERRIDE_GROUPS] {
    let mut sums = [0.0; OVERRIDE_GROUPS];
    for track in tracks {
        let weight = track.own_weight(time);
        for (sum, mode) in sums.iter_mut().zip(track.expression.overrides) {
            *sum += match mode {
                Override::Block if weight > 0.0 => 1.0,
                Override::Blend => weight,
                Override::Block | Override::None => 0.0,
            };
        }
    }
    sums.map(|sum| sum.min(1.0))
}
