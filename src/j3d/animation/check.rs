//! Refuses what the binary form cannot hold. Nothing is clamped or wrapped.

use super::quantity::Quantity;
use super::table::{AXES_PER_RECORD, Field};
use super::{AnimationFile, Record};
use crate::error::At;
use crate::j3d::angle::{STEPS_EACH_WAY, angle_fits, fitting_scale};
use crate::j3d::does_not_fit;
use crate::j3d::track::{Encoding, Key, Track, is_i16};
use crate::{Error, Result};

const MOST_RECORDS: usize = u16::MAX as usize;
const MOST_BTK_RECORDS: usize = MOST_RECORDS / AXES_PER_RECORD as usize;
/// A stepped track's number of frames is a u16.
const LAST_STEPPED_FRAME: f64 = (u16::MAX - 1) as f64;

impl AnimationFile {
    /// Refuses a number or a name that the binary form cannot hold. Only writing shows whether the tables overflow.
    pub(in crate::j3d) fn check(&self) -> Result<()> {
        for (list_index, list) in self.table.lists.iter().enumerate() {
            self.check_record_count(list_index).at(list.key)?;
            for record in self.list(list_index) {
                self.check_record(record)?;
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

    fn check_record(&self, record: &Record) -> Result<()> {
        let place = record.place();
        if let Some(material) = &record.material {
            material.encoded_name().at(format_args!("{place}.material_name"))?;
            if material.center.is_some_and(|center| !center.into_iter().all(f32::is_finite)) {
                return Err(not_a_float().at(format_args!("{place}.center")));
            }
        }
        for (channel, track) in record.channels() {
            let encoding = channel.quantity.encoding(self.angle_scale);
            self.check_track(track, encoding, format_args!("{place}.{}", channel.name))?;
        }
        Ok(())
    }

    fn check_track(&self, track: &Track, encoding: Encoding, place: std::fmt::Arguments) -> Result<()> {
        let mut earlier_frame = 0.0;
        // Of a curve's lone key, only the value is stored.
        let is_constant = track.keys.len() == 1 && !matches!(encoding, Encoding::Steps { .. });
        for (index, &key) in track.keys.iter().enumerate() {
            let key = if is_constant { Key::constant(key.value) } else { key };
            let checked = match encoding {
                Encoding::Float => check_float(key),
                Encoding::Angle { step } => self.check_rotation(key, step),
                Encoding::Whole => check_color(key),
                Encoding::Steps { value_bytes } => check_stepped(key, earlier_frame, value_bytes),
            };
            checked.at(format_args!("{place}[{index}]"))?;
            earlier_frame = key.frame;
        }
        Ok(())
    }

    fn check_rotation(&self, key: Key, step: f64) -> Result<()> {
        if !key.is_finite() {
            return Err(not_a_float());
        }
        if !is_i16(key.frame) {
            return Err(does_not_fit(format_args!(
                "frame {:?} is not a whole number from -32768 to 32767, as a rotation's must be",
                key.frame
            )));
        }
        self.check_angle("an angle", key.value, step)?;
        self.check_angle("a tangent", key.tangent_in, step)?;
        self.check_angle("a tangent", key.tangent_out, step)
    }

    fn check_angle(&self, what: &str, degrees: f64, step: f64) -> Result<()> {
        if angle_fits(degrees, step) {
            return Ok(());
        }
        let end = step * STEPS_EACH_WAY;
        let remedy = match fitting_scale(stored_angles(&self.records), self.angle_scale) {
            Some(fitting) => format!("set `angle_scale` to {fitting}, the smallest that fits"),
            None => "no `angle_scale` fits it".into(),
        };
        Err(does_not_fit(format_args!(
            "{what} of {degrees:?} degrees is past `angle_scale` {}, which holds -{end:?} to just under {end:?}; {remedy}",
            self.angle_scale
        )))
    }
}

/// The values and tangents of all the file's rotations, which share one angle scale.
pub fn stored_angles(records: &[Record]) -> impl Iterator<Item = f64> {
    let channels = records.iter().flat_map(Record::channels);
    let rotations = channels.filter(|(channel, _)| channel.quantity == Quantity::Rotation);
    let keys = rotations.flat_map(|(_, track)| track.effective_keys());
    keys.flat_map(|key| [key.value, key.tangent_in, key.tangent_out])
}

fn check_float(key: Key) -> Result<()> {
    if key.rounded_to_f32().is_finite() { Ok(()) } else { Err(not_a_float()) }
}

/// Checks a colour's key. Tangents are rounded, but not a value, whose fraction may be meant as a part of 1.
fn check_color(key: Key) -> Result<()> {
    let refuse = |what: &str, number: f64, hint: &str| {
        Err(does_not_fit(format_args!("{what} {number:?} is not a whole number from -32768 to 32767{hint}")))
    };
    if !is_i16(key.frame) {
        return refuse("frame", key.frame, "");
    }
    if !is_i16(key.value) {
        return refuse("the value", key.value, "; a colour goes from 0 to 255");
    }
    match [key.tangent_in, key.tangent_out].into_iter().find(|tangent| !is_i16(tangent.round())) {
        Some(tangent) => refuse("the tangent", tangent, ""),
        None => Ok(()),
    }
}

/// Checks a key of a stepped track, which follows one at `earlier_frame`.
fn check_stepped(key: Key, earlier_frame: f64, value_bytes: usize) -> Result<()> {
    let Key { frame, value, .. } = key;
    let highest_value = f64::from((1_u32 << (8 * value_bytes)) - 1);
    if !is_whole_up_to(frame, LAST_STEPPED_FRAME) {
        return Err(does_not_fit(format_args!("frame {frame} is not a whole number from 0 to {LAST_STEPPED_FRAME}")));
    }
    if frame < earlier_frame {
        return Err(does_not_fit("its frame is before the last key's; sort the keys"));
    }
    if !is_whole_up_to(value, highest_value) {
        return Err(does_not_fit(format_args!("the value {value} is not a whole number from 0 to {highest_value}")));
    }
    Ok(())
}

fn is_whole_up_to(number: f64, highest: f64) -> bool {
    number.fract() == 0.0 && (0.0..=highest).contains(&number)
}

/// The refusal to write a number that no f32 holds.
fn not_a_float() -> Error {
    does_not_fit("a number is NaN, infinite, or too large for a 32-bit float")
}
