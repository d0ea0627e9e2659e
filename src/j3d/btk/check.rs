//! What a BTK cannot hold, which is refused, and what a game would play wrongly, which gets a warning.

use foldhash::HashMap;

use super::channel::Component;
use super::{Animation, Btk, Set, rotation_range};
use crate::error::At;
use crate::j3d::angle::{self, RotationCheck};
use crate::j3d::binding::Need;
use crate::j3d::model::SLOT_COUNT;
use crate::j3d::track::not_a_float;
use crate::j3d::{Place, does_not_fit, names, playback};
use crate::warning::Warnings;
use crate::{Result, Warning, WarningCode};

/// The header counts three axis records an animation in a u16.
const MAX_ANIMATIONS: usize = u16::MAX as usize / 3;
/// Games pass over an animation with this slot.
const SKIPPED_SLOT: u8 = 0xFF;

impl Btk {
    /// Refuses a number or a name that the binary form cannot hold. Only writing shows whether the tables overflow.
    pub(super) fn check(&self) -> Result<()> {
        let range = rotation_range(&self.animations, &self.post_animations);
        let rotations = RotationCheck::new(self.angle_scale, range);
        check_set(self.main_set(), &rotations)?;
        check_set(self.post_set(), &rotations)
    }

    /// What the file can hold but a game would play wrongly.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Warnings::default();
        playback::warn(self.loop_mode, self.duration, &mut warnings);
        angle::warn(self.angle_scale, &mut warnings);

        self.warn_if_nothing_plays(&mut warnings);

        let mut first_places = HashMap::default();
        for (place, animation) in self.main_set().iter() {
            let first = *first_places.entry(TextureMatrix::of(animation)).or_insert(place);
            if first.index != place.index && animation.slot != SKIPPED_SLOT {
                let Animation { slot, material_name, .. } = animation;
                let message = format!("{place}: {first} also drives slot {slot} of {material_name:?}; only one plays");
                warnings.add(WarningCode::SameMaterialAndSlot, message);
            }
            if (SLOT_COUNT..SKIPPED_SLOT).contains(&animation.slot) {
                let slot = animation.slot;
                let message =
                    format!("{place}.material_texture_index: slots go up to 7; {slot} makes games write past them");
                warnings.add(WarningCode::Slot, message);
            }
            if animation.slot != SKIPPED_SLOT {
                names::warn(&animation.material_name, place, &mut warnings);
            }
            for (channel, track) in animation.tracks() {
                track.warn_if_unsorted(format_args!("{place}.{}", channel.name), &mut warnings);
            }
        }
        warnings.finish()
    }

    fn warn_if_nothing_plays(&self, warnings: &mut Warnings) {
        let tracks = || self.animations.iter().flat_map(Animation::tracks);
        let played = || tracks().filter(|(channel, _)| channel.is_played()).map(|(_, track)| track);
        playback::warn_if_never_played(self.duration, played(), warnings);
        if played().any(|track| track.moves()) {
            return;
        }
        if let Some((channel, _)) = tracks().find(|(_, track)| track.moves()) {
            let message = format!(
                "animations: only tracks that games do not play move, such as {}; \
                 they play scale_u, scale_v, rotation_w, translation_u and translation_v",
                channel.name
            );
            warnings.add(WarningCode::UnplayedTracks, message);
        }
    }

    /// What it needs of its model.
    pub(in crate::j3d) fn needs(&self) -> Vec<Need<'_>> {
        let mut needs = Vec::new();
        for (place, animation) in self.main_set().iter().filter(|(_, animation)| animation.slot != SKIPPED_SLOT) {
            needs.push(Need::Material { place, name: &animation.material_name, matrix_slot: Some(animation.slot) });
        }
        needs
    }
}

/// What an animation drives.
#[derive(PartialEq, Eq, Hash)]
struct TextureMatrix<'a> {
    material_name: &'a str,
    material_name_bytes: Option<&'a [u8]>,
    slot: u8,
}

impl<'a> TextureMatrix<'a> {
    fn of(animation: &'a Animation) -> Self {
        Self {
            material_name: &animation.material_name,
            material_name_bytes: animation.material_name_bytes.as_deref(),
            slot: animation.slot,
        }
    }
}

fn check_set(set: Set, rotations: &RotationCheck) -> Result<()> {
    let count = set.animations.len();
    if count > MAX_ANIMATIONS {
        let cause = format!("there are {count}, and a BTK holds {MAX_ANIMATIONS}; split them over several files");
        return Err(does_not_fit(cause).at(set.name));
    }
    for (place, animation) in set.iter() {
        check_animation(animation, place, rotations)?;
    }
    Ok(())
}

fn check_animation(animation: &Animation, place: Place, rotations: &RotationCheck) -> Result<()> {
    animation.encoded_name().at(format_args!("{place}.material_name"))?;
    if !animation.center.into_iter().all(f32::is_finite) {
        return Err(not_a_float().at(format_args!("{place}.center")));
    }
    for (channel, track) in animation.tracks() {
        for (index, key) in track.effective_keys().enumerate() {
            let checked = match channel.component {
                Component::Scale | Component::Translation => key.check_fits_f32(),
                Component::Rotation => rotations.check_key(key),
            };
            checked.at(format_args!("{place}.{}[{index}]", channel.name))?;
        }
    }
    Ok(())
}
