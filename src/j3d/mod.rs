//! Nintendo's J3D files, of the GameCube and the Wii.
//!
//! [`btk`] is the texture animation, and `tabled` the five other types. `model` and `rarc` are what animations play on
//! and ship in. The other modules hold what the animations share, and know none of them.

pub mod btk;

mod angle;
mod animation;
mod binding;
mod container;
mod json;
mod model;
mod names;
mod playback;
mod pool;
pub mod rarc;
mod speed;
pub mod tabled;
mod track;

use std::fmt;

pub use animation::AnimationFile;
#[cfg(feature = "server")]
pub use animation::json_schema;
pub use binding::{NamedModel, Need, compare_needs};
pub use model::J3dModel;

use crate::{Error, ErrorCode};

/// The refusal for what is sound, but cannot be stored.
fn does_not_fit(cause: impl fmt::Display) -> Error {
    Error::new(ErrorCode::DoesNotFit, cause)
}

/// An item of one of the JSON's lists, which reads `animations[2]`. Messages about a binary file use it too.
#[derive(Clone, Copy)]
pub struct Place {
    list: &'static str,
    index: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}[{}]", self.list, self.index)
    }
}
