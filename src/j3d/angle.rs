//! Rotations, which are stored as i16 steps. A file's angle scale sets the size of a step.

use std::ops::RangeInclusive;

use super::does_not_fit;
use super::track::{Key, Segment, Track, is_i16, not_a_float};
use crate::warning::Warnings;
use crate::{Result, WarningCode};

/// How many steps an i16 holds each way. At an angle scale of 0 they make half a turn.
const STEPS_EACH_WAY: f64 = 32768.0;
/// Games shift the steps left by the angle scale and keep 16 bits, so any other scale leaves nothing.
const PLAYABLE_SCALES: RangeInclusive<i8> = 0..=15;

pub fn degrees_per_step(angle_scale: i8) -> f64 {
    libm::scalbn(180.0 / STEPS_EACH_WAY, angle_scale.into())
}

/// Cuts the fraction off and keeps the low 16 bits, as games do.
pub fn wrap_steps(steps: f64) -> i16 {
    steps as i64 as i16
}

/// A rotation track's angle at `frame` as games compute it, in degrees from -180 up to 180.
pub fn played_degrees(track: &Track, angle_scale: i8, frame: f64) -> f64 {
    let Some(Segment { from, to }) = track.segment_at(frame) else { return 0.0 };
    let step = degrees_per_step(angle_scale);
    let stored = Segment { from: from.in_steps(step), to: to.in_steps(step) };
    let steps = wrap_steps(stored.value_at(frame));
    let shifted = steps.checked_shl(angle_scale.cast_unsigned().into()).unwrap_or(0);
    f64::from(shifted) * degrees_per_step(0)
}

/// Warns of an angle scale that a file holds but games do not play.
pub fn warn(angle_scale: i8, warnings: &mut Warnings) {
    if !PLAYABLE_SCALES.contains(&angle_scale) {
        let message = format!("angle_scale: games know 0 to 15; with {angle_scale} they lose every rotation");
        warnings.add(WarningCode::AngleScale, message);
    }
}

/// The least and the greatest of some angles and 0, in degrees.
#[derive(Clone, Copy, Default)]
pub struct AngleRange {
    low: f64,
    high: f64,
}

impl AngleRange {
    pub fn of(angles: impl IntoIterator<Item = f64>) -> Self {
        let mut range = Self::default();
        for degrees in angles {
            range.low = degrees.min(range.low);
            range.high = degrees.max(range.high);
        }
        range
    }

    /// The range of the values and tangents that these rotation tracks store.
    pub fn of_tracks<'a>(tracks: impl IntoIterator<Item = &'a Track>) -> Self {
        let keys = tracks.into_iter().flat_map(Track::effective_keys);
        Self::of(keys.flat_map(|key| [key.value, key.tangent_in, key.tangent_out]))
    }

    /// The smallest angle scale, from `least` up, that holds the whole range.
    pub fn fitting_scale(self, least: i8) -> Option<i8> {
        (least..=i8::MAX).find(|&angle_scale| {
            let step = degrees_per_step(angle_scale);
            angle_fits(self.low, step) && angle_fits(self.high, step)
        })
    }
}

/// Refuses the rotation keys that one file cannot store.
pub struct RotationCheck {
    angle_scale: i8,
    step: f64,
    /// The range of all the file's rotations, so that a refusal can name an angle scale that fits them all.
    range: AngleRange,
}

impl RotationCheck {
    pub fn new(angle_scale: i8, range: AngleRange) -> Self {
        Self { angle_scale, step: degrees_per_step(angle_scale), range }
    }

    pub fn check_key(&self, key: Key) -> Result<()> {
        if !key.is_finite() {
            return Err(not_a_float());
        }
        if !is_i16(key.frame) {
            return Err(does_not_fit(format_args!(
                "frame {:?} is not a whole number from -32768 to 32767, as a rotation's must be",
                key.frame
            )));
        }
        self.check_angle("an angle", key.value)?;
        self.check_angle("a tangent", key.tangent_in)?;
        self.check_angle("a tangent", key.tangent_out)
    }

    fn check_angle(&self, what: &str, degrees: f64) -> Result<()> {
        if angle_fits(degrees, self.step) {
            return Ok(());
        }
        let end = self.step * STEPS_EACH_WAY;
        let remedy = match self.range.fitting_scale(self.angle_scale) {
            Some(fitting) => format!("set `angle_scale` to {fitting}, the smallest that fits"),
            None => "no `angle_scale` fits it".into(),
        };
        Err(does_not_fit(format_args!(
            "{what} of {degrees:?} degrees is past `angle_scale` {}, which holds -{end:?} to just under {end:?}; {remedy}",
            self.angle_scale
        )))
    }
}

fn angle_fits(degrees: f64, step: f64) -> bool {
    is_i16((degrees / step).round())
}
