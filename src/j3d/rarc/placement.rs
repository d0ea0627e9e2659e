//! Gives each folder's entries their place in the one table of entries.
//!
//! The Zelda games fetch a file by the index of its entry, so a file keeps its index wherever the format allows.
//! A folder's entries must lie together, and The Wind Waker loads a folder only if its first entry is a file. So a
//! folder with files can grow only into the free places behind it, or put new files into those before it. A folder
//! without files is free to move to the end, which is what frees places.

use std::ops::Range;

use super::tables::{Entry, Node};

/// Sets `first_entry` of every node, given the nodes as they were. Returns the nodes whose files had to move.
///
/// The new files of a node must follow its old ones directly.
pub fn place_nodes(nodes: &mut [Node], old_nodes: &[Node]) -> Vec<usize> {
    let mut table = Table::default();
    let (mut with_files, without_files): (Vec<usize>, Vec<usize>) =
        (0..old_nodes.len()).partition(|&node| file_count(&old_nodes[node]) > 0);
    let mut to_move = Vec::from_iter(old_nodes.len()..nodes.len());
    let mut with_moved_files = Vec::new();

    // Only in a damaged archive do two folders claim the same entry.
    with_moved_files.extend(with_files.extract_if(.., |&mut node| !table.take(old_nodes[node].places())));
    // A folder that must move frees its places for the one before it, so the last goes first.
    with_files.sort_by_key(|&node| old_nodes[node].first_entry);
    for &node in with_files.iter().rev() {
        if !grow_in_place(&mut nodes[node], &old_nodes[node], &mut table) {
            with_moved_files.push(node);
        }
    }
    to_move.extend(without_files.into_iter().filter(|&node| !table.take(nodes[node].places())));
    to_move.extend(&with_moved_files);
    to_move.sort();
    for node in to_move {
        nodes[node].first_entry = table.end() as u32;
        table.take(nodes[node].places());
    }
    with_moved_files
}

/// All the entries in the order of the file, with `filler` at the places that no node has.
pub fn list_entries(nodes: &[Node], filler: Entry) -> Vec<Entry> {
    let count = nodes.iter().map(|node| node.places().end).max().unwrap_or(0);
    let mut entries = vec![filler; count];
    for node in nodes {
        entries[node.places()].copy_from_slice(&node.entries);
    }
    entries
}

/// Finds places for the new entries of `node` around its old ones. If there are too few, it gives up its old places.
fn grow_in_place(node: &mut Node, old: &Node, table: &mut Table) -> bool {
    let old_places = old.places();
    let new_entries = node.entries.len() - old.entries.len();
    if new_entries == 0 {
        return true;
    }
    let free_behind = (old_places.end..).take(new_entries).take_while(|&place| table.is_free(place)).count();
    let in_front = new_entries - free_behind;
    let new_files = file_count(node) - file_count(old);

    table.release(old_places.clone());
    let Some(start) = old_places.start.checked_sub(in_front).filter(|_| in_front <= new_files) else { return false };
    if !table.take(start..start + node.entries.len()) {
        return false;
    }
    let first_new_file = old.entries.iter().rposition(Entry::is_file).map_or(0, |last| last + 1);
    node.entries[..first_new_file + in_front].rotate_right(in_front);
    node.first_entry = start as u32;
    true
}

fn file_count(node: &Node) -> usize {
    node.entries.iter().filter(|entry| entry.is_file()).count()
}

/// Which places of the table of entries are taken. It has no end.
#[derive(Default)]
struct Table {
    is_taken: Vec<bool>,
}

impl Table {
    fn is_free(&self, place: usize) -> bool {
        self.is_taken.get(place) != Some(&true)
    }

    /// Takes all of `places`, or none if one of them is taken already.
    fn take(&mut self, places: Range<usize>) -> bool {
        if !places.clone().all(|place| self.is_free(place)) {
            return false;
        }
        self.is_taken.resize(self.is_taken.len().max(places.end), false);
        self.is_taken[places].fill(true);
        true
    }

    fn release(&mut self, places: Range<usize>) {
        self.is_taken[places].fill(false);
    }

    /// The first place behind all that were ever taken.
    fn end(&self) -> usize {
        self.is_taken.len()
    }
}
