//! The outside of a J3D file: a header, then blocks that each start with a tag and a size. All is big-endian.
//!
//! A block has a header of its own, which gives the offsets of its tables. Offsets count from the block's start.

use std::ops::Range;

use byteorder::{BigEndian, ByteOrder};
use bytes::BufMut;

use crate::{Error, Result};

pub const FILE_HEADER_BYTES: usize = 0x20;
const FILE_LENGTH_OFFSET: usize = 0x08;
const BLOCK_COUNT_OFFSET: usize = 0x0C;
/// The second half of the file's header.
pub const HEADER_FILLER: Range<usize> = 0x10..FILE_HEADER_BYTES;
pub const SVR1_FILLER: &[u8; 16] = b"SVR1\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";

const BLOCK_SIZE_OFFSET: usize = 0x04;
/// Where the fields of a block's header start, after its tag and size.
const BLOCK_FIELDS_OFFSET: usize = 0x08;

/// A file's length is a multiple of this many bytes.
pub const FILE_ALIGNMENT: usize = 32;
/// Each run of padding is the start of one of these texts, repeated if need be.
pub const LONG_PADDING: &[u8] = b"This is padding data to alignment";
pub const SHORT_PADDING: &[u8] = b"This is padding data to align";
/// The bytes that show [`SHORT_PADDING`] starting again.
pub const PADDING_RESTART: &[u8] = b"data to alignT";

/// What sets one kind of animation file apart. Such a file has one block.
pub struct FileType {
    pub magic: &'static [u8; 8],
    /// The second half of the file's header, which games do not read.
    pub header_filler: &'static [u8; 16],
    /// The four letters that start the block.
    pub block_tag: &'static str,
    /// The size of the block's header, with its tag and size.
    pub block_header_bytes: usize,
}

/// A file from the start of one block. Like the games, it does not hold reads to the block's stated size.
#[derive(Clone, Copy)]
pub struct Block<'a>(&'a [u8]);

impl<'a> Block<'a> {
    /// The first block with this tag, in a file that must be as long as it says.
    pub fn find(file: &'a [u8], tag: &str) -> Result<Self> {
        let stated_length = size_at(file, FILE_LENGTH_OFFSET).unwrap_or(0).max(FILE_HEADER_BYTES);
        if file.len() < stated_length {
            let cause = format!("the file is cut off: it has {} bytes of {stated_length}", file.len());
            return Err(Error::broken(cause));
        }
        Self::first(file, tag).ok_or_else(|| Error::broken(format_args!("the file has no {tag} block")))
    }

    pub fn first(file: &'a [u8], tag: &str) -> Option<Self> {
        Self::all(file).find(|block| block.0.starts_with(tag.as_bytes()))
    }

    /// Refuses a file that falls short of both its stated length and its number of blocks.
    ///
    /// In some real models one of the two numbers is wrong.
    pub fn check_whole(file: &'a [u8]) -> Result<()> {
        let whole_blocks = Self::all(file).filter(|block| block.stated_size().is_some() && !block.overruns_file());
        let has_all_blocks = size_at(file, BLOCK_COUNT_OFFSET) == Some(whole_blocks.count());
        let has_full_length = size_at(file, FILE_LENGTH_OFFSET).is_some_and(|stated| stated <= file.len());
        if has_all_blocks || has_full_length { Ok(()) } else { Err(Error::broken("the file is cut off")) }
    }

    fn all(file: &'a [u8]) -> impl Iterator<Item = Self> {
        let block_count = size_at(file, BLOCK_COUNT_OFFSET).unwrap_or(0);
        let first = file.get(FILE_HEADER_BYTES..).map(Self);
        std::iter::successors(first, |block| block.next()).take(block_count)
    }

    fn next(self) -> Option<Self> {
        let size = self.stated_size().filter(|&size| size >= BLOCK_FIELDS_OFFSET)?;
        self.0.get(size..).map(Self)
    }

    fn stated_size(self) -> Option<usize> {
        size_at(self.0, BLOCK_SIZE_OFFSET)
    }

    /// The position at which the block says that it ends, in the `file` that it was found in.
    pub fn end_in(self, file: &[u8]) -> usize {
        let start = file.len() - self.0.len();
        start.saturating_add(self.stated_size().unwrap_or(0))
    }

    /// Whether the block's stated size reaches past the end of the file.
    pub fn overruns_file(self) -> bool {
        self.stated_size().is_some_and(|size| size > self.0.len())
    }

    /// The fields that follow the tag and the size, in a header of `header_bytes`.
    pub fn header_fields(self, header_bytes: usize) -> Result<&'a [u8]> {
        self.bytes(BLOCK_FIELDS_OFFSET, header_bytes - BLOCK_FIELDS_OFFSET)
    }

    /// The bytes from `offset` to the end of the file, which may be nothing.
    pub fn rest(self, offset: usize) -> &'a [u8] {
        self.0.get(offset..).unwrap_or_default()
    }

    pub fn bytes(self, offset: usize, length: usize) -> Result<&'a [u8]> {
        self.rest(offset).get(..length).ok_or_else(past_end)
    }

    pub fn u16(self, offset: usize) -> Result<u16> {
        self.bytes(offset, size_of::<u16>()).map(BigEndian::read_u16)
    }

    pub fn u32(self, offset: usize) -> Result<u32> {
        self.bytes(offset, size_of::<u32>()).map(BigEndian::read_u32)
    }

    /// Entry `index` of the table at offset `table`, whose entries have `N` bytes.
    pub fn entry<const N: usize>(self, table: u32, index: usize) -> Result<[u8; N]> {
        let offset = (table as usize).saturating_add(index * N);
        self.rest(offset).first_chunk().copied().ok_or_else(past_end)
    }

    /// The bytes from `offset` up to the next NUL.
    pub fn string(self, offset: usize) -> Result<&'a [u8]> {
        let rest = self.rest(offset);
        let length = memchr::memchr(0, rest).ok_or_else(past_end)?;
        Ok(&rest[..length])
    }
}

fn size_at(bytes: &[u8], offset: usize) -> Option<usize> {
    let field = bytes.get(offset..)?.first_chunk()?;
    Some(u32::from_be_bytes(*field) as usize)
}

fn past_end() -> Error {
    Error::broken("it lies past the end of the file, which is cut off or damaged")
}

/// Lays out a file of one block: first its tables, and last the headers, which need the tables' offsets.
pub struct BlockWriter {
    file_type: &'static FileType,
    padding: &'static [u8],
    /// What follows the block's header.
    body: Vec<u8>,
}

impl BlockWriter {
    pub fn new(file_type: &'static FileType, padding: &'static [u8]) -> Self {
        Self { file_type, padding, body: Vec::new() }
    }

    /// The block's size so far, with its header.
    pub fn size(&self) -> usize {
        self.file_type.block_header_bytes + self.body.len()
    }

    /// The bytes that the block lacks to end on a multiple of `alignment`.
    pub fn gap_to(&self, alignment: usize) -> usize {
        self.size().next_multiple_of(alignment) - self.size()
    }

    /// Appends bytes, with no padding.
    pub fn append(&mut self, bytes: impl IntoIterator<Item = u8>) {
        self.body.extend(bytes);
    }

    pub fn pad_to(&mut self, alignment: usize) {
        let padding = self.padding.iter().copied().cycle();
        self.append(padding.take(self.gap_to(alignment)));
    }

    /// The whole file. `header_fields` are the rest of the block's header, after its tag and `stated_size`.
    pub fn into_file(self, stated_size: usize, header_fields: &[u8]) -> Vec<u8> {
        debug_assert_eq!(BLOCK_FIELDS_OFFSET + header_fields.len(), self.file_type.block_header_bytes);
        let file_length = FILE_HEADER_BYTES + self.size();
        let block_count = 1;

        let mut file = Vec::with_capacity(file_length);
        file.put_slice(self.file_type.magic);
        file.put_u32(file_length as u32);
        file.put_u32(block_count);
        file.put_slice(self.file_type.header_filler);

        file.put_slice(self.file_type.block_tag.as_bytes());
        file.put_u32(stated_size as u32);
        file.put_slice(header_fields);
        file.put_slice(&self.body);
        file
    }
}
