//! Refuses what the binary form cannot hold.

use super::quantity::Quantity;
use super::table::{AXES_PER_RECORD, Field};
use super::{AnimationFile, Record};
use crate::Result;
use crate::error::At;
use crate::j3d::angle::{AngleRange, RotationCheck};
use crate::j3d::does_not_fit;
use crate::j3d::track::{Encoding, Key, Track, not_a_float};

const MOST_RECORDS: usize = u16::MAX as usize;
const MOST_BTK_RECORDS: usize = MOST_RECORDS / AXES_PER_RECORD as usize;

impl AnimationFile {
    /// Refuses a number or a name that the binary form cannot hold. Only writing shows whether the tables overflow.
    pub(in crate::j3d) fn check(&self) -> Result<()> {
        let rotations = RotationCheck::new(self.angle_scale, rotation_range(&self.records));
        for (list_index, list) in self.table.lists.iter().enumerate() {
            self.check_record_count(list_index).at(list.key)?;
            for record in self.list(list_index) {
                self.check_record(record, &rotations)?;
            }
        }
        Ok(())
    }

    fn check_record_count(&self, list_index: usize) -> Result<()> {
        let count = self.list(list_index).len();
        if count > MOST_BTK_RECORDS && self.table.header.contains(&Field::AxisCount(list_index)) {
            let cause = format!("there are {count}, and a BTK holds {MOST_BTK_RECORDS}; split them over several files");
            return Err(does_not_fit(cause));
        }
        if count > MOST_RECORDS {
            return Err(does_not_fit("a file holds at most 65,535 of these"));
        }
        Ok(())
    }

    fn check_record(&self, record: &Record, rotations: &RotationCheck) -> Result<()> {
        let place = record.place();
        if let Some(material) = &record.material {
            material.encoded_name().at(format_args!("{place}.material_name"))?;
            if material.center.is_some_and(|center| !center.into_iter().all(f32::is_finite)) {
                return Err(not_a_float().at(format_args!("{place}.center")));
            }
        }
        for (channel, track) in record.channels() {
            let encoding = channel.quantity.encoding(self.angle_scale);
            check_track(track, encoding, rotations, format_args!("{place}.{}", channel.name))?;
        }
        Ok(())
    }
}

/// The range of all the file's rotations, which share one angle scale.
pub fn rotation_range(records: &[Record]) -> AngleRange {
    let channels = records.iter().flat_map(Record::channels);
    AngleRange::of_tracks(
        channels.filter(|(channel, _)| channel.quantity == Quantity::Rotation).map(|(_, track)| track),
    )
}

fn check_track(track: &Track, encoding: Encoding, rotations: &RotationCheck, place: std::fmt::Arguments) -> Result<()> {
    let mut earlier_frame = 0.0;
    // Of a curve's lone key, only the value is stored.
    let is_constant = track.keys.len() == 1 && !matches!(encoding, Encoding::Steps { .. });
    for (index, &key) in track.keys.iter().enumerate() {
        let key = if is_constant { Key::constant(key.value) } else { key };
        let checked = match encoding {
            Encoding::Float => key.check_fits_f32(),
            Encoding::Angle { .. } => rotations.check_key(key),
            Encoding::Whole => key.check_fits_i16(),
            Encoding::Steps { value_bytes } => key.check_fits_steps(earlier_frame, value_bytes),
        };
        checked.at(format_args!("{place}[{index}]"))?;
        earlier_frame = key.frame;
    }
    Ok(())
}
