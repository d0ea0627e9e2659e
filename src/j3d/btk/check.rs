//! What a BTK cannot hold, which is refused, and what a game would play wrongly, which gets a warning.

use foldhash::HashMap;

use super::binary::encode_name;
use super::{Animation, Btk, Key, Motion, degrees_per_step};
use crate::error::At;
use crate::warning::Warnings;
use crate::{Error, ErrorCode, Result, Warning, WarningCode};

/// The header counts three axis records an animation in a u16.
const MOST_ANIMATIONS: usize = u16::MAX as usize / 3;
/// Games pass over an animation with this slot.
const SKIPPED_SLOT: u8 = 0xFF;

pub(super) fn does_not_fit(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::DoesNotFit, cause)
}

fn fits_i16(whole: f64) -> bool {
    f64::from(whole as i16) == whole
}

fn angle_fits(degrees: f64, angle_scale: i8) -> bool {
    fits_i16((degrees / degrees_per_step(angle_scale)).round())
}

/// The numbers that are stored of each key: of a lone key, only its value.
fn stored_keys(keys: &[Key]) -> impl Iterator<Item = Key> {
    keys.iter().map(|&key| if keys.len() == 1 { Key::new(0.0, key.value, 0.0) } else { key })
}

impl Btk {
    /// The smallest angle scale, from `least` up, that holds every rotation.
    pub(crate) fn fitting_angle_scale(&self, least: i8) -> Option<i8> {
        let tracks = self.animations.iter().chain(&self.post_animations).flat_map(|animation| &animation.rotation);
        let angles = tracks
            .flat_map(|track| stored_keys(&track.keys))
            .flat_map(|key| [key.value, key.tangent_in, key.tangent_out]);
        let (low, high) = angles.fold((0.0, 0.0), |(low, high), angle| (angle.min(low), angle.max(high)));
        (least..=i8::MAX).find(|&scale| angle_fits(low, scale) && angle_fits(high, scale))
    }

    pub(crate) fn check(&self) -> Result<()> {
        for (set, animations) in self.sets() {
            if animations.len() > MOST_ANIMATIONS {
                let cause = format!(
                    "there are {}, and a BTK holds {MOST_ANIMATIONS}; split them over several files",
                    animations.len()
                );
                return Err(does_not_fit(cause).at(set));
            }
            for (index, animation) in animations.iter().enumerate() {
                encode_name(animation).at(format_args!("{set}[{index}].material_name"))?;
                if !animation.center.iter().all(|number| number.is_finite()) {
                    return Err(not_a_float().at(format_args!("{set}[{index}].center")));
                }
                for (name, motion, track) in animation.tracks() {
                    for (k, key) in stored_keys(&track.keys).enumerate() {
                        self.check_key(key, motion).at(format_args!("{set}[{index}].{name}[{k}]"))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn check_key(&self, key: Key, motion: Motion) -> Result<()> {
        let finite =
            |number: &f64| if motion == Motion::Rotation { number.is_finite() } else { (*number as f32).is_finite() };
        if !key.numbers().iter().all(finite) {
            return Err(not_a_float());
        }
        if motion != Motion::Rotation {
            return Ok(());
        }
        if !fits_i16(key.frame) {
            return Err(does_not_fit(format_args!(
                "frame {:?} is not a whole number from -32768 to 32767, as a rotation's must be",
                key.frame
            )));
        }
        let named = [("an angle", key.value), ("a tangent", key.tangent_in), ("a tangent", key.tangent_out)];
        let Some((what, degrees)) = named.into_iter().find(|&(_, degrees)| !angle_fits(degrees, self.angle_scale))
        else {
            return Ok(());
        };
        let (scale, end) = (self.angle_scale, degrees_per_step(self.angle_scale) * 32768.0);
        let remedy = match self.fitting_angle_scale(scale) {
            Some(fitting) => format!("set `angle_scale` to {fitting}, the smallest that fits"),
            None => "no `angle_scale` fits it".into(),
        };
        Err(does_not_fit(format_args!(
            "{what} of {degrees:?} degrees is past `angle_scale` {scale}, which holds -{end:?} to just under {end:?}; {remedy}"
        )))
    }

    /// What the file can hold but a game would play wrongly.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Warnings::default();
        if self.loop_mode > 4 {
            warnings.add(
                WarningCode::LoopMode,
                format_args!("loop_mode: games know 0 to 4; with {} the frame only counts on", self.loop_mode),
            );
        }
        if self.duration > i16::MAX as u16 {
            warnings.add(
                WarningCode::Duration,
                format_args!("duration: games read {} as negative; 32767 is the most", self.duration),
            );
        }
        if !(0..=15).contains(&self.angle_scale) {
            warnings.add(
                WarningCode::AngleScale,
                format_args!("angle_scale: games know 0 to 15; with {} they lose every rotation", self.angle_scale),
            );
        }
        let mut users = HashMap::default();
        for (index, animation @ Animation { material_name, slot, .. }) in self.animations.iter().enumerate() {
            let first = *users.entry((material_name, &animation.material_name_bytes, slot)).or_insert(index);
            if first != index && *slot != SKIPPED_SLOT {
                let message = format_args!(
                    "animations[{index}]: animations[{first}] also drives slot {slot} of {material_name:?}; only one plays"
                );
                warnings.add(WarningCode::SameMaterialAndSlot, message);
            }
            for (name, _, track) in animation.tracks() {
                if let Some(k) = track.keys.array_windows().position(|[earlier, later]| later.frame < earlier.frame) {
                    let message = format_args!(
                        "animations[{index}].{name}[{}]: its frame is before the last key's; sort the keys",
                        k + 1
                    );
                    warnings.add(WarningCode::KeysOutOfOrder, message);
                }
            }
        }
        warnings.finish()
    }
}

fn not_a_float() -> Error {
    does_not_fit("a number is NaN, infinite, or too large for a 32-bit float")
}
