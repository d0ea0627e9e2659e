//! Packs Yaz0 and Yay0.

use bytes::{BufMut, Bytes};

use super::matcher::{self, Match};
use super::{Compression, DISTANCE_BITS, FIRST_FLAG, HEADER_BYTES, LONG_COPY_BIAS, SHORT_COPY_BIAS, Stream};
use crate::{Budget, Result};

/// The matches, the streams and the file take at most this much for each byte that is packed.
const MEMORY_PER_BYTE: usize = 5;
/// Games read Yay0's flags as u32s.
const FLAG_WORD_BYTES: usize = 4;

/// Compresses `content`, whose length must fit a u32, in the way that `original` is compressed, if any.
///
/// The result counts against `budget` until it is dropped.
pub fn pack_like(original: &[u8], content: Bytes, budget: &Budget) -> Result<Bytes> {
    let Some(compression) = Compression::of(original) else { return Ok(content) };
    let _working_memory = budget.reserve(content.len(), MEMORY_PER_BYTE, "compressing")?;
    budget.spend(content.len() as u64, "compressing", "use a smaller file")?;

    let mut items = ItemWriter { compression, streams: Default::default(), flags_index: 0, next_flag: 0 };
    let mut position = 0;
    for found in matcher::find_matches(&content, budget)?.iter().flatten() {
        items.literals(&content[position..found.position as usize]);
        items.copy(found);
        position = found.end();
    }
    items.literals(&content[position..]);

    let file = items.into_file(content.len());
    Ok(budget.reserve(file.len(), 1, "compressing")?.attach(file))
}

struct ItemWriter {
    compression: Compression,
    streams: [Vec<u8>; 3],
    /// Where the byte with the current flags is, in its stream.
    flags_index: usize,
    /// The bit of the flag byte that describes the next item, or 0 when the byte is full.
    next_flag: u8,
}

impl ItemWriter {
    fn stream(&mut self, stream: Stream) -> &mut Vec<u8> {
        &mut self.streams[self.compression.index_of(stream)]
    }

    fn flag(&mut self, is_literal: bool) {
        let flags = &mut self.streams[Stream::Flags as usize];
        if self.next_flag == 0 {
            self.flags_index = flags.len();
            self.next_flag = FIRST_FLAG;
            flags.push(0);
        }
        if is_literal {
            flags[self.flags_index] |= self.next_flag;
        }
        self.next_flag >>= 1;
    }

    fn literals(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.flag(true);
            self.stream(Stream::Literals).push(byte);
        }
    }

    fn copy(&mut self, found: &Match) {
        self.flag(false);
        let length = usize::from(found.length);
        let stored_distance = found.distance - 1;
        if length < LONG_COPY_BIAS {
            let stored_length = (length - SHORT_COPY_BIAS) as u16;
            self.stream(Stream::Copies).put_u16(stored_length << DISTANCE_BITS | stored_distance);
        } else {
            self.stream(Stream::Copies).put_u16(stored_distance);
            self.stream(Stream::Literals).push((length - LONG_COPY_BIAS) as u8);
        }
    }

    fn into_file(self, unpacked_size: usize) -> Vec<u8> {
        let [mut flags, copies, literals] = self.streams;
        let mut header = self.compression.name().as_bytes().to_vec();
        header.put_u32(unpacked_size as u32);
        if self.compression == Compression::Yay0 {
            flags.resize(flags.len().next_multiple_of(FLAG_WORD_BYTES), 0);
            let copies_offset = HEADER_BYTES + flags.len();
            header.put_u32(copies_offset as u32);
            header.put_u32((copies_offset + copies.len()) as u32);
        }
        header.resize(HEADER_BYTES, 0);
        [header, flags, copies, literals].concat()
    }
}
