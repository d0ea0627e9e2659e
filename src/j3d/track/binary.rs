//! A track in a file: a descriptor, which points at a run of values in a pool.

use std::ops::Range;

use bytes::Buf;

use super::{Encoding, Key, Track};
use crate::j3d::container::Block;
use crate::{Error, Result};

// The parts of `Key::numbers` that a pool may store.
const VALUE_ONLY: Range<usize> = 1..2;
const ONE_TANGENT: Range<usize> = 0..3;
const TWO_TANGENTS: Range<usize> = 0..4;

/// A track's entry in a table.
#[derive(Clone, Copy, Default)]
pub struct Descriptor {
    /// The number of keys, or in a stepped track the number of frames.
    pub key_count: u16,
    /// The index in the pool of the track's first value.
    pub first_value: u16,
    /// Whether a key has one tangent, which is stored as a tangent type of 0. Any other type means two.
    pub single_tangent: bool,
}

impl Descriptor {
    pub const BYTES: usize = 6;
    /// The descriptor of a stepped track ends before the tangent type.
    pub const STEPPED_BYTES: usize = 4;

    /// Reads a descriptor of [`Self::BYTES`] or [`Self::STEPPED_BYTES`].
    pub fn from_bytes(mut fields: &[u8]) -> Self {
        Self {
            key_count: fields.get_u16(),
            first_value: fields.get_u16(),
            single_tangent: fields.try_get_u16() == Ok(0),
        }
    }

    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        let tangent_type: u16 = if self.single_tangent { 0 } else { 1 };
        bytemuck::cast([self.key_count, self.first_value, tangent_type].map(u16::to_be_bytes))
    }
}

/// The part of [`Key::numbers`] that a pool stores of each key of a track.
fn stored_numbers(key_count: usize, single_tangent: bool, encoding: Encoding) -> Range<usize> {
    match key_count {
        _ if matches!(encoding, Encoding::Steps { .. }) => VALUE_ONLY,
        1 => VALUE_ONLY,
        _ if single_tangent => ONE_TANGENT,
        _ => TWO_TANGENTS,
    }
}

/// Reads a track from the pool at `pool_offset`. As in the games, the track may reach past the pool's stated size.
pub fn read_track(block: Block, pool_offset: u32, encoding: Encoding, descriptor: Descriptor) -> Result<Track> {
    let key_count = usize::from(descriptor.key_count);
    let stored = stored_numbers(key_count, descriptor.single_tangent, encoding);
    let value_bytes = encoding.value_bytes();
    let key_bytes = stored.len() * value_bytes;
    let start = (pool_offset as usize).saturating_add(usize::from(descriptor.first_value) * value_bytes);
    let run = block.bytes(start, key_count * key_bytes)?;

    let keys: Vec<Key> = run.chunks_exact(key_bytes).map(|values| read_key(values, &stored, encoding)).collect();
    if let Encoding::Steps { .. } = encoding {
        return Ok(Track::new(changes(&keys)));
    }
    if let Some(index) = keys.iter().position(|key| !key.is_finite()) {
        return Err(not_finite().at(format_args!("key {index}")));
    }
    Ok(Track { keys, single_tangent: descriptor.single_tangent })
}

fn read_key(values: &[u8], stored: &Range<usize>, encoding: Encoding) -> Key {
    let number = |index| encoding.read_value(values, index);
    encoding.decode(match *stored {
        VALUE_ONLY => Key::constant(number(0)),
        ONE_TANGENT => Key::new(number(0), number(1), number(2)),
        _ => Key { frame: number(0), value: number(1), tangent_in: number(2), tangent_out: number(3) },
    })
}

/// Thins a key for every frame to the keys where the value changes, and the last, which keeps the track's length.
fn changes(frames: &[Key]) -> Vec<Key> {
    let is_kept =
        |&frame: &usize| frame == 0 || frame == frames.len() - 1 || frames[frame].value != frames[frame - 1].value;
    (0..frames.len()).filter(is_kept).map(|frame| Key::new(frame as f64, frames[frame].value, 0.0)).collect()
}

/// The refusal of a file that holds a NaN or an infinity.
pub fn not_finite() -> Error {
    Error::broken("a number is NaN or infinite")
}

/// A track as the values that a pool holds.
pub struct Run {
    pub values: Vec<f32>,
    pub key_count: usize,
    pub single_tangent: bool,
    /// The part of each key's numbers that `values` has.
    stored: Range<usize>,
}

impl Run {
    /// Encodes a track. The encoding must be able to hold the track's numbers.
    pub fn new(track: &Track, encoding: Encoding) -> Self {
        let keys: Vec<Key> = match encoding {
            Encoding::Steps { .. } => track.held_values().map(Key::constant).collect(),
            _ => track.effective_keys().map(|key| encoding.encode(key)).collect(),
        };
        let single_tangent = track.single_tangent && keys.iter().all(|key| key.tangent_in == key.tangent_out);
        let stored = stored_numbers(keys.len(), single_tangent, encoding);
        let mut values = Vec::with_capacity(keys.len() * stored.len());
        for key in &keys {
            let numbers = key.numbers().map(|number| number as f32);
            values.extend_from_slice(&numbers[stored.clone()]);
        }
        Self { values, key_count: keys.len(), single_tangent, stored }
    }

    /// The position of each key's value.
    pub fn key_values(&self) -> impl Iterator<Item = usize> {
        (VALUE_ONLY.start - self.stored.start..self.values.len()).step_by(self.stored.len())
    }
}
