//! The loop mode and the duration, which every animation file has.

use crate::WarningCode;
use crate::warning::Warnings;

/// The loop mode that repeats for ever.
pub const DEFAULT_LOOP_MODE: u8 = 2;
const LAST_LOOP_MODE: u8 = 4;
/// Games read the duration as an i16.
pub const MAX_DURATION: u16 = i16::MAX as u16;

/// Warns of a loop mode or a duration that a file holds but games do not play.
pub fn warn(loop_mode: u8, duration: u16, warnings: &mut Warnings) {
    if loop_mode > LAST_LOOP_MODE {
        let message = format!("loop_mode: games know 0 to {LAST_LOOP_MODE}; with {loop_mode} the frame only counts on");
        warnings.add(WarningCode::LoopMode, message);
    }
    if duration > MAX_DURATION {
        let message = format!("duration: games read {duration} as negative; {MAX_DURATION} is the most");
        warnings.add(WarningCode::Duration, message);
    }
}
