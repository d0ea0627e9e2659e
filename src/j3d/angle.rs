//! Rotations, which are stored as i16 steps. A file's angle scale sets the size of a step.

use super::track::{Track, interpolate, is_i16};

/// How many steps an i16 holds each way. At an angle scale of 0 they make half a turn.
pub const STEPS_EACH_WAY: f64 = 32768.0;

pub fn degrees_per_step(angle_scale: i8) -> f64 {
    libm::scalbn(180.0 / STEPS_EACH_WAY, angle_scale.into())
}

/// Cuts the fraction off and keeps the low 16 bits, as games do.
pub fn wrap_steps(steps: f64) -> i16 {
    steps as i64 as i16
}

/// A rotation track's angle at `frame` as games compute it, in degrees from -180 up to 180.
pub fn played_degrees(track: &Track, angle_scale: i8, frame: f64) -> f64 {
    let Some(keys) = track.keys_around(frame) else { return 0.0 };
    let step = degrees_per_step(angle_scale);
    let stored = keys.map(|key| key.in_steps(step));
    let steps = wrap_steps(interpolate(stored, frame));
    let shifted = steps.checked_shl(angle_scale.cast_unsigned().into()).unwrap_or(0);
    f64::from(shifted) * degrees_per_step(0)
}

/// The smallest angle scale, from `least` up, that holds all the `angles`, which are in degrees.
pub fn fitting_scale(angles: impl IntoIterator<Item = f64>, least: i8) -> Option<i8> {
    let mut lowest = 0.0;
    let mut highest = 0.0;
    for degrees in angles {
        lowest = degrees.min(lowest);
        highest = degrees.max(highest);
    }
    (least..=i8::MAX).find(|&angle_scale| {
        let step = degrees_per_step(angle_scale);
        angle_fits(lowest, step) && angle_fits(highest, step)
    })
}

pub fn angle_fits(degrees: f64, step: f64) -> bool {
    is_i16((degrees / step).round())
}
