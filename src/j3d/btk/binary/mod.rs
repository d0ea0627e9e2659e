//! The binary form: a J3D1 file with a TTK1 block, all big-endian.

mod names;
mod pool;
mod read;
mod write;

use names::decode_name;
pub use names::encode_name;
pub use read::read;
pub use write::write;

const FILE_HEADER: usize = 0x20;
const BLOCK_HEADER: usize = 0x60;
/// Where, in the block, the headers of the main set and the post-matrix set are, and the matrix mode.
const SET_HEADERS: [usize; 2] = [0x0C, 0x34];
const MATRIX_MODE: usize = 0x5C;
/// What Nintendo's exporter puts after the last pool.
const END_MARKER: [u8; 4] = [0, 0, 0xFF, 0xFF];
const FILE_ALIGNMENT: usize = 32;

/// Where a set of animations lies. Offsets count from the block's start.
struct SetHeader {
    /// Three for each animation.
    axis_records: u16,
    /// The number of values in the scale, rotation and translation pools.
    pool_sizes: [u16; 3],
    tracks: u32,
    material_ids: u32,
    names: u32,
    slots: u32,
    centers: u32,
    pools: [u32; 3],
}

/// A track's entry in the track table.
struct Descriptor {
    key_count: u16,
    /// Counted in pool values.
    first_value: u16,
    /// 0 for one tangent a key; anything else for two.
    tangent_type: u16,
}
