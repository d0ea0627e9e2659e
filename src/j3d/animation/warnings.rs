//! Warns of what a game would play wrongly, with any model or with a given one.

use foldhash::HashMap;

use super::quantity::Quantity;
use super::table::Target;
use super::{AnimationFile, Material, Record};
use crate::j3d::binding::{NamedModel, Need};
use crate::j3d::model::SLOT_COUNT;
use crate::j3d::track::Track;
use crate::j3d::{MAX_DURATION, Place};
use crate::warning::Warnings;
use crate::{Budget, Result, Warning, WarningCode};

/// Games pass over a texture matrix with this slot.
const SKIPPED_SLOT: u8 = 0xFF;
const LAST_LOOP_MODE: u8 = 4;
/// Games shift a rotation's steps left by the angle scale and keep 16 bits, so any other scale leaves nothing.
const PLAYABLE_SCALES: std::ops::RangeInclusive<i8> = 0..=15;

impl AnimationFile {
    /// Warns of what the file can hold but a game would play wrongly, whatever the model.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Warnings::default();
        self.warn_of_header(&mut warnings);
        self.warn_if_nothing_plays(&mut warnings);

        let mut first_places = HashMap::default();
        for record in self.played_records() {
            let place = record.place();
            if let Some(material) = &record.material {
                let driven = (record.list_index, &material.name, &material.name_bytes, material.selector);
                let first = *first_places.entry(driven).or_insert(place);
                let earlier = (first.index != place.index).then_some(first);
                match record.list.target {
                    Target::TextureMatrix => warn_of_texture_matrix(place, material, earlier, &mut warnings),
                    _ => warn_of_material(record, material, earlier, &mut warnings),
                }
            }
            for (channel, track) in record.channels() {
                warn_of_track(track, channel.quantity, format_args!("{place}.{}", channel.name), &mut warnings);
            }
        }
        warnings.finish()
    }

    fn warn_of_header(&self, warnings: &mut Warnings) {
        let Self { loop_mode, duration, angle_scale, .. } = *self;
        if loop_mode > LAST_LOOP_MODE {
            let message =
                format!("loop_mode: games know 0 to {LAST_LOOP_MODE}; with {loop_mode} the frame only counts on");
            warnings.add(WarningCode::LoopMode, message);
        }
        if duration > MAX_DURATION {
            let message = format!("duration: games read {duration} as negative; {MAX_DURATION} is the most");
            warnings.add(WarningCode::Duration, message);
        }
        if !PLAYABLE_SCALES.contains(&angle_scale) {
            let message = format!("angle_scale: games know 0 to 15; with {angle_scale} they lose every rotation");
            warnings.add(WarningCode::AngleScale, message);
        }
    }

    fn warn_if_nothing_plays(&self, warnings: &mut Warnings) {
        let moving = || self.played_records().flat_map(Record::channels).filter(|(_, track)| track.moves());
        if moving().any(|(channel, _)| channel.is_played) {
            if self.duration == 0 {
                let message = "duration: it is 0, so only frame 0 is shown, although there are keys that move";
                warnings.add(WarningCode::ZeroDuration, message);
            }
        } else if let Some((channel, _)) = moving().next() {
            let message = format!(
                "animations: only tracks that games do not play move, such as {}; \
                 they play scale_u, scale_v, rotation_w, translation_u and translation_v",
                channel.name
            );
            warnings.add(WarningCode::UnplayedTracks, message);
        }
    }

    /// What the animation asks of the model that it plays on.
    pub fn needs(&self) -> Vec<Need<'_>> {
        match self.table.lists[0].target {
            Target::Joint => vec![Need::Joints(self.records.len())],
            Target::Shape => vec![Need::Shapes(self.records.len())],
            Target::Material(_) | Target::TextureMatrix => self.played_records().flat_map(needs_of_record).collect(),
        }
    }

    /// Warns of what the animation needs and `model` does not have.
    pub fn warnings_with(&self, model: NamedModel, budget: &Budget) -> Result<Vec<Warning>> {
        let needs = self.needs();
        budget.spend(needs.len() as u64 + 1, "checking against the model", "use a smaller file")?;
        let mut warnings = Warnings::default();
        for need in &needs {
            model.check(need, &mut warnings, budget)?;
        }
        Ok(warnings.finish())
    }
}

fn warn_of_track(track: &Track, quantity: Quantity, place: std::fmt::Arguments, warnings: &mut Warnings) {
    if let Some(earlier) = track.keys.array_windows().position(|[earlier, later]| later.frame < earlier.frame) {
        let message = format!("{place}[{}]: its frame is before the last key's; sort the keys", earlier + 1);
        warnings.add(WarningCode::KeysOutOfOrder, message);
    }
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

/// `earlier` is the first record that drives the same texture matrix, if that is another record.
fn warn_of_texture_matrix(place: Place, material: &Material, earlier: Option<Place>, warnings: &mut Warnings) {
    let Material { name, selector: slot, .. } = material;
    if *slot == SKIPPED_SLOT {
        return;
    }
    if let Some(earlier) = earlier {
        let message = format!("{place}: {earlier} also drives slot {slot} of {name:?}; only one plays");
        warnings.add(WarningCode::SameMaterialAndSlot, message);
    }
    if *slot >= SLOT_COUNT {
        let message = format!("{place}.material_texture_index: slots go up to 7; {slot} makes games write past them");
        warnings.add(WarningCode::Slot, message);
    }
    warn_of_name(name, place, warnings);
}

/// `earlier` is the first record that drives the same colour or texture, if that is another record.
fn warn_of_material(record: &Record, material: &Material, earlier: Option<Place>, warnings: &mut Warnings) {
    let place = record.place();
    warn_of_name(&material.name, place, warnings);
    if let Some(selector) = record.list.selector().filter(|selector| material.selector >= selector.count) {
        let last = selector.count - 1;
        let message = format!("{place}.{}: games know 0 to {last}, and not {}", selector.key, material.selector);
        warnings.add(WarningCode::Slot, message);
    }
    if let Some(earlier) = earlier {
        let message = format!("{place}: {earlier} also drives this of {:?}; only one plays", material.name);
        warnings.add(WarningCode::SameMaterialAndSlot, message);
    }
}

/// Warns of a material's name that no model is likely to have.
fn warn_of_name(name: &str, place: Place, warnings: &mut Warnings) {
    let flaw = match name.trim() {
        "" => "is empty",
        trimmed if trimmed != name => "has a space at one end",
        _ => return,
    };
    let message = format!("{place}.material_name: {name:?} {flaw}, and games look for exactly that name");
    warnings.add(WarningCode::MaterialName, message);
}

fn needs_of_record(record: &Record) -> Vec<Need<'_>> {
    let place = record.place();
    let mut needs = Vec::new();
    if let Some(material) = &record.material {
        let matrix_slot = matches!(record.list.target, Target::TextureMatrix).then_some(material.selector);
        if matrix_slot != Some(SKIPPED_SLOT) {
            needs.push(Need::Material { place, name: &material.name, matrix_slot });
        }
    }
    for (_, track) in record.channels().filter(|(channel, _)| channel.quantity == Quantity::TextureIndex) {
        let highest = track.keys.iter().map(|key| key.value as usize).max();
        needs.extend(highest.map(|index| Need::Texture { place, index }));
    }
    needs
}
