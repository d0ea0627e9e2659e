//! Nintendo's J3D files, of the GameCube and the Wii.
//!
//! `animation` reads and writes all six types of animation, and [`btk`] shows a BTK as typed data. `model` and `rarc`
//! are what animations play on and ship in. The other modules are parts that know no type of animation.

pub mod btk;

mod angle;
mod animation;
mod binding;
mod container;
mod model;
mod names;
pub mod rarc;
mod speed;
mod track;
mod uv_matrix;

use std::fmt;

pub use animation::{AnimationFile, Record};
pub use binding::{NamedModel, Need, compare_needs};
pub use model::J3dModel;

use crate::{Error, ErrorCode};

/// The loop mode that repeats for ever.
const DEFAULT_LOOP_MODE: u8 = 2;
/// Games read the duration as an i16.
const MAX_DURATION: u16 = i16::MAX as u16;

/// The refusal for a valid value that the binary form cannot store.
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
