//! BTK, BRK, BPK, BTP, BVA and BCK. A [`Table`] describes each type, and one reader and one writer serve all six.
//!
//! A file has one or two lists of records. A record drives one texture matrix, colour, texture, shape or joint, through
//! a track for each of its list's channels.

mod binary;
mod check;
mod json;
mod layout;
mod quantity;
mod sound;
mod table;
mod tables;
mod warnings;

use std::borrow::Cow;

use bytes::Bytes;

pub use layout::Layout;
pub use tables::table_of;

use super::speed::Retiming;
use super::track::Track;
use super::{Place, names};
use crate::budget::Reservation;
use crate::text::counted;
use crate::warning::Warnings;
use crate::{AnimationType, Budget, Kind, Result, Warning, compression};
use sound::Sound;
use table::{Channel, List, Table};

/// A BTK's default angle scale, which reaches one whole turn each way.
pub const DEFAULT_BTK_ANGLE_SCALE: i8 = 1;

/// An animation file of any type. The writers need one that has passed [`AnimationFile::check`], or has been read.
pub struct AnimationFile {
    pub(super) table: &'static Table,
    pub loop_mode: u8,
    pub duration: u16,
    /// Sets the size of a rotation's steps. It is 0 in a type without rotations.
    pub angle_scale: i8,
    /// Selects the formula of a BTK's UV matrices. It is 0 in the other types.
    pub matrix_mode: u32,
    /// The records of all lists, in the order of the lists.
    pub(super) records: Vec<Record>,
    pub(super) sound: Option<Sound>,
    pub(super) layout: Layout,
}

/// The tracks that drive one part of a model.
pub struct Record {
    /// An index into the table's lists.
    pub(super) list_index: usize,
    pub(super) list: &'static List,
    /// The record's position in its list.
    pub(super) index: usize,
    /// `None` for a joint or a shape, which is found by the record's position.
    pub material: Option<Material>,
    /// One track for each of the list's channels.
    pub(super) tracks: Vec<Track>,
}

/// The part of a material that a record drives.
pub struct Material {
    pub name: String,
    /// The stored name, where Shift-JIS would not give it back. It is used while it still reads as `name`.
    pub(super) name_bytes: Option<Vec<u8>>,
    /// The material's index in the model, where that is not the record's own position.
    pub(super) id: Option<u16>,
    /// Which of the material's texture matrices, colours or textures is driven. 0 in a list without a selector.
    pub selector: u8,
    /// The point that a texture matrix turns and scales about. Only a BTK's records have one.
    pub(super) center: Option<[f32; 3]>,
}

impl AnimationFile {
    /// Reads the binary form, compressed or not. What the result holds is added to `memory`.
    pub fn from_binary(file: &Bytes, budget: &Budget, memory: &mut Reservation) -> Result<Self> {
        let file = compression::unpack(file, budget)?;
        let kind = Kind::of(&file);
        let animation_type = kind.binary_animation_type().ok_or_else(|| kind.refuse("a J3D animation"))?;
        binary::read(table_of(animation_type), &file, budget, memory)
    }

    pub fn animation_type(&self) -> AnimationType {
        self.table.animation_type
    }

    /// Describes the file in a few words, such as `3 animations, 60 frames`.
    pub fn summary(&self) -> String {
        let records = counted(self.played_records().count(), self.table.record_noun);
        format!("{records}, {}", counted(self.duration.into(), "frame"))
    }

    /// Makes the animation play `speed` times as fast. The warning, if any, says how the speed was rounded.
    pub fn change_speed(&mut self, speed: f64, budget: &Budget, memory: &mut Reservation) -> Result<Vec<Warning>> {
        let mut warnings = Warnings::default();
        let retiming = Retiming::new(self.duration, speed, &mut warnings)?;
        for record in &mut self.records {
            for (channel, track) in record.list.channels.iter().zip(&mut record.tracks) {
                retiming.apply(track, channel.quantity.encoding(self.angle_scale), budget, memory)?;
            }
        }
        if let Some(sound) = &mut self.sound {
            sound.retime(&retiming);
        }
        self.duration = retiming.duration;
        self.check()?;
        Ok(warnings.finish())
    }

    /// The records that games play, which are all but a BTK's post-matrix set.
    pub fn played_records(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| record.list.is_played)
    }

    /// Whether the file is a BTK with a post-matrix set.
    pub fn has_unplayed_records(&self) -> bool {
        self.records.iter().any(|record| !record.list.is_played)
    }

    /// The records of the table's list `list_index`.
    fn list(&self, list_index: usize) -> &[Record] {
        &self.records[list_range(&self.records, list_index)]
    }

    /// Whether a list is left out of both the binary form and the JSON, as an empty post-matrix set is.
    fn omits_list(&self, list_index: usize) -> bool {
        !self.table.lists[list_index].is_played && self.list(list_index).is_empty()
    }
}

/// Where the records of one list are among all of a file's `records`.
fn list_range(records: &[Record], list_index: usize) -> std::ops::Range<usize> {
    let start = records.partition_point(|record| record.list_index < list_index);
    let end = records.partition_point(|record| record.list_index <= list_index);
    start..end
}

impl Record {
    pub fn place(&self) -> Place {
        Place { list: self.list.key, index: self.index }
    }

    fn channels(&self) -> impl Iterator<Item = (&'static Channel, &Track)> {
        self.list.channels.iter().zip(&self.tracks)
    }

    /// Each track with its key in the JSON.
    pub fn named_tracks(&self) -> impl Iterator<Item = (&'static str, &Track)> {
        self.channels().map(|(channel, track)| (channel.name, track))
    }
}

impl Material {
    fn encoded_name(&self) -> Result<Cow<'_, [u8]>> {
        names::encode(&self.name, self.name_bytes.as_deref())
    }
}
