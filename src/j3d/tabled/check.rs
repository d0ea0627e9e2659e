//! What a file cannot hold, which is refused, what a game would play wrongly, and what it needs of its model.

use foldhash::HashMap;

use super::quantity::Quantity;
use super::table::Target;
use super::{Material, Record, TabledAnimation};
use crate::error::At;
use crate::j3d::angle::{self, AngleRange, RotationCheck};
use crate::j3d::binding::Need;
use crate::j3d::track::{Encoding, Track};
use crate::j3d::{does_not_fit, names, playback};
use crate::warning::Warnings;
use crate::{Result, Warning, WarningCode};

const MOST_RECORDS: usize = u16::MAX as usize;

impl TabledAnimation {
    /// Refuses a number or a name that the binary form cannot hold.
    pub(super) fn check(&self) -> Result<()> {
        let rotations = RotationCheck::new(self.angle_scale, rotation_range(&self.records));
        for record in &self.records {
            if record.index >= MOST_RECORDS {
                return Err(does_not_fit("a file holds at most 65,535 of these").at(record.list.key));
            }
            let place = record.place();
            if let Some(material) = &record.material {
                material.encoded_name().at(format_args!("{place}.material_name"))?;
            }
            for (channel, track) in record.channels() {
                let encoding = channel.quantity.encoding(self.angle_scale);
                check_track(track, encoding, &rotations, format_args!("{place}.{}", channel.name))?;
            }
        }
        Ok(())
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Warnings::default();
        playback::warn(self.loop_mode, self.duration, &mut warnings);
        angle::warn(self.angle_scale, &mut warnings);
        let tracks = self.records.iter().flat_map(|record| &record.tracks);
        playback::warn_if_never_played(self.duration, tracks, &mut warnings);

        let mut first_places = HashMap::default();
        for record in &self.records {
            let place = record.place();
            if let Some(material) = &record.material {
                warn_of_material(record, material, &mut warnings);
                let driven = (record.list_index, &material.name, &material.name_bytes, material.selector);
                let first = *first_places.entry(driven).or_insert(place);
                if first.index != place.index {
                    let message = format!("{place}: {first} also drives this of {:?}; only one plays", material.name);
                    warnings.add(WarningCode::SameMaterialAndSlot, message);
                }
            }
            for (channel, track) in record.channels() {
                warn_of_track(track, channel.quantity, format_args!("{place}.{}", channel.name), &mut warnings);
            }
        }
        warnings.finish()
    }

    pub fn needs(&self) -> Vec<Need<'_>> {
        let mut needs = Vec::new();
        for (list_index, list) in self.table.lists.iter().enumerate() {
            let records = self.list(list_index);
            match list.target {
                Target::Joint => needs.push(Need::Joints(records.len())),
                Target::Shape => needs.push(Need::Shapes(records.len())),
                Target::Material(_) => needs.extend(records.iter().flat_map(needs_of_record)),
            }
        }
        needs
    }
}

/// Of all the file's rotations, which share one angle scale.
pub fn rotation_range(records: &[Record]) -> AngleRange {
    let channels = records.iter().flat_map(Record::channels);
    AngleRange::of_tracks(
        channels.filter(|(channel, _)| channel.quantity == Quantity::Rotation).map(|(_, track)| track),
    )
}

fn check_track(track: &Track, encoding: Encoding, rotations: &RotationCheck, place: std::fmt::Arguments) -> Result<()> {
    let mut earlier_frame = 0.0;
    for (index, key) in track.keys.iter().enumerate() {
        let checked = match encoding {
            Encoding::Float => key.check_fits_f32(),
            Encoding::Angle { .. } => rotations.check_key(*key),
            Encoding::Whole => key.check_fits_i16(),
            Encoding::Steps { value_bytes } => key.check_fits_steps(earlier_frame, value_bytes),
        };
        checked.at(format_args!("{place}[{index}]"))?;
        earlier_frame = key.frame;
    }
    Ok(())
}

fn warn_of_track(track: &Track, quantity: Quantity, place: std::fmt::Arguments, warnings: &mut Warnings) {
    track.warn_if_unsorted(place, warnings);
    match track.keys[..] {
        [] if quantity.is_stepped() => {
            warnings.add(WarningCode::EmptyTrack, format_args!("{place}: it has no value, so games read another's"));
        }
        [constant] if quantity == Quantity::Color => {
            let played = quantity.played(track, 0, 0.0);
            if played != constant.value {
                let message = format!("{place}: it goes from 0 to 255; games play {} as {played}", constant.value);
                warnings.add(WarningCode::ColorRange, message);
            }
        }
        _ => {}
    }
}

fn warn_of_material(record: &Record, material: &Material, warnings: &mut Warnings) {
    let place = record.place();
    names::warn(&material.name, place, warnings);
    if let Some(selector) = record.list.selector().filter(|selector| material.selector >= selector.count) {
        let last = selector.count - 1;
        let message = format!("{place}.{}: games know 0 to {last}, and not {}", selector.key, material.selector);
        warnings.add(WarningCode::Slot, message);
    }
}

fn needs_of_record(record: &Record) -> Vec<Need<'_>> {
    let place = record.place();
    let mut needs = Vec::new();
    if let Some(material) = &record.material {
        needs.push(Need::Material { place, name: &material.name, matrix_slot: None });
    }
    for (_, track) in record.channels().filter(|(channel, _)| channel.quantity == Quantity::TextureIndex) {
        let highest = track.keys.iter().map(|key| key.value as usize).max();
        needs.extend(highest.map(|index| Need::Texture { place, index }));
    }
    needs
}

impl Material {
    pub(super) fn encoded_name(&self) -> Result<std::borrow::Cow<'_, [u8]>> {
        names::encode(&self.name, self.name_bytes.as_deref())
    }
}
