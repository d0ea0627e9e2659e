//! Nintendo's J3D files, of the GameCube and the Wii.
//!
//! Each kind of file has a module, such as [`btk`]. The other modules hold what the kinds share, and know none of them.

pub mod btk;

mod angle;
mod container;
mod json;
mod names;
mod playback;
mod pool;
mod track;

use std::fmt;

use crate::{Error, ErrorCode};

/// The refusal for what is sound, but cannot be stored.
fn does_not_fit(cause: impl fmt::Display) -> Error {
    Error::new(ErrorCode::DoesNotFit, cause)
}

/// An item of one of the JSON's lists, which reads `animations[2]`. Messages about a binary file use it too.
#[derive(Clone, Copy)]
struct Place {
    list: &'static str,
    index: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}[{}]", self.list, self.index)
    }
}
