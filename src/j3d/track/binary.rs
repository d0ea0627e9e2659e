//! A track in a file: a descriptor, which points at a run of values in a pool.

use byteorder::{BigEndian, ByteOrder};
use bytes::{Buf, BufMut};

use super::{Key, Track};
use crate::j3d::container::Block;
use crate::j3d::does_not_fit;
use crate::j3d::pool::{Pool, Sharing};
use crate::{Error, Result};

/// How a pool stores frames, values and tangents.
#[derive(Clone, Copy)]
pub enum Encoding {
    /// As f32s.
    Float,
    /// As i16s. Values and tangents count steps of `step` degrees.
    Angle { step: f64 },
}

impl Encoding {
    pub fn value_bytes(self) -> usize {
        match self {
            Self::Float => size_of::<f32>(),
            Self::Angle { .. } => size_of::<i16>(),
        }
    }

    /// The key in the pool's units and precision.
    fn encode(self, key: Key) -> Key {
        match self {
            Self::Float => key.rounded_to_f32(),
            Self::Angle { step } => key.in_steps(step),
        }
    }

    fn decode(self, stored: Key) -> Key {
        match self {
            Self::Float => stored,
            Self::Angle { step } => stored.in_degrees(step),
        }
    }

    /// Value `index` of `values`, which must be long enough.
    fn read_value(self, values: &[u8], index: usize) -> f64 {
        let bytes = &values[index * self.value_bytes()..];
        match self {
            Self::Float => BigEndian::read_f32(bytes).into(),
            Self::Angle { .. } => BigEndian::read_i16(bytes).into(),
        }
    }
}

/// A track's entry in a table.
#[derive(Clone, Copy)]
pub struct Descriptor {
    pub key_count: u16,
    /// An index into the pool.
    first_value: u16,
    /// Stored as a tangent type of 0. Any other type means two tangents a key.
    single_tangent: bool,
}

impl Descriptor {
    pub const BYTES: usize = 6;

    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Self {
        let mut fields = bytes.as_slice();
        Self { key_count: fields.get_u16(), first_value: fields.get_u16(), single_tangent: fields.get_u16() == 0 }
    }

    pub fn write(self, table: &mut Vec<u8>) {
        table.put_u16(self.key_count);
        table.put_u16(self.first_value);
        table.put_u16(if self.single_tangent { 0 } else { 1 });
    }
}

/// Which numbers of each key a pool has.
#[derive(Clone, Copy)]
enum KeyLayout {
    /// The value alone.
    Constant,
    /// The frame, the value, and one tangent for both sides.
    OneTangent,
    /// The frame, the value, the incoming tangent and the outgoing one.
    TwoTangents,
}

impl KeyLayout {
    fn new(key_count: usize, single_tangent: bool) -> Self {
        match key_count {
            1 => Self::Constant,
            _ if single_tangent => Self::OneTangent,
            _ => Self::TwoTangents,
        }
    }

    /// The part of [`Key::numbers`] that is stored.
    fn numbers(self) -> std::ops::Range<usize> {
        match self {
            Self::Constant => 1..2,
            Self::OneTangent => 0..3,
            Self::TwoTangents => 0..4,
        }
    }
}

/// Reads tracks from one pool of a block.
pub struct PoolReader<'a> {
    pub block: Block<'a>,
    pub offset: u32,
    pub encoding: Encoding,
}

impl PoolReader<'_> {
    /// Like the games, it does not hold a track to the pool's stated size.
    pub fn read(&self, descriptor: Descriptor) -> Result<Track> {
        let key_count = usize::from(descriptor.key_count);
        let layout = KeyLayout::new(key_count, descriptor.single_tangent);
        let value_bytes = self.encoding.value_bytes();
        let key_bytes = layout.numbers().len() * value_bytes;
        let start = (self.offset as usize).saturating_add(usize::from(descriptor.first_value) * value_bytes);
        let run = self.block.bytes(start, key_count * key_bytes)?;

        let keys: Vec<Key> = run.chunks_exact(key_bytes).map(|values| self.read_key(values, layout)).collect();
        if let Some(index) = keys.iter().position(|key| !key.is_finite()) {
            return Err(not_finite().at(format_args!("key {index}")));
        }
        Ok(Track { keys, single_tangent: descriptor.single_tangent })
    }

    fn read_key(&self, values: &[u8], layout: KeyLayout) -> Key {
        let number = |index| self.encoding.read_value(values, index);
        let stored = match layout {
            KeyLayout::Constant => Key::constant(number(0)),
            KeyLayout::OneTangent => Key::new(number(0), number(1), number(2)),
            KeyLayout::TwoTangents => {
                Key { frame: number(0), value: number(1), tangent_in: number(2), tangent_out: number(3) }
            }
        };
        self.encoding.decode(stored)
    }
}

/// The refusal of a file that holds such a number.
pub fn not_finite() -> Error {
    Error::broken("a number is NaN or infinite")
}

/// Gathers tracks into one pool.
pub struct PoolWriter {
    pool: Pool,
    encoding: Encoding,
}

impl PoolWriter {
    pub fn new(encoding: Encoding, sharing: Sharing) -> Self {
        Self { pool: Pool::new(sharing), encoding }
    }

    /// Adds a track whose numbers the encoding can hold, and returns its descriptor.
    pub fn add(&mut self, track: &Track) -> Result<Descriptor> {
        let keys: Vec<Key> = track.effective_keys().map(|key| self.encoding.encode(key)).collect();
        let single_tangent = track.single_tangent && keys.iter().all(|key| key.tangent_in == key.tangent_out);
        let stored_numbers = KeyLayout::new(keys.len(), single_tangent).numbers();
        let mut run = Vec::with_capacity(keys.len() * stored_numbers.len());
        for key in &keys {
            let numbers = key.numbers().map(|number| number as f32);
            run.extend_from_slice(&numbers[stored_numbers.clone()]);
        }

        let first_value = self.pool.insert(&run);
        if self.pool.values().len() > u16::MAX.into() {
            return Err(does_not_fit(
                "its keys bring the pool past 65,535 values; use fewer keys, or split the animations over several files",
            ));
        }
        Ok(Descriptor { key_count: keys.len() as u16, first_value: first_value as u16, single_tangent })
    }

    pub fn value_count(&self) -> u16 {
        self.pool.values().len() as u16
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let values = self.pool.values().iter();
        match self.encoding {
            Encoding::Float => values.flat_map(|value| value.to_be_bytes()).collect(),
            Encoding::Angle { .. } => values.flat_map(|&value| (value as i16).to_be_bytes()).collect(),
        }
    }
}
