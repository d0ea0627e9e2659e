//! A track in a file: a descriptor, which points at a run of values in a pool.

use bytes::Buf;

use super::{Encoding, Key, Track};
use crate::j3d::container::Block;
use crate::j3d::does_not_fit;
use crate::j3d::pool::{Pool, Sharing};
use crate::{Budget, Error, Result};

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
    fn new(key_count: usize, single_tangent: bool, encoding: Encoding) -> Self {
        match key_count {
            _ if matches!(encoding, Encoding::Steps { .. }) => Self::Constant,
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
    /// Reads one track. As in the games, the track may reach past the pool's stated size.
    pub fn read(&self, descriptor: Descriptor) -> Result<Track> {
        let key_count = usize::from(descriptor.key_count);
        let layout = KeyLayout::new(key_count, descriptor.single_tangent, self.encoding);
        let value_bytes = self.encoding.value_bytes();
        let key_bytes = layout.numbers().len() * value_bytes;
        let start = (self.offset as usize).saturating_add(usize::from(descriptor.first_value) * value_bytes);
        let run = self.block.bytes(start, key_count * key_bytes)?;

        let keys: Vec<Key> = run.chunks_exact(key_bytes).map(|values| self.read_key(values, layout)).collect();
        if let Encoding::Steps { .. } = self.encoding {
            return Ok(Track::new(changes(&keys)));
        }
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
    values: Vec<f32>,
    key_count: usize,
    single_tangent: bool,
    layout: KeyLayout,
}

impl Run {
    /// Encodes a track. The encoding must be able to hold the track's numbers.
    pub fn new(track: &Track, encoding: Encoding) -> Self {
        let keys: Vec<Key> = match encoding {
            Encoding::Steps { .. } => track.held_values().map(Key::constant).collect(),
            _ => track.effective_keys().map(|key| encoding.encode(key)).collect(),
        };
        let single_tangent = track.single_tangent && keys.iter().all(|key| key.tangent_in == key.tangent_out);
        let layout = KeyLayout::new(keys.len(), single_tangent, encoding);
        let mut values = Vec::with_capacity(keys.len() * layout.numbers().len());
        for key in &keys {
            let numbers = key.numbers().map(|number| number as f32);
            values.extend_from_slice(&numbers[layout.numbers()]);
        }
        Self { values, key_count: keys.len(), single_tangent, layout }
    }

    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// The position of each key's value.
    fn key_values(&self) -> impl Iterator<Item = usize> {
        let stored = self.layout.numbers();
        (KeyLayout::Constant.numbers().start - stored.start..self.values.len()).step_by(stored.len())
    }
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

    /// Where the pool's way of sharing puts `run`.
    pub fn start_by_rule(&mut self, run: &Run, budget: &Budget) -> Result<usize> {
        let start = self.pool.start_for(&run.values);
        budget.spend(self.pool.take_work(), "searching for equal tracks", "use fewer or shorter tracks")?;
        Ok(start)
    }

    pub fn can_start_at(&self, run: &Run, start: usize) -> bool {
        self.pool.can_start_at(&run.values, start)
    }

    /// Adds `run` where it [can start](PoolWriter::can_start_at).
    pub fn add_at(&mut self, run: &Run, start: usize) -> Result<Descriptor> {
        self.pool.insert_at(&run.values, start, run.key_values());
        if self.pool.values().len() > u16::MAX.into() {
            return Err(does_not_fit(
                "its keys bring the pool past 65,535 values; use fewer keys, or split the animations over several files",
            ));
        }
        Ok(Descriptor {
            key_count: run.key_count as u16,
            first_value: start as u16,
            single_tangent: run.single_tangent,
        })
    }

    pub fn value_count(&self) -> u16 {
        self.pool.values().len() as u16
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.pool.values().len() * self.encoding.value_bytes());
        for &value in self.pool.values() {
            self.encoding.write_value(value, &mut bytes);
        }
        bytes
    }
}
