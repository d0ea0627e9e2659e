//! How a pool stores the numbers of a track.

use byteorder::{BigEndian, ByteOrder};
use bytes::BufMut;

use super::Key;

#[derive(Clone, Copy)]
pub enum Encoding {
    /// Frames, values and tangents as f32s.
    Float,
    /// Frames, values and tangents as i16s. Values and tangents count steps of `step` degrees.
    Angle { step: f64 },
    /// Frames, values and tangents as i16s.
    Whole,
    /// No curve, but an unsigned value for every frame up to the last key's. Each key holds until the next.
    Steps { value_bytes: usize },
}

impl Encoding {
    pub fn value_bytes(self) -> usize {
        match self {
            Self::Float => size_of::<f32>(),
            Self::Angle { .. } | Self::Whole => size_of::<i16>(),
            Self::Steps { value_bytes } => value_bytes,
        }
    }

    /// The key in the pool's units and precision.
    pub(super) fn encode(self, key: Key) -> Key {
        match self {
            Self::Float => key.rounded_to_f32(),
            Self::Angle { step } => key.in_steps(step),
            Self::Whole | Self::Steps { .. } => key.rounded_to_whole(),
        }
    }

    pub(super) fn decode(self, stored: Key) -> Key {
        match self {
            Self::Angle { step } => stored.in_degrees(step),
            Self::Float | Self::Whole | Self::Steps { .. } => stored,
        }
    }

    /// Value `index` of `values`, which must be long enough.
    pub(super) fn read_value(self, values: &[u8], index: usize) -> f64 {
        let bytes = &values[index * self.value_bytes()..];
        match self {
            Self::Float => BigEndian::read_f32(bytes).into(),
            Self::Angle { .. } | Self::Whole => BigEndian::read_i16(bytes).into(),
            Self::Steps { value_bytes } => BigEndian::read_uint(bytes, value_bytes) as f64,
        }
    }

    pub(super) fn write_value(self, value: f32, bytes: &mut Vec<u8>) {
        match self {
            Self::Float => bytes.put_f32(value),
            Self::Angle { .. } | Self::Whole => bytes.put_i16(value as i16),
            Self::Steps { value_bytes } => bytes.put_uint(value as u64, value_bytes),
        }
    }
}
