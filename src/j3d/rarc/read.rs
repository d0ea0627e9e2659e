//! Reads an archive's tables, and walks its tree.

use bytes::Bytes;

use super::tables::{Entry, Header, MAGIC, Node, OFFSET_BASE, string_at};
use super::{Folder, LONGEST_PATH, Member, Rarc};
use crate::budget::Reservation;
use crate::error::At;
use crate::j3d::names;
use crate::{Budget, Error, Kind, Result};

/// What a member or a folder costs in memory, here and in the jobs that list it, without its path.
const BYTES_PER_ENTRY: usize = 512;
/// How many copies of a member's path a job may hold.
const COPIES_OF_A_PATH: usize = 8;
const ROOT_NODE: usize = 0;

impl Rarc {
    pub fn read(file: &Bytes, budget: &Budget) -> Result<Self> {
        if !file.starts_with(MAGIC) {
            return Err(Kind::of(file).refuse("a RARC archive"));
        }
        let header = Header::read(file.first_chunk().ok_or_else(|| cut_off("its header"))?);
        let mut memory = budget.reservation();
        let nodes = read_nodes(file, &header, &mut memory)?;
        let strings = read_strings(file, &header, &nodes)?;
        memory.add(strings.len(), 1, "the archive's names")?;
        // Some archives lack their last padding, so the stated length of the data is not held against the file.
        let data = file.slice_ref(rest(file, header.data_offset).ok_or_else(|| cut_off("its data"))?);

        let mut tree = Tree::new(&nodes, strings, &data);
        tree.walk(&mut memory)?;
        let Tree { folders, members, .. } = tree;
        if nodes.iter().flat_map(|node| &node.entries).any(|entry| entry.is_file() && entry.range().end > data.len()) {
            return Err(cut_off("a member"));
        }
        Ok(Self { header, nodes, strings: strings.to_vec(), data, folders, members, _memory: memory })
    }
}

fn cut_off(what: &str) -> Error {
    Error::broken(format_args!("the archive is cut off or damaged: {what} lies past its end"))
}

/// The file from one of the header's offsets.
fn rest(file: &[u8], offset: u32) -> Option<&[u8]> {
    file.get(OFFSET_BASE..)?.get(offset as usize..)
}

fn table<const N: usize>(file: &[u8], offset: u32, count: u32) -> Option<&[[u8; N]]> {
    let (records, _) = rest(file, offset)?.as_chunks();
    records.get(..count as usize)
}

/// Reads the nodes with their entries, and refuses an archive that has none.
fn read_nodes(file: &[u8], header: &Header, memory: &mut Reservation) -> Result<Vec<Node>> {
    let records = table(file, header.nodes_offset, header.node_count).ok_or_else(|| cut_off("its folder table"))?;
    let entries = table(file, header.entries_offset, header.entry_count).ok_or_else(|| cut_off("its file table"))?;
    memory.add(records.len() + entries.len(), BYTES_PER_ENTRY, "the archive's tables")?;

    let mut nodes = Vec::with_capacity(records.len());
    let mut entries_used = 0;
    for record in records {
        let node = Node::read(record, entries).ok_or_else(|| cut_off("a folder"))?;
        entries_used += node.entries.len();
        if entries_used > entries.len() {
            return Err(Error::broken("the archive is damaged: its folders share their entries"));
        }
        nodes.push(node);
    }
    if nodes.is_empty() { Err(Error::broken("the archive is damaged: it has no root folder")) } else { Ok(nodes) }
}

/// Reads the table of names, as far as its stated length or the last name goes, whichever is further.
fn read_strings<'a>(file: &'a [u8], header: &Header, nodes: &[Node]) -> Result<&'a [u8]> {
    let strings = rest(file, header.strings_offset).ok_or_else(|| cut_off("its name table"))?;
    let entry_names = nodes.iter().flat_map(|node| &node.entries).map(|entry| entry.name.offset);
    let last_offset = entry_names.chain(nodes.iter().map(|node| node.name.offset)).max().unwrap_or(0);
    let last_name = string_at(strings, last_offset, usize::MAX).ok_or_else(|| cut_off("a name"))?;
    let end_of_names = last_offset as usize + last_name.len() + 1;
    Ok(&strings[..(header.strings_length as usize).clamp(end_of_names, strings.len())])
}

/// The folders and members that can be reached from the root.
struct Tree<'a> {
    nodes: &'a [Node],
    strings: &'a [u8],
    data: &'a Bytes,
    is_reached: Vec<bool>,
    folders: Vec<Folder>,
    members: Vec<Member>,
}

impl<'a> Tree<'a> {
    fn new(nodes: &'a [Node], strings: &'a [u8], data: &'a Bytes) -> Self {
        let root = Folder { parent: None, name: String::new(), path: String::new(), node: ROOT_NODE };
        let is_reached = (0..nodes.len()).map(|node| node == ROOT_NODE).collect();
        Self { nodes, strings, data, is_reached, folders: vec![root], members: Vec::new() }
    }

    fn walk(&mut self, memory: &mut Reservation) -> Result<()> {
        let mut folder = 0;
        while folder < self.folders.len() {
            for (position, entry) in self.nodes[self.folders[folder].node].entries.iter().enumerate() {
                let (name, path) = self.name_and_path(folder, entry)?;
                memory.add(path.len(), COPIES_OF_A_PATH, "the members' paths")?;
                if entry.is_file() {
                    let bytes = self.data.get(entry.range()).ok_or_else(|| cut_off("this member")).at(&path)?;
                    let bytes = self.data.slice_ref(bytes);
                    self.members.push(Member { folder, name, path, bytes, entry: position });
                } else if name != "." && name != ".." {
                    let node = self.reach(entry.target as usize).at(&path)?;
                    self.folders.push(Folder { parent: Some(folder), name, path: path + "/", node });
                }
            }
            folder += 1;
        }
        Ok(())
    }

    fn name_and_path(&self, folder: usize, entry: &Entry) -> Result<(String, String)> {
        let folder_path = &self.folders[folder].path;
        let most_bytes = LONGEST_PATH.saturating_sub(folder_path.len());
        let Some(name) = string_at(self.strings, entry.name.offset, most_bytes) else {
            return Err(Error::broken(format_args!("a path in the archive is longer than {LONGEST_PATH} bytes")));
        };
        let name = names::decode(name).into_owned();
        let path = format!("{folder_path}{name}");
        Ok((name, path))
    }

    fn reach(&mut self, node: usize) -> Result<usize> {
        match self.is_reached.get_mut(node) {
            None => Err(cut_off("this folder")),
            Some(true) => Err(Error::broken("the archive is damaged: this folder is inside itself, or in two places")),
            Some(is_reached) => {
                *is_reached = true;
                Ok(node)
            }
        }
    }
}
