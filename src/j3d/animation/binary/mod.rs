//! The binary form: a J3D file with one block.

mod header;
mod infer;
mod pools;
mod read;
mod write;

pub use read::read;

use super::table::{List, Target};
use crate::j3d::track::Descriptor;

/// The size of a selector in a record: its byte, and three bytes of filler.
const SELECTOR_BYTES: usize = 4;
const FILLER: u8 = 0xFF;
/// What Nintendo's exporter puts after the last pool of a BTK.
const END_MARKER: [u8; 4] = [0, 0, 0xFF, 0xFF];
/// Where the file's header has the position of the sounds.
const SOUND_POSITION_OFFSET: usize = 0x1C;

/// The size of each of a record's descriptors. A stepped track has no tangent type.
fn descriptor_bytes(list: &List) -> usize {
    if list.channels[0].quantity.is_stepped() { Descriptor::STEPPED_BYTES } else { Descriptor::BYTES }
}

fn has_selector_in_record(list: &List) -> bool {
    matches!(list.target, Target::Material(Some(_)))
}

fn record_bytes(list: &List) -> usize {
    let selector_bytes = if has_selector_in_record(list) { SELECTOR_BYTES } else { 0 };
    list.channels.len() * descriptor_bytes(list) + selector_bytes
}
