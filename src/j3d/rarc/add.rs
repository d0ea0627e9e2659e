//! Adds entries for new files, and nodes for their folders. No existing id changes.

use foldhash::{HashMap, HashSet};

use super::tables::{Entry, Name, Node, string_at};
use super::{LONGEST_PATH, Rarc};
use crate::Result;
use crate::compression::Compression;
use crate::input::folded;
use crate::j3d::{does_not_fit, names};
use crate::names::split_name;

const FOLDER_ID: u16 = 0xFFFF;
/// What a folder's entry has in place of a length.
const FOLDER_LENGTH: u32 = Node::BYTES as u32;
/// The node that the root's `..` leads to.
const NO_NODE: usize = u32::MAX as usize;

/// An entry's node, and its position among that node's entries.
#[derive(Clone, Copy)]
pub struct EntryIndex {
    pub node: usize,
    pub position: usize,
}

/// An archive's tables while they are edited.
pub struct Directory {
    pub nodes: Vec<Node>,
    pub strings: Vec<u8>,
    pub next_free_id: u16,
    /// Each folder's node, by its [`folded`] path, since games find names in any letter case.
    nodes_by_path: HashMap<String, usize>,
    /// The [`folded`] path of each file.
    file_paths: HashSet<String>,
}

impl Directory {
    pub fn of(archive: &Rarc) -> Self {
        Self {
            nodes: archive.nodes.clone(),
            strings: archive.strings.clone(),
            next_free_id: archive.header.next_free_id,
            nodes_by_path: archive.folders.iter().rev().map(|folder| (folded(&folder.path), folder.node)).collect(),
            file_paths: archive.members.iter().map(|member| folded(&member.path)).collect(),
        }
    }

    /// Moves the next free id past every id in use. Not every packer keeps it true.
    pub fn skip_used_ids(&mut self) {
        let files = self.nodes.iter().flat_map(|node| &node.entries).filter(|entry| entry.is_file());
        let used_ids = files.map(|entry| entry.id).filter(|&id| id != FOLDER_ID);
        self.next_free_id = used_ids.map(|id| id + 1).fold(self.next_free_id, u16::max);
    }

    /// Adds an entry that has no data yet. `content` decides its flags.
    pub fn add_file(&mut self, path: &str, content: &[u8]) -> Result<EntryIndex> {
        if path.len() >= LONGEST_PATH {
            return Err(does_not_fit(format_args!("its path is longer than {LONGEST_PATH} bytes")));
        }
        if self.nodes_by_path.contains_key(&folded(&format!("{path}/"))) || !self.file_paths.insert(folded(path)) {
            return Err(does_not_fit("the archive has a folder or a file of this name already"));
        }
        if self.next_free_id == FOLDER_ID {
            return Err(does_not_fit("the archive has no free file id"));
        }
        let (folder, name) = split_name(path);
        let node = self.node_for(folder)?;
        let name = self.add_name(name)?;
        let compression_flags = match Compression::of(content) {
            None => 0,
            Some(Compression::Yay0) => Entry::COMPRESSED,
            Some(Compression::Yaz0) => Entry::COMPRESSED | Entry::YAZ0,
        };
        let flags = Entry::FILE | Entry::IN_MAIN_MEMORY | compression_flags;
        let entry = Entry { id: self.next_free_id, name, flags, target: 0, length: 0 };
        self.next_free_id += 1;
        self.insert(node, entry)
    }

    /// The node of the folder at `path`, which is empty or ends in a slash. What is missing is made.
    fn node_for(&mut self, path: &str) -> Result<usize> {
        if let Some(&node) = self.nodes_by_path.get(&folded(path)) {
            return Ok(node);
        }
        let path = path.trim_end_matches('/');
        if self.file_paths.contains(&folded(path)) {
            return Err(does_not_fit(format_args!("{path:?} is a file in the archive, and cannot be a folder too")));
        }
        let (parent_path, name) = split_name(path);
        let parent = self.node_for(parent_path)?;
        let node = self.add_folder(parent, name)?;
        self.nodes_by_path.insert(folded(&format!("{path}/")), node);
        Ok(node)
    }

    fn add_folder(&mut self, parent: usize, text: &str) -> Result<usize> {
        let node = self.nodes.len();
        let name = self.add_name(text)?;
        let entries = vec![folder_entry(self.add_name(".")?, node), folder_entry(self.add_name("..")?, parent)];
        let mut tag = *b"    ";
        for (letter, byte) in tag.iter_mut().zip(self.text_of(name)) {
            *letter = byte.to_ascii_uppercase();
        }
        self.nodes.push(Node { tag, name, first_entry: 0, entries });
        self.insert(parent, folder_entry(name, node))?;
        Ok(node)
    }

    fn add_name(&mut self, text: &str) -> Result<Name> {
        let bytes = names::encode(text, None)?;
        let offset = self.strings.len();
        if offset >= 1 << (8 * Entry::NAME_OFFSET_BYTES) {
            return Err(does_not_fit("the archive's table of names is full"));
        }
        self.strings.extend_from_slice(&bytes);
        self.strings.push(0);
        Ok(Name { offset: offset as u32, hash: names::hash(&bytes) })
    }

    fn text_of(&self, name: Name) -> &[u8] {
        string_at(&self.strings, name.offset, LONGEST_PATH).unwrap_or_default()
    }

    /// An entry for a place in the table that no folder has. It is like the root's `..`, which every reader passes over.
    pub fn filler(&self) -> Entry {
        let offset = memchr::memmem::find(&self.strings, b"..\0").unwrap_or(0);
        folder_entry(Name { offset: offset as u32, hash: names::hash(b"..") }, NO_NODE)
    }

    /// Puts a file after the last file of its node, and a folder last but for `.` and `..`. No file's position changes.
    fn insert(&mut self, node: usize, entry: Entry) -> Result<EntryIndex> {
        let entries = &self.nodes[node].entries;
        if entries.len() == usize::from(u16::MAX) {
            return Err(does_not_fit("its folder in the archive has 65,535 entries already"));
        }
        let is_dots = |other: &Entry| !other.is_file() && matches!(self.text_of(other.name), b"." | b"..");
        let goes_behind = |other: &&Entry| if entry.is_file() { !other.is_file() } else { is_dots(other) };
        let position = entries.len() - entries.iter().rev().take_while(goes_behind).count();
        self.nodes[node].entries.insert(position, entry);
        Ok(EntryIndex { node, position })
    }
}

fn folder_entry(name: Name, node: usize) -> Entry {
    Entry { id: FOLDER_ID, name, flags: Entry::FOLDER, target: node as u32, length: FOLDER_LENGTH }
}
