//! The binary form: a J3D file with one TTK1 block.

mod header;
mod read;
mod write;

pub use read::read;
pub use write::write;

use crate::j3d::container::{FileType, SVR1_FILLER};

const FILE_TYPE: FileType =
    FileType { magic: b"J3D1btk1", header_filler: SVR1_FILLER, block_tag: "TTK1", block_header_bytes: 0x60 };

/// What Nintendo's exporter puts after the last pool.
const END_MARKER: [u8; 4] = [0, 0, 0xFF, 0xFF];
