//! Bakes animated glTF models into integer vertex frames, and converts Nintendo's BTK texture animations.
//!
//! | to | use |
//! |---|---|
//! | bake a path to a path | [`bake_file`] |
//! | read frames one at a time, or write to any [`std::io::Write`] | [`Source`], then [`Bake`] |
//! | describe a file | [`inspect`] |
//! | convert a BTK, its JSON or a glTF's texture animation | [`convert_btk`] |
//! | read, edit, sample and write a BTK as typed data | [`btk`] |
//!
//! Each job gets a [`Budget`], which holds it to its [`Limits`] and can cancel it. Work runs on rayon's global pool.
//!
//! The features `server` and `cli` are on by default. The library needs neither.

mod bake;
mod bridge;
pub mod btk;
mod budget;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
mod export;
#[cfg(feature = "server")]
mod flags;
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
pub use budget::{Budget, Limit, Limits};
pub use error::{Error, ErrorCode, Remedy, Result};
pub use input::{Kind, NamedFile, Source};
pub use job::inspection::{self, Inspection};
pub use job::{Bake, BtkFormat, BtkOptions, Frame, bake_file, convert_btk, inspect};
pub use output::Prepared;
pub use warning::{Warning, WarningCode};
