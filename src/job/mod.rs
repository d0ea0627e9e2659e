//! What the server and the command line call: files and options in, a checked [`Prepared`](crate::Prepared) out.

mod bake;
mod btk;
mod inputs;
mod inspect;
pub mod inspection;
#[cfg(feature = "cli")]
mod patterns;

pub use bake::{Bake, Frame, bake_file};
pub use btk::{BtkFormat, BtkOptions, convert_btk};
pub use inputs::Inputs;
pub use inspect::inspect;
#[cfg(feature = "cli")]
pub use patterns::UnmatchedPatterns;

/// What the server publishes about the results, and needs to know of their memory.
#[cfg(feature = "server")]
pub use crate::{
    btk::json::{SampledFrames, schema as btk_schema},
    export::{BakedDocument, batch_memory},
};
