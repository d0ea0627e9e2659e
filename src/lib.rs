//! Bakes animated glTF models into integer vertex frames, and converts BTK texture animations.

mod bake;
mod bridge;
pub mod btk;
mod budget;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
mod export;
mod gltf;
mod input;
mod job;
mod json;
mod math;
mod model;
mod output;
mod parallel;
#[cfg(feature = "server")]
pub mod server;
#[cfg(feature = "server")]
mod signals;
mod text;
mod warning;

pub use bake::{Axes, BakeOptions, ColorSpace, Format};
pub use budget::{Budget, Limits};
pub use error::{Error, ErrorCode, Result};
pub use input::{Kind, NamedFile, Source};
pub use job::inspection::{self, Inspection};
pub use job::{Bake, BtkFormat, BtkOptions, Frame, bake_file, convert_btk, inspect};
pub use output::Prepared;
pub use warning::Warning;
