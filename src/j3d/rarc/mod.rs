//! RARC archives: a tree of folders, called nodes, whose entries point into one run of data.
//!
//! Ids, hashes and order follow no one rule in real archives, so an archive is edited and never built anew.

mod add;
mod data;
mod read;
mod tables;
mod write;

use bytes::Bytes;

use crate::budget::Reservation;
use crate::{Budget, Result};
use tables::{Header, Node};

/// The tables and each member start on a multiple of this.
const ALIGNMENT: usize = 32;
/// No game's path comes near this. It bounds what a deep tree costs, and keeps names within what disks and zips take.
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
    /// An index into the folders. The root has none.
    pub parent: Option<usize>,
    pub name: String,
    /// Without the root's name: `map/water/`, and for the root nothing.
    pub path: String,
    node: usize,
}

/// A file in an archive.
pub struct Member {
    /// An index into the folders.
    pub folder: usize,
    pub name: String,
    /// Without the root's name: `map/sea.btk`.
    pub path: String,
    /// As it is stored, which may be compressed.
    pub bytes: Bytes,
    /// Its position among the entries of its folder's node.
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

impl Rarc {
    pub fn read(file: &Bytes, budget: &Budget) -> Result<Self> {
        read::read(file, budget)
    }

    pub fn path_of<'a>(&'a self, target: &'a Target) -> &'a str {
        match target {
            Target::Member(index) => &self.members[*index].path,
            Target::New(path) => path,
        }
    }

    /// The file with `edits`, each of another target. The result counts against `budget` until it is dropped.
    pub fn write(&self, edits: &[Edit], budget: &Budget) -> Result<Bytes> {
        write::write(self, edits, budget)
    }
}
