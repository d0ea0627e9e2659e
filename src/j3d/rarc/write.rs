//! Writes an archive with some members replaced or added.

use foldhash::HashSet;

use super::add::{Directory, EntryIndex};
use super::data::{NewData, OldData, Splice, append_padded};
use super::placement::{list_entries, place_nodes};
use super::tables::{Entry, Header, Node, OFFSET_BASE};
use super::{ALIGNMENT, Edit, Member, Rarc, Target, Written};
use crate::error::At;
use crate::j3d::does_not_fit;
use crate::{Budget, Result};

/// The part of the data that new members go into.
const MAIN_MEMORY: usize = 0;
/// The data is built, and then copied into the file.
const COPIES_OF_THE_DATA: usize = 2;

impl Rarc {
    /// Makes the file with `edits`, each of another target.
    pub fn write(&self, edits: &[Edit], budget: &Budget) -> Result<Written<'_>> {
        let new_bytes: usize = edits.iter().map(|edit| edit.bytes.len() + ALIGNMENT).sum();
        let _working_memory = budget.reserve(self.data.len() + new_bytes, COPIES_OF_THE_DATA, "the new archive")?;

        let adds_members = edits.iter().any(|edit| matches!(edit.target, Target::New(_)));
        let mut directory = Directory::of(self);
        if adds_members {
            directory.skip_used_ids();
        }
        let old = OldData::of(self);
        let mut edited_entries = Vec::new();
        let mut splices = Vec::new();
        for edit in edits {
            let (entry, splice) = place(edit, self, &old, &mut directory)?;
            edited_entries.push(entry);
            splices.push(splice);
        }
        let data = NewData::new(&self.data, &old, &splices);
        point_at(&data, &mut directory.nodes, &edited_entries, &splices);

        let moved_nodes = HashSet::from_iter(place_nodes(&mut directory.nodes, &self.nodes));
        let has_moved = |member: &&Member| moved_nodes.contains(&self.folders[member.folder].node);
        let file = assemble(self, &directory, &data, adds_members)?;
        let bytes = budget.reserve(file.len(), 1, "the new archive")?.attach(file);
        Ok(Written { bytes, moved: self.members.iter().filter(has_moved).collect() })
    }
}

/// Finds or adds the entry of an edit, and a place for its bytes.
fn place<'a>(
    edit: &'a Edit,
    archive: &Rarc,
    old: &OldData,
    directory: &mut Directory,
) -> Result<(EntryIndex, Splice<'a>)> {
    match &edit.target {
        Target::New(path) => {
            Ok((directory.add_file(path, &edit.bytes).at(path)?, old.append(MAIN_MEMORY, &edit.bytes)))
        }
        Target::Member(index) => {
            let member = &archive.members[*index];
            let node = archive.folders[member.folder].node;
            let range = archive.nodes[node].entries[member.entry].range();
            Ok((EntryIndex { node, position: member.entry }, old.replace(range, &edit.bytes)))
        }
    }
}

fn point_at(data: &NewData, nodes: &mut [Node], edited_entries: &[EntryIndex], splices: &[Splice]) {
    for entry in nodes.iter_mut().flat_map(|node| &mut node.entries).filter(|entry| entry.is_file()) {
        entry.target = data.moved(entry.target as usize) as u32;
    }
    for (index, edited) in edited_entries.iter().enumerate() {
        let entry = &mut nodes[edited.node].entries[edited.position];
        entry.target = data.starts[index] as u32;
        entry.length = splices[index].bytes.len() as u32;
    }
}

fn assemble(archive: &Rarc, directory: &Directory, data: &NewData, adds_members: bool) -> Result<Vec<u8>> {
    let entries = list_entries(&directory.nodes, directory.filler());
    let mut node_table = Vec::new();
    for node in &directory.nodes {
        node.write(&mut node_table);
    }
    let mut entry_table = Vec::new();
    for entry in &entries {
        entry.write(&mut entry_table);
    }

    let mut file = vec![0; Header::BYTES];
    let mut append = |bytes: &[u8]| {
        let offset = file.len() - OFFSET_BASE;
        append_padded(&mut file, bytes);
        offset as u32
    };
    let mut header = archive.header;
    header.nodes_offset = append(&node_table);
    header.entries_offset = append(&entry_table);
    header.strings_offset = append(&directory.strings);
    header.data_offset = append(&data.bytes);
    header.file_length = u32::try_from(file.len()).map_err(|_| does_not_fit("an archive holds at most 4 GiB"))?;

    let [main_memory_length, aram_length, _] = data.part_lengths;
    header.data_length = data.bytes.len() as u32;
    header.main_memory_length = main_memory_length as u32;
    header.aram_length = aram_length as u32;
    header.node_count = directory.nodes.len() as u32;
    header.entry_count = entries.len() as u32;
    header.next_free_id = directory.next_free_id;
    if adds_members {
        header.strings_length = header.data_offset - header.strings_offset;
        if !ids_are_indices(&entries) {
            header.ids_are_indices = 0;
        }
    }
    file[..Header::BYTES].copy_from_slice(&header.to_bytes());
    Ok(file)
}

fn ids_are_indices(entries: &[Entry]) -> bool {
    entries.iter().enumerate().all(|(index, entry)| !entry.is_file() || usize::from(entry.id) == index)
}
