//! What a track's numbers are: how they are stored, and how games evaluate them.

use crate::j3d::angle::{degrees_per_step, played_degrees};
use crate::j3d::track::{Encoding, Track};

const REGISTER_RANGE: (f64, f64) = (-1024.0, 1023.0);
const BYTE_RANGE: (f64, f64) = (0.0, 255.0);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    Scale,
    Rotation,
    Translation,
    /// A channel of a colour register, which has a sign and reaches past 255.
    RegisterColor,
    /// A channel of any other colour.
    Color,
    TextureIndex,
    Visibility,
}

impl Quantity {
    /// The value of a track without keys.
    pub const fn neutral(self) -> f64 {
        match self {
            Self::Scale => 1.0,
            _ => 0.0,
        }
    }

    pub fn encoding(self, angle_scale: i8) -> Encoding {
        match self {
            Self::Scale | Self::Translation => Encoding::Float,
            Self::Rotation => Encoding::Angle { step: degrees_per_step(angle_scale) },
            Self::RegisterColor | Self::Color => Encoding::Whole,
            Self::TextureIndex => Encoding::Steps { value_bytes: size_of::<u16>() },
            Self::Visibility => Encoding::Steps { value_bytes: size_of::<u8>() },
        }
    }

    /// Whether a track has a value for each frame, and not a curve.
    pub fn is_stepped(self) -> bool {
        matches!(self, Self::TextureIndex | Self::Visibility)
    }

    /// The track's value at `frame` as games compute it.
    pub fn played(self, track: &Track, angle_scale: i8, frame: f64) -> f64 {
        let on_curve = || track.value_at(frame).unwrap_or(self.neutral());
        let held_within = |(least, most)| on_curve().clamp(least, most).trunc();
        let is_constant = track.keys.len() == 1;
        match self {
            Self::Scale | Self::Translation => on_curve(),
            Self::Rotation => played_degrees(track, angle_scale, frame),
            Self::RegisterColor if is_constant => on_curve(),
            Self::RegisterColor => held_within(REGISTER_RANGE),
            // Only the low byte of a constant counts.
            Self::Color if is_constant => on_curve().rem_euclid(256.0),
            Self::Color => held_within(BYTE_RANGE),
            Self::TextureIndex | Self::Visibility => track.held_value_at(frame).unwrap_or(self.neutral()),
        }
    }
}
