//! Unpacks Yaz0 and Yay0.

use bytes::{Buf, Bytes};

use super::{Compression, DISTANCE_BITS, FIRST_FLAG, HEADER_BYTES, LONG_COPY_BIAS, SHORT_COPY_BIAS, Stream};
use crate::{Budget, Error, Result};

const MAGIC_BYTES: usize = 4;
const LONGEST_MAGIC_NUMBER: usize = 8;

/// Unpacks `file`, or returns it as it is if it is not compressed. The result counts against `budget` until it is
/// dropped.
pub fn unpack(file: &Bytes, budget: &Budget) -> Result<Bytes> {
    let Some(compression) = Compression::of(file) else { return Ok(file.clone()) };
    let data = format!("the {} data", compression.name());
    let cut_off = || Error::broken(format_args!("{data} is cut off"));
    let mut items = ItemReader::new(file, compression).ok_or_else(cut_off)?;
    let size = items.unpacked_size;
    let memory = budget.reserve(size, 1, &data)?;
    budget.spend(size as u64, &data, "use a smaller file")?;

    let mut unpacked = Vec::with_capacity(size);
    while unpacked.len() < size {
        match items.next().ok_or_else(cut_off)? {
            Item::Literal(byte) => unpacked.push(byte),
            Item::Copy { distance, length } => {
                let Some(start) = unpacked.len().checked_sub(distance) else {
                    return Err(Error::broken(format_args!("{data} refers to bytes before its start")));
                };
                let end = size.min(unpacked.len() + length);
                repeat(&mut unpacked, start, end);
            }
        }
    }
    Ok(memory.attach(unpacked))
}

/// Repeats the bytes from `start` on until there are `end`. A copy may run into its own output.
fn repeat(bytes: &mut Vec<u8>, start: usize, end: usize) {
    while bytes.len() < end {
        let count = (bytes.len() - start).min(end - bytes.len());
        bytes.extend_from_within(start..start + count);
    }
}

/// The first unpacked bytes: up to eight literals. `None` if `file` is not compressed, or ends before them.
///
/// They include any magic number, because a copy has at least three bytes and no magic number repeats three.
pub fn leading_literals(file: &[u8]) -> Option<Vec<u8>> {
    let mut items = ItemReader::new(file, Compression::of(file)?)?;
    let mut literals = Vec::new();
    while literals.len() < LONGEST_MAGIC_NUMBER.min(items.unpacked_size) {
        let Item::Literal(byte) = items.next()? else { break };
        literals.push(byte);
    }
    Some(literals)
}

enum Item {
    Literal(u8),
    /// `length` bytes, from `distance` before the end of the output.
    Copy {
        distance: usize,
        length: usize,
    },
}

/// Reads the literals and copies of a compressed file. Each method gives `None` at the end of the data.
struct ItemReader<'a> {
    compression: Compression,
    unpacked_size: usize,
    /// What is left of each [`Stream`].
    streams: [&'a [u8]; 3],
    flags: u8,
    /// The bit of `flags` that describes the next item, or 0 when they are used up.
    next_flag: u8,
}

impl<'a> ItemReader<'a> {
    fn new(file: &'a [u8], compression: Compression) -> Option<Self> {
        let mut header = file.get(MAGIC_BYTES..HEADER_BYTES)?;
        let unpacked_size = header.get_u32() as usize;
        // Only Yay0 has these two offsets.
        let copies = file.get(header.get_u32() as usize..).unwrap_or_default();
        let literals = file.get(header.get_u32() as usize..).unwrap_or_default();
        let streams = [&file[HEADER_BYTES..], copies, literals];
        Some(Self { compression, unpacked_size, streams, flags: 0, next_flag: 0 })
    }

    fn byte(&mut self, stream: Stream) -> Option<u8> {
        self.streams[self.compression.index_of(stream)].split_off_first().copied()
    }

    #[inline]
    fn next(&mut self) -> Option<Item> {
        if self.next_flag == 0 {
            self.flags = self.byte(Stream::Flags)?;
            self.next_flag = FIRST_FLAG;
        }
        let is_literal = self.flags & self.next_flag != 0;
        self.next_flag >>= 1;
        if is_literal {
            return self.byte(Stream::Literals).map(Item::Literal);
        }

        let code = usize::from(u16::from_be_bytes([self.byte(Stream::Copies)?, self.byte(Stream::Copies)?]));
        let length = match code >> DISTANCE_BITS {
            0 => usize::from(self.byte(Stream::Literals)?) + LONG_COPY_BIAS,
            short => short + SHORT_COPY_BIAS,
        };
        let distance = code % (1 << DISTANCE_BITS) + 1;
        Some(Item::Copy { distance, length })
    }
}
