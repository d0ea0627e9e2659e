//! Nintendo's Yaz0 compression.
//!
//! After the header come groups of a flag byte and eight items. Each flag, from the highest bit down, says whether its
//! item is a literal byte or a copy of earlier output.

use byteorder::{BigEndian, ByteOrder};
use bytes::Bytes;

use crate::{Budget, Error, Result};

const HEADER_BYTES: usize = 16;
/// Where the header has the unpacked size.
const SIZE_OFFSET: usize = 4;
const ITEMS_PER_GROUP: usize = 8;
const FIRST_FLAG: u8 = 0x80;
/// A copy is a u16: its length above these bits, and its distance in them.
const DISTANCE_BITS: u32 = 12;
const SHORT_COPY_BIAS: usize = 2;
/// A length of 0 stands for a long copy, whose length is this much more than the next byte.
const LONG_COPY_BIAS: usize = 18;

/// Unpacks `file`. The result counts against `budget` until it is dropped.
pub fn decompress(file: &[u8], budget: &Budget) -> Result<Bytes> {
    let mut stream = Stream::of(file).ok_or_else(cut_off)?;
    let size = BigEndian::read_u32(&file[SIZE_OFFSET..]) as usize;
    let memory = budget.reserve(size, 1, "the Yaz0 data")?;
    let mut unpacked = Vec::new();
    while unpacked.len() < size {
        if stream.next_is_literal().ok_or_else(cut_off)? {
            unpacked.push(stream.byte().ok_or_else(cut_off)?);
        } else {
            let copy = stream.back_reference().ok_or_else(cut_off)?;
            copy.append_to(&mut unpacked, size)?;
        }
    }
    Ok(memory.attach(unpacked))
}

/// The first unpacked bytes: the literals that open the first group. `None` if `file` ends before them.
///
/// They include any magic number, because a copy has at least three bytes and no magic number repeats three.
pub fn leading_literals(file: &[u8]) -> Option<Vec<u8>> {
    let mut stream = Stream::of(file)?;
    let mut literals = Vec::new();
    while literals.len() < ITEMS_PER_GROUP && stream.next_is_literal()? {
        literals.push(stream.byte()?);
    }
    Some(literals)
}

fn cut_off() -> Error {
    Error::broken("the Yaz0 data is cut off")
}

/// Reads flags and items. Each method gives `None` at the end of the data.
struct Stream<'a> {
    rest: &'a [u8],
    flags: u8,
    /// The bit of `flags` that describes the next item, or 0 between groups.
    next_flag: u8,
}

impl<'a> Stream<'a> {
    fn of(file: &'a [u8]) -> Option<Self> {
        Some(Self { rest: file.get(HEADER_BYTES..)?, flags: 0, next_flag: 0 })
    }

    fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    /// Takes the next item's flag.
    fn next_is_literal(&mut self) -> Option<bool> {
        if self.next_flag == 0 {
            self.flags = self.byte()?;
            self.next_flag = FIRST_FLAG;
        }
        let is_literal = self.flags & self.next_flag != 0;
        self.next_flag >>= 1;
        Some(is_literal)
    }

    fn back_reference(&mut self) -> Option<BackReference> {
        let code = usize::from(u16::from_be_bytes([self.byte()?, self.byte()?]));
        let length = match code >> DISTANCE_BITS {
            0 => usize::from(self.byte()?) + LONG_COPY_BIAS,
            short => short + SHORT_COPY_BIAS,
        };
        let distance = code % (1 << DISTANCE_BITS) + 1;
        Some(BackReference { distance, length })
    }
}

/// A copy of `length` bytes, from `distance` before the end of the output.
struct BackReference {
    distance: usize,
    length: usize,
}

impl BackReference {
    /// The copy stops once `unpacked` has `size` bytes.
    fn append_to(self, unpacked: &mut Vec<u8>, size: usize) -> Result<()> {
        let Some(start) = unpacked.len().checked_sub(self.distance) else {
            return Err(Error::broken("the Yaz0 data refers to bytes before its start"));
        };
        let length = self.length.min(size - unpacked.len());
        // Byte by byte, because a copy may run into its own output.
        for source in start..start + length {
            unpacked.push(unpacked[source]);
        }
        Ok(())
    }
}
