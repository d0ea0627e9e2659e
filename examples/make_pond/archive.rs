//! Builds a RARC archive from nothing. The tests use it too, so it shares no code with the library.

use bytes::BufMut;

const ALIGNMENT: usize = 32;
const FOLDER_ID: u16 = 0xFFFF;
const FILE_FLAGS: u8 = 0x11;
const FOLDER_FLAGS: u8 = 0x02;
const NO_NODE: u32 = u32::MAX;

/// `content` as a Yaz0 file of literal bytes only.
pub fn yaz0(content: &[u8]) -> Vec<u8> {
    const EIGHT_LITERALS: u8 = 0xFF;
    let mut file = b"Yaz0".to_vec();
    file.put_u32(content.len() as u32);
    file.put_bytes(0, 8);
    for group in content.chunks(8) {
        file.push(EIGHT_LITERALS);
        file.extend(group);
    }
    file
}

/// A path has at most one folder. Members with equal bytes share them, as in many real archives.
pub fn rarc(members: &[(&str, &[u8])]) -> Vec<u8> {
    let split = |path| str::split_once(path, '/').unwrap_or(("", path));
    let mut folders = vec![""];
    for (folder, _) in members.iter().map(|&(path, _)| split(path)) {
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }

    let mut tables = Tables::default();
    for (node, &folder) in folders.iter().enumerate() {
        let first_entry = tables.entry_count;
        for &(path, bytes) in members.iter().filter(|(path, _)| split(path).0 == folder) {
            tables.add_file(split(path).1, bytes);
        }
        if node == 0 {
            (1..).zip(&folders[1..]).for_each(|(child, name)| tables.add_link(name, child));
        }
        tables.add_link(".", node as u32);
        tables.add_link("..", if node == 0 { NO_NODE } else { 0 });
        tables.add_node(if node == 0 { "root" } else { folder }, first_entry);
    }
    tables.into_file(folders.len() as u32)
}

#[derive(Default)]
struct Tables<'a> {
    nodes: Vec<u8>,
    entries: Vec<u8>,
    entry_count: u16,
    strings: Vec<u8>,
    data: Vec<u8>,
    /// Each distinct content, with its offset in the data.
    stored: Vec<(&'a [u8], u32)>,
}

impl<'a> Tables<'a> {
    fn add_file(&mut self, name: &str, bytes: &'a [u8]) {
        let known = self.stored.iter().find(|(stored, _)| *stored == bytes).map(|&(_, offset)| offset);
        let offset = known.unwrap_or(self.data.len() as u32);
        if known.is_none() {
            self.stored.push((bytes, offset));
            self.data.extend(padded(bytes.to_vec()));
        }
        self.add_entry(self.entry_count, name, FILE_FLAGS, [offset, bytes.len() as u32]);
    }

    fn add_link(&mut self, name: &str, node: u32) {
        self.add_entry(FOLDER_ID, name, FOLDER_FLAGS, [node, 16]);
    }

    fn add_entry(&mut self, id: u16, name: &str, flags: u8, [target, length]: [u32; 2]) {
        let name_offset = self.add_string(name);
        self.entries.put_u16(id);
        self.entries.put_u16(hash(name));
        self.entries.put_u8(flags);
        self.entries.put_uint(name_offset.into(), 3);
        self.entries.put_u32(target);
        self.entries.put_u32(length);
        self.entries.put_u32(0);
        self.entry_count += 1;
    }

    fn add_node(&mut self, name: &str, first_entry: u16) {
        let name_offset = self.add_string(name);
        self.nodes.extend(name.to_uppercase().bytes().chain(*b"    ").take(4));
        self.nodes.put_u32(name_offset);
        self.nodes.put_u16(hash(name));
        self.nodes.put_u16(self.entry_count - first_entry);
        self.nodes.put_u32(first_entry.into());
    }

    fn add_string(&mut self, text: &str) -> u32 {
        let offset = self.strings.len() as u32;
        self.strings.extend(text.bytes().chain([0]));
        offset
    }

    fn into_file(self, node_count: u32) -> Vec<u8> {
        let sections = [self.nodes, self.entries, self.strings, self.data].map(padded);
        let [nodes_length, entries_length, strings_length, data_length] =
            sections.each_ref().map(|bytes| bytes.len() as u32);
        // Offsets count from the second half of the header.
        let nodes_offset = 0x20;
        let entries_offset = nodes_offset + nodes_length;
        let strings_offset = entries_offset + entries_length;
        let data_offset = strings_offset + strings_length;

        let first_half = [0x20 + data_offset + data_length, 0x20, data_offset, data_length, data_length, 0, 0];
        let second_half =
            [node_count, nodes_offset, self.entry_count.into(), entries_offset, strings_length, strings_offset];
        let mut header = b"RARC".to_vec();
        header.extend(first_half.into_iter().chain(second_half).flat_map(u32::to_be_bytes));
        header.put_u16(self.entry_count);
        let ids_are_indices = 1;
        header.put_u8(ids_are_indices);
        [padded(header), sections.concat()].concat()
    }
}

pub fn hash(name: &str) -> u16 {
    name.bytes().fold(0, |hash: u16, byte| hash.wrapping_mul(3).wrapping_add(byte.into()))
}

fn padded(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
    bytes
}
