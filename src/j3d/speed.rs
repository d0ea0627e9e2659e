//! Makes an animation play faster or slower.

use super::angle::wrap_steps;
use super::track::{Encoding, Fit, Key, Precision, Track};
use super::{MAX_DURATION, does_not_fit};
use crate::budget::Reservation;
use crate::warning::Warnings;
use crate::{Budget, Result, WarningCode};

/// A number this near to a whole one counts as whole. Dividing by 0.1 is not exact.
const NOISE: f64 = 1e-9;
/// A track of whole numbers that is fitted again stays within this many steps of what it played.
const WHOLE_TOLERANCE: f64 = 1.0;
/// What a frame costs in memory as a sample and as a key, with its text.
const BYTES_PER_FRAME: usize = 192;
/// The steps of work in fitting one frame.
const WORK_PER_FRAME: u64 = 32;

/// A change of speed for one file.
pub struct Retiming {
    pub duration: u16,
    /// How many of the old frames pass in a new one.
    speed: f64,
}

impl Retiming {
    /// The duration is a whole number, and the keys must end with it for a loop to close. So `speed` may be rounded.
    pub fn new(old_duration: u16, speed: f64, warnings: &mut Warnings) -> Result<Self> {
        if old_duration == 0 {
            return Ok(Self { duration: 0, speed });
        }
        let exact = f64::from(old_duration) / speed;
        let duration = exact.round().max(1.0);
        if duration > MAX_DURATION.into() {
            let cause =
                format!("at this `speed` it would last {duration} frames, and games play {MAX_DURATION} at most");
            return Err(does_not_fit(cause).at("duration"));
        }
        let speed = f64::from(old_duration) / duration;
        if !is_whole(exact) {
            let message = format!("duration: {exact:.2} frames are rounded to {duration}, so the speed is {speed:.3}");
            warnings.add(WarningCode::SpeedRounded, message);
        }
        Ok(Self { duration: duration as u16, speed })
    }

    pub fn apply(
        &self,
        track: &mut Track,
        encoding: Encoding,
        budget: &Budget,
        memory: &mut Reservation,
    ) -> Result<()> {
        if track.keys.len() < 2 {
            return Ok(());
        }
        track.keys = match encoding {
            Encoding::Float => track.keys.iter().map(|&key| self.moved(key).rounded_to_f32()).collect(),
            Encoding::Angle { step } => {
                let in_steps = Track::new(Vec::from_iter(track.keys.iter().map(|key| key.in_steps(step))));
                // Wrapping changes an angle by whole turns only.
                let keys = self.whole_keys(&in_steps, wrap_steps, budget, memory)?;
                keys.into_iter().map(|key| key.in_degrees(step)).collect()
            }
            Encoding::Whole => self.whole_keys(track, |value| value as i16, budget, memory)?,
            Encoding::Steps { .. } => self.step_keys(track, memory)?,
        };
        Ok(())
    }

    pub fn new_frame(&self, old_frame: f64) -> f64 {
        old_frame / self.speed
    }

    fn moved(&self, key: Key) -> Key {
        Key {
            frame: self.new_frame(key.frame),
            value: key.value,
            tangent_in: key.tangent_in * self.speed,
            tangent_out: key.tangent_out * self.speed,
        }
    }

    /// The track's own keys, moved, if they still fit i16s. Otherwise new keys through the value of each frame.
    fn whole_keys(
        &self,
        track: &Track,
        to_i16: impl Fn(f64) -> i16,
        budget: &Budget,
        memory: &mut Reservation,
    ) -> Result<Vec<Key>> {
        let moved: Vec<Key> = track.keys.iter().map(|&key| self.moved(key)).collect();
        let fits = |number: f64| is_whole(number) && number.abs() <= i16::MAX.into();
        if moved.iter().all(|key| fits(key.frame) && fits(key.tangent_in) && fits(key.tangent_out)) {
            return Ok(moved.into_iter().map(Key::rounded_to_whole).collect());
        }

        let last_key_frame = moved.iter().map(|key| key.frame).fold(1.0, f64::max);
        let last_frame = (last_key_frame - NOISE).ceil().min(MAX_DURATION.into()) as usize;
        memory.add(last_frame, BYTES_PER_FRAME, "changing the speed")?;
        budget.spend(last_frame as u64 * WORK_PER_FRAME, "changing the speed", "use a smaller file")?;
        let sample = |frame: usize| track.value_at(self.old_frame(frame)).map_or(0.0, |value| to_i16(value).into());
        let samples = (0..=last_frame).map(sample).collect();
        let fit = Fit { tolerance: WHOLE_TOLERANCE, precision: Precision::Whole };
        let keys = fit.keys(&[samples], []).concat();
        memory.release(last_frame.saturating_sub(keys.len()), BYTES_PER_FRAME);
        Ok(keys)
    }

    /// The old frame that a new one shows. It is exact where it is whole, since a track may jump there.
    fn old_frame(&self, frame: usize) -> f64 {
        let old_frame = frame as f64 * self.speed;
        if is_whole(old_frame) { old_frame.round() } else { old_frame }
    }

    /// The keys of a stepped track, each moved to the first new frame that is not before it.
    fn step_keys(&self, track: &Track, memory: &mut Reservation) -> Result<Vec<Key>> {
        let mut keys: Vec<Key> = Vec::new();
        for key in &track.keys {
            let frame = (self.new_frame(key.frame) - NOISE).ceil().max(0.0);
            keys.pop_if(|last| last.frame == frame);
            keys.push(Key::new(frame, key.value, 0.0));
        }
        let frame_count = keys.last().map_or(0, |last| last.frame as usize);
        memory.add(frame_count, size_of::<f32>(), "changing the speed")?;
        Ok(keys)
    }
}

fn is_whole(number: f64) -> bool {
    (number - number.round()).abs() <= NOISE
}
