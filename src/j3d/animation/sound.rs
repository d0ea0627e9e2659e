//! The sounds that may follow a BCK's block. They are kept as bytes.

use byteorder::{BigEndian, ByteOrder};

use crate::j3d::speed::Retiming;
use crate::{Error, Result};

/// The header starts with the number of sounds, as a u16.
const HEADER_BYTES: usize = 8;
const RECORD_BYTES: usize = 32;
/// Where a record has its start and its end, each a frame as an f32.
const FRAME_OFFSETS: [usize; 2] = [4, 8];

/// A BCK's sounds. The bytes hold all the records that their header counts.
pub struct Sound {
    bytes: Vec<u8>,
    count: usize,
}

impl Sound {
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        let count = bytes.first_chunk().map_or(0, |&field| usize::from(u16::from_be_bytes(field)));
        let needed = HEADER_BYTES + count * RECORD_BYTES;
        if bytes.len() < needed {
            return Err(Error::broken(format_args!("it is cut off: it has {} bytes of {needed}", bytes.len())));
        }
        Ok(Self { bytes, count })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn retime(&mut self, retiming: &Retiming) {
        for record in self.bytes[HEADER_BYTES..].chunks_exact_mut(RECORD_BYTES).take(self.count) {
            for offset in FRAME_OFFSETS {
                let frame = BigEndian::read_f32(&record[offset..]);
                // A negative frame is a mark, and no time.
                if frame > 0.0 {
                    BigEndian::write_f32(&mut record[offset..], retiming.new_frame(frame.into()) as f32);
                }
            }
        }
    }
}
