//! BRK, BPK, BTP, BVA and BCK. They differ only in what their [`Table`] says, so one reader and one writer serve all.
//!
//! A file has one or two lists of records. A record drives one colour, texture, shape or joint, through a track for
//! each of its list's channels.

mod binary;
mod check;
pub mod json;
mod layout;
mod quantity;
mod sound;
mod table;
mod tables;

pub use table::Table;
pub use tables::table_of;

use super::Place;
use super::speed::Retiming;
use super::track::Track;
use crate::budget::Reservation;
use crate::{Budget, Result};
use layout::Layout;
use sound::Sound;
use table::{Channel, List};

/// A whole file, whose every number its binary form can hold.
pub struct TabledAnimation {
    pub table: &'static Table,
    pub loop_mode: u8,
    pub duration: u16,
    /// It matters only to a type with rotations.
    angle_scale: i8,
    /// List by list.
    pub records: Vec<Record>,
    sound: Option<Sound>,
    layout: Layout,
}

pub struct Record {
    /// An index into the table's lists.
    list_index: usize,
    list: &'static List,
    /// Its position in its list.
    pub index: usize,
    /// What it drives, unless that is the joint or shape of its position.
    pub material: Option<Material>,
    /// One for each of the list's channels.
    tracks: Vec<Track>,
}

pub struct Material {
    pub name: String,
    /// The stored name, where Shift-JIS would not give it back. It is used while it still reads as `name`.
    name_bytes: Option<Vec<u8>>,
    /// Its index in the model, where that is not the record's own position.
    id: Option<u16>,
    /// Which of its colours or textures is driven. 0 in a list without a selector.
    pub selector: u8,
}

impl Record {
    pub fn place(&self) -> Place {
        Place { list: self.list.key, index: self.index }
    }

    fn channels(&self) -> impl Iterator<Item = (&'static Channel, &Track)> {
        self.list.channels.iter().zip(&self.tracks)
    }

    /// Each track, after its key in the JSON.
    pub fn named_tracks(&self) -> impl Iterator<Item = (&'static str, &Track)> {
        self.channels().map(|(channel, track)| (channel.name, track))
    }
}

impl TabledAnimation {
    /// Reads a file that is not compressed. What the result holds is added to `memory`.
    pub fn from_binary(table: &'static Table, file: &[u8], budget: &Budget, memory: &mut Reservation) -> Result<Self> {
        binary::read(table, file, budget, memory)
    }

    /// Only writing shows whether the pools and the name tables overflow.
    pub fn to_binary(&self, budget: &Budget) -> Result<Vec<u8>> {
        binary::write(self, budget)
    }

    pub fn retime(&mut self, retiming: &Retiming, budget: &Budget, memory: &mut Reservation) -> Result<()> {
        for record in &mut self.records {
            for (channel, track) in record.list.channels.iter().zip(&mut record.tracks) {
                retiming.apply(track, channel.quantity.encoding(self.angle_scale), budget, memory)?;
            }
        }
        if let Some(sound) = &mut self.sound {
            sound.retime(retiming);
        }
        self.duration = retiming.duration;
        self.check()
    }

    /// The records of the table's list `list_index`.
    fn list(&self, list_index: usize) -> &[Record] {
        let start = self.records.partition_point(|record| record.list_index < list_index);
        let end = self.records.partition_point(|record| record.list_index <= list_index);
        &self.records[start..end]
    }
}
