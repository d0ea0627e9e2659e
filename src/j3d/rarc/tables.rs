//! The header, nodes and entries of an archive. Fields are declared, read and written in the file's order.

use std::ops::Range;

use bytes::{Buf, BufMut};

pub const MAGIC: &[u8; 4] = b"RARC";
/// The header's offsets count from here.
pub const OFFSET_BASE: usize = 0x20;

#[derive(Clone, Copy)]
pub struct Header {
    pub file_length: u32,
    pub data_offset: u32,
    pub data_length: u32,
    /// The length of the data for main memory, which comes first.
    pub main_memory_length: u32,
    /// The length of the data for ARAM, which comes next. The rest stays on the disc.
    pub aram_length: u32,
    unused: u32,
    pub node_count: u32,
    pub nodes_offset: u32,
    pub entry_count: u32,
    pub entries_offset: u32,
    pub strings_length: u32,
    pub strings_offset: u32,
    pub next_free_id: u16,
    /// 1 if each file's id is the index of its entry.
    pub ids_are_indices: u8,
}

impl Header {
    pub const BYTES: usize = 0x40;

    pub fn read(bytes: &[u8; Self::BYTES]) -> Self {
        let mut fields = &bytes[MAGIC.len()..];
        let file_length = fields.get_u32();
        let _offset_base = fields.get_u32();
        Self {
            file_length,
            data_offset: fields.get_u32(),
            data_length: fields.get_u32(),
            main_memory_length: fields.get_u32(),
            aram_length: fields.get_u32(),
            unused: fields.get_u32(),
            node_count: fields.get_u32(),
            nodes_offset: fields.get_u32(),
            entry_count: fields.get_u32(),
            entries_offset: fields.get_u32(),
            strings_length: fields.get_u32(),
            strings_offset: fields.get_u32(),
            next_free_id: fields.get_u16(),
            ids_are_indices: fields.get_u8(),
        }
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.put_u32(self.file_length);
        bytes.put_u32(OFFSET_BASE as u32);
        bytes.put_u32(self.data_offset);
        bytes.put_u32(self.data_length);
        bytes.put_u32(self.main_memory_length);
        bytes.put_u32(self.aram_length);
        bytes.put_u32(self.unused);
        bytes.put_u32(self.node_count);
        bytes.put_u32(self.nodes_offset);
        bytes.put_u32(self.entry_count);
        bytes.put_u32(self.entries_offset);
        bytes.put_u32(self.strings_length);
        bytes.put_u32(self.strings_offset);
        bytes.put_u16(self.next_free_id);
        bytes.put_u8(self.ids_are_indices);
        bytes.resize(Self::BYTES, 0);
        bytes
    }
}

/// A name's place in the strings, and its hash.
#[derive(Clone, Copy)]
pub struct Name {
    pub offset: u32,
    pub hash: u16,
}

/// A folder.
#[derive(Clone)]
pub struct Node {
    /// Four letters, by which games can search.
    pub tag: [u8; 4],
    pub name: Name,
    /// The index of the node's first entry in the table of all entries.
    pub first_entry: u32,
    pub entries: Vec<Entry>,
}

impl Node {
    pub const BYTES: usize = 16;

    /// Reads a node. `None` if its entries are not all among `all_entries`.
    pub fn read(bytes: &[u8; Self::BYTES], all_entries: &[[u8; Entry::BYTES]]) -> Option<Self> {
        let mut fields = bytes.as_slice();
        let tag = fields.get_u32().to_be_bytes();
        let name = Name { offset: fields.get_u32(), hash: fields.get_u16() };
        let entry_count = usize::from(fields.get_u16());
        let first_entry = fields.get_u32();
        let entries = all_entries.get(first_entry as usize..)?.get(..entry_count)?;
        Some(Self { tag, name, first_entry, entries: entries.iter().map(Entry::read).collect() })
    }

    /// The indices of the node's entries in the table of all entries.
    pub fn places(&self) -> Range<usize> {
        let start = self.first_entry as usize;
        start..start + self.entries.len()
    }

    pub fn write(&self, table: &mut Vec<u8>) {
        table.put_slice(&self.tag);
        table.put_u32(self.name.offset);
        table.put_u16(self.name.hash);
        table.put_u16(self.entries.len() as u16);
        table.put_u32(self.first_entry);
    }
}

/// A file, or a link to a node.
#[derive(Clone, Copy)]
pub struct Entry {
    pub id: u16,
    pub name: Name,
    pub flags: u8,
    /// A file's offset in the data, or a folder's node.
    pub target: u32,
    pub length: u32,
}

impl Entry {
    pub const BYTES: usize = 20;
    /// A name's offset has three bytes.
    pub const NAME_OFFSET_BYTES: usize = 3;

    pub const FILE: u8 = 0x01;
    pub const FOLDER: u8 = 0x02;
    pub const COMPRESSED: u8 = 0x04;
    pub const IN_MAIN_MEMORY: u8 = 0x10;
    /// With [`Entry::COMPRESSED`]: as Yaz0, and not as Yay0.
    pub const YAZ0: u8 = 0x80;

    fn read(bytes: &[u8; Self::BYTES]) -> Self {
        let mut fields = bytes.as_slice();
        let id = fields.get_u16();
        let hash = fields.get_u16();
        let flags = fields.get_u8();
        let offset = fields.get_uint(Self::NAME_OFFSET_BYTES) as u32;
        Self { id, name: Name { offset, hash }, flags, target: fields.get_u32(), length: fields.get_u32() }
    }

    pub fn write(&self, table: &mut Vec<u8>) {
        table.put_u16(self.id);
        table.put_u16(self.name.hash);
        table.put_u8(self.flags);
        table.put_uint(self.name.offset.into(), Self::NAME_OFFSET_BYTES);
        table.put_u32(self.target);
        table.put_u32(self.length);
        // The game keeps a pointer here.
        table.put_u32(0);
    }

    pub fn is_file(&self) -> bool {
        self.flags & Self::FOLDER == 0
    }

    /// Where a file is in the data.
    pub fn range(&self) -> Range<usize> {
        let start = self.target as usize;
        start..start.saturating_add(self.length as usize)
    }
}

/// The name at `offset` of the strings, without its NUL. It is searched for in at most `most_bytes`.
pub fn string_at(strings: &[u8], offset: u32, most_bytes: usize) -> Option<&[u8]> {
    let rest = strings.get(offset as usize..)?;
    let length = memchr::memchr(0, &rest[..rest.len().min(most_bytes)])?;
    Some(&rest[..length])
}
