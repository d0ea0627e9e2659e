//! Keyed tracks: cubic Hermite curves, and their values as games evaluate them.

mod binary;
mod encoding;
mod fit;
mod pool;

pub use binary::{Descriptor, Run, not_finite, read_track};
pub use encoding::Encoding;
pub use fit::{Fit, Precision};
pub use pool::{Pool, Sharing};

use crate::math::{hermite, nearest_f32, nearest_whole};

/// What a key costs in memory, both as data and as JSON. Tracks may share keys, so a file's size says little.
pub const BYTES_PER_KEY: usize = size_of::<Key>() + 96;

/// A cubic Hermite curve. With one key it is a constant, and with none it is neutral.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// The keys, in the order of their frames.
    pub keys: Vec<Key>,
    /// Whether to store one tangent a key. It is honoured while each key's two tangents are equal.
    pub single_tangent: bool,
}

/// A point of a [`Track`]. Tangents are in value per frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    /// The key's time in frames. In a rotation it must be a whole number.
    pub frame: f64,
    /// The value at that frame.
    pub value: f64,
    /// The slope on arriving.
    pub tangent_in: f64,
    /// The slope on leaving.
    pub tangent_out: f64,
}

impl Track {
    /// A curve through `keys`.
    pub fn new(keys: impl Into<Vec<Key>>) -> Self {
        Self { keys: keys.into(), single_tangent: false }
    }

    /// A track with the same value at every frame.
    pub fn constant(value: f64) -> Self {
        Self::new([Key::constant(value)])
    }

    /// The value at `frame`, or `None` if there are no keys. Nothing is extrapolated.
    pub fn value_at(&self, frame: f64) -> Option<f64> {
        self.keys_around(frame).map(|keys| interpolate(keys, frame))
    }

    /// The value of the last key at or before `frame`, or else of the first. This is how a stepped track plays.
    pub(super) fn held_value_at(&self, frame: f64) -> Option<f64> {
        self.keys_around(frame).map(|[from, _]| from.value)
    }

    /// The values of a stepped track, at each frame from 0 to its last key's.
    fn held_values(&self) -> impl Iterator<Item = f64> {
        (0..=self.last_frame() as u16).filter_map(|frame| self.held_value_at(frame.into()))
    }

    /// The frame of the last key, or 0.
    pub(super) fn last_frame(&self) -> f64 {
        self.keys.last().map_or(0.0, |key| key.frame)
    }

    /// Whether the track's value is not the same at all times.
    pub(super) fn moves(&self) -> bool {
        let differ = |[from, to]: &[Key; 2]| from.value != to.value || from.tangent_out != 0.0 || to.tangent_in != 0.0;
        self.keys.array_windows().any(differ)
    }

    /// Whether the track is stored with one tangent a key.
    pub(super) fn has_single_tangents(&self) -> bool {
        self.single_tangent && self.keys.iter().all(|key| key.tangent_in == key.tangent_out)
    }

    /// The keys around `frame`. Outside the track, both are the key at that end.
    pub(super) fn keys_around(&self, frame: f64) -> Option<[Key; 2]> {
        let first = *self.keys.first()?;
        let last = *self.keys.last()?;
        if frame < first.frame {
            return Some([first, first]);
        }
        let index = self.bisect(frame);
        match self.keys.get(index + 1) {
            Some(&next) if frame < last.frame => Some([self.keys[index], next]),
            _ => Some([last, last]),
        }
    }

    /// The last key at or before `frame`. This is the games' own search, so it agrees with them on unsorted keys too.
    fn bisect(&self, frame: f64) -> usize {
        let mut start = 0;
        let mut count = self.keys.len();
        while count > 1 {
            let half = count / 2;
            if frame >= self.keys[start + half].frame {
                start += half;
                count -= half;
            } else {
                count = half;
            }
        }
        start
    }

    /// The keys as far as a file stores them: of a lone key, only its value.
    pub(super) fn effective_keys(&self) -> impl Iterator<Item = Key> {
        let is_constant = self.keys.len() == 1;
        self.keys.iter().map(move |&key| if is_constant { Key::constant(key.value) } else { key })
    }
}

impl Key {
    /// A key with one tangent for both sides.
    pub fn new(frame: f64, value: f64, tangent: f64) -> Self {
        Self { frame, value, tangent_in: tangent, tangent_out: tangent }
    }

    /// The lone key of a constant track.
    pub(super) fn constant(value: f64) -> Self {
        Self::new(0.0, value, 0.0)
    }

    /// The key's four numbers, in the order that both the binary form and the JSON have.
    pub(super) fn numbers(self) -> [f64; 4] {
        [self.frame, self.value, self.tangent_in, self.tangent_out]
    }

    pub(super) fn is_finite(self) -> bool {
        self.numbers().into_iter().all(f64::is_finite)
    }

    pub(super) fn rounded_to_whole(self) -> Self {
        Self { frame: nearest_whole(self.frame), ..self.map_values(nearest_whole) }
    }

    pub(super) fn rounded_to_f32(self) -> Self {
        Self { frame: nearest_f32(self.frame), ..self.map_values(nearest_f32) }
    }

    /// Converts a key in degrees to whole steps of `step` degrees.
    pub(super) fn in_steps(self, step: f64) -> Self {
        self.map_values(|degrees| nearest_whole(degrees / step))
    }

    /// Converts a key in steps of `step` degrees to degrees.
    pub(super) fn in_degrees(self, step: f64) -> Self {
        self.map_values(|steps| steps * step)
    }

    /// Converts the value and the tangents, and keeps the frame.
    fn map_values(self, convert: impl Fn(f64) -> f64) -> Self {
        Self {
            frame: self.frame,
            value: convert(self.value),
            tangent_in: convert(self.tangent_in),
            tangent_out: convert(self.tangent_out),
        }
    }
}

/// The value at `frame` of the curve between two neighbouring keys.
pub fn interpolate([from, to]: [Key; 2], frame: f64) -> f64 {
    let span = to.frame - from.frame;
    if span > 0.0 {
        let t = (frame - from.frame) / span;
        hermite([from.value, to.value], [from.tangent_out, to.tangent_in], span, t)
    } else {
        from.value
    }
}

pub fn is_i16(number: f64) -> bool {
    f64::from(number as i16) == number
}
