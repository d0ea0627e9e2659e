//! Refuses the keys that an encoding cannot store. Nothing is clamped or wrapped.

use super::Key;
use crate::j3d::does_not_fit;
use crate::{Error, Result};

/// A stepped track's number of frames is a u16.
const LAST_STEPPED_FRAME: f64 = (u16::MAX - 1) as f64;

impl Key {
    pub(in crate::j3d) fn check_fits_f32(self) -> Result<()> {
        if self.rounded_to_f32().is_finite() { Ok(()) } else { Err(not_a_float()) }
    }

    /// Checks a colour's key. Tangents are rounded, but not a value, whose fraction may be meant as a part of 1.
    pub(in crate::j3d) fn check_fits_i16(self) -> Result<()> {
        let refuse = |what: &str, number: f64, hint: &str| {
            Err(does_not_fit(format_args!("{what} {number:?} is not a whole number from -32768 to 32767{hint}")))
        };
        if !is_i16(self.frame) {
            return refuse("frame", self.frame, "");
        }
        if !is_i16(self.value) {
            return refuse("the value", self.value, "; a colour goes from 0 to 255");
        }
        match [self.tangent_in, self.tangent_out].into_iter().find(|tangent| !is_i16(tangent.round())) {
            Some(tangent) => refuse("the tangent", tangent, ""),
            None => Ok(()),
        }
    }

    /// Checks a key of a stepped track, which follows one at `earlier_frame`.
    pub(in crate::j3d) fn check_fits_steps(self, earlier_frame: f64, value_bytes: usize) -> Result<()> {
        let Self { frame, value, .. } = self;
        let highest_value = f64::from((1_u32 << (8 * value_bytes)) - 1);
        if !is_whole_up_to(frame, LAST_STEPPED_FRAME) {
            return Err(does_not_fit(format_args!(
                "frame {frame} is not a whole number from 0 to {LAST_STEPPED_FRAME}"
            )));
        }
        if frame < earlier_frame {
            return Err(does_not_fit("its frame is before the last key's; sort the keys"));
        }
        if !is_whole_up_to(value, highest_value) {
            return Err(does_not_fit(format_args!(
                "the value {value} is not a whole number from 0 to {highest_value}"
            )));
        }
        Ok(())
    }
}

pub fn is_i16(number: f64) -> bool {
    f64::from(number as i16) == number
}

fn is_whole_up_to(number: f64, highest: f64) -> bool {
    number.fract() == 0.0 && (0.0..=highest).contains(&number)
}

/// The refusal to write a number that no f32 holds.
pub fn not_a_float() -> Error {
    does_not_fit("a number is NaN, infinite, or too large for a 32-bit float")
}
