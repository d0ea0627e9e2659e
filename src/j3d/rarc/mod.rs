//! RARC archives: a tree of folders, called nodes, whose entries point into one run of data.
//!
//! Ids, hashes and order follow no one rule in real archives, so an archive is edited and never built anew.

mod add;
mod data;
mod placement;
mod read;
mod tables;
mod write;

use bytes::Bytes;

use crate::budget::Reservation;
use tables::{Header, Node};

/// The tables and each member start on a multiple of this.
const ALIGNMENT: usize = 32;
/// The longest path of a member. It bounds what a deep tree costs and suits disks and zips, and no game comes near it.
const LONGEST_PATH: usize = 1024;

/// An archive that is not compressed, and whose every member lies within its data.
pub struct Rarc {
    header: Header,
    nodes: Vec<Node>,
    /// The names, each ended by a NUL.
    strings: Vec<u8>,
    data: Bytes,
    /// The root, and then each folder after its parent.
    pub folders: Vec<Folder>,
    pub members: Vec<Member>,
    _memory: Reservation,
}

pub struct Folder {
    /// The index of the parent among the folders. The root has none.
    pub parent: Option<usize>,
    pub name: String,
    /// The folder's path without the root's name, such as `map/water/`. It is empty for the root.
    pub path: String,
    node: usize,
}

/// A file in an archive.
pub struct Member {
    /// The index of the member's folder.
    pub folder: usize,
    pub name: String,
    /// The member's path without the root's name, such as `map/sea.btk`.
    pub path: String,
    /// The member's bytes as they are stored, which may be compressed.
    pub bytes: Bytes,
    /// The position of the member's entry in its folder's node.
    entry: usize,
}

/// New bytes for an archive, as they are to be stored.
pub struct Edit {
    pub target: Target,
    pub bytes: Bytes,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// An index into the members.
    Member(usize),
    /// The path of a member to add.
    New(String),
}

/// An archive with its edits.
pub struct Written<'a> {
    /// The file, which counts against the job's budget until it is dropped.
    pub bytes: Bytes,
    /// The members whose entries have other indices than they had.
    pub moved: Vec<&'a Member>,
}

impl Rarc {
    pub fn path_of<'a>(&'a self, target: &'a Target) -> &'a str {
        match target {
            Target::Member(index) => &self.members[*index].path,
            Target::New(path) => path,
        }
    }

    /// Whether any file or folder has a capital letter in its name.
    pub fn has_capitals(&self) -> bool {
        let paths =
            self.members.iter().map(|member| &member.path).chain(self.folders.iter().map(|folder| &folder.path));
        paths.flat_map(|path| path.bytes()).any(|byte| byte.is_ascii_uppercase())
    }

    /// Each member's path and bytes once `edits` are made, and its old bytes if it is replaced.
    pub fn members_after<'a>(&'a self, edits: &'a [Edit]) -> Vec<(&'a str, &'a Bytes, Option<&'a Bytes>)> {
        let mut members: Vec<_> = self.members.iter().map(|member| (&*member.path, &member.bytes, None)).collect();
        for edit in edits {
            match &edit.target {
                Target::Member(index) => {
                    let member = &self.members[*index];
                    members[*index] = (&member.path, &edit.bytes, Some(&member.bytes));
                }
                Target::New(path) => members.push((path, &edit.bytes, None)),
            }
        }
        members
    }
}
