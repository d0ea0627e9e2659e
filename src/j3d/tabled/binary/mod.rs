//! The binary form: a J3D file with one block.

mod header;
mod infer;
mod pools;
mod read;
mod write;

pub use read::read;
pub use write::write;

use super::table::List;
use crate::j3d::track::Descriptor;

/// A selector, and three bytes of filler.
const SELECTOR_BYTES: usize = 4;
const FILLER: u8 = 0xFF;
/// Where the file's header has the position of the sounds.
const SOUND_POSITION_OFFSET: usize = 0x1C;

/// The size of each of a record's descriptors. A stepped track has no tangent type.
fn descriptor_bytes(list: &List) -> usize {
    if list.channels[0].quantity.is_stepped() { Descriptor::STEPPED_BYTES } else { Descriptor::BYTES }
}

fn record_bytes(list: &List) -> usize {
    list.channels.len() * descriptor_bytes(list) + list.selector().map_or(0, |_| SELECTOR_BYTES)
}
