//! The parts from which each kind's JSON is read and written.

mod line;
mod members;
mod scalars;
mod steps;
mod track;
mod unknown_keys;
mod writer;

use std::fmt::Display;

use serde::de::DeserializeOwned;

pub use members::Members;
pub use scalars::{Hex, Whole};
pub use steps::JsonSteps;
pub use track::JsonTrack;
pub use unknown_keys::{KnownKey, UnknownKeys};
pub use writer::JsonWriter;

use crate::budget::Reservation;
use crate::json::ParsedCost;
use crate::{Budget, Error, Result, input};

/// What an animation and a key cost in memory, both as parsed and as converted.
const COST: ParsedCost = ParsedCost { per_object: 2048, per_list: 256, per_value: 32, per_byte: 3 };

#[cfg(feature = "server")]
pub const LOOP_MODE_HELP: &str =
    "0 plays once, 1 once and rewinds, 2 repeats (the default), 3 goes there and back, 4 does so for ever.";
#[cfg(feature = "server")]
pub const DURATION_HELP: &str = "The length in frames. Games know up to 32767.";

/// Adds to `memory` what `json` takes once it is parsed, with the animation that is made from it.
pub fn reserve(json: &[u8], budget: &Budget, memory: &mut Reservation) -> Result<()> {
    budget.check_cancelled()?;
    COST.reserve(json, memory)
}

/// Parses UTF-8 or UTF-16. What the result holds, and the animation that is made from it, is added to `memory`.
pub fn parse<T: DeserializeOwned>(bytes: &[u8], budget: &Budget, memory: &mut Reservation) -> Result<T> {
    reserve(bytes, budget, memory)?;
    crate::json::parse(&input::text(bytes))
}

/// The value of a key that has no default.
///
/// Such a key is parsed as optional, so that a misspelling of it is reported as that, and not as its absence.
pub fn required<T>(value: Option<T>, place: impl Display) -> Result<T> {
    value.ok_or_else(|| Error::broken("it is missing, and has no default").at(place))
}
