//! Keeps a straight rotation or colour straight, although its tangents are rounded to whole steps, by adding keys to it.

use crate::j3d::track::Key;
use crate::math::nearest_whole;

/// How far a cubic leaves its chord, for each frame of its length and each step of error in its tangents: √3 / 18.
const DEVIATION_PER_FRAME: f64 = 0.0963;
/// The most steps by which a curve may leave its line. Games lose up to one more by cutting the fraction off.
const MAX_DEVIATION: f64 = 1.0;

/// The straight line that leaves a key.
pub struct Line {
    /// The key, in the units of the JSON. Its outgoing tangent is the line's slope.
    pub start: Key,
    /// The size of a step, in the units of the JSON.
    pub step: f64,
}

impl Line {
    fn steps_at(&self, frame: f64) -> f64 {
        let value = self.start.value + (frame - self.start.frame) * self.start.tangent_out;
        value / self.step
    }

    /// How far a key in whole steps is from the line.
    fn distance_to(&self, key: Key) -> f64 {
        (key.value - self.steps_at(key.frame)).abs()
    }

    /// Continues `keys` along the line, up to and including `to`. Both are in whole steps.
    ///
    /// A segment is halved for as long as rounded tangents would bend it too far.
    pub fn extend(&self, keys: &mut Vec<Key>, to: Key) {
        let Some(from) = keys.last_mut() else { return };
        let span = to.frame - from.frame;
        let slope = (to.value - from.value) / span;
        let tangent = nearest_whole(slope);
        let deviation_at_ends = self.distance_to(*from).max(self.distance_to(to));
        let deviation = deviation_at_ends + DEVIATION_PER_FRAME * span * (slope - tangent).abs();
        let has_no_middle_frame = span < 2.0;

        if has_no_middle_frame || deviation <= MAX_DEVIATION {
            from.tangent_out = tangent;
            keys.push(Key { tangent_in: tangent, ..to });
        } else {
            let middle = from.frame + (span / 2.0).floor();
            self.extend(keys, Key::new(middle, nearest_whole(self.steps_at(middle)), 0.0));
            self.extend(keys, to);
        }
    }
}
