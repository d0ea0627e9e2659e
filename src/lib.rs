//! Bakes animated glTF models into integer vertex frames, and converts Nintendo's J3D animations, such as BTK.
//!
//! | to | use |
//! |---|---|
//! | bake a path to a path | [`bake_file`] |
//! | write a bake to any [`std::io::Write`] | [`Source`], then [`bake()`] |
//! | also read its integer frames, one at a time | [`Bake`] |
//! | import into an engine: floats or integers into your own buffers, with no format | [`BakedModel`]; see `examples/importer.rs` |
//! | load once, and export several times | [`LoadedModel`] |
//! | describe a file | [`inspect`] |
//! | convert a J3D animation, its JSON or a glTF's texture animation | [`convert_btk`] |
//! | take the animations out of an archive, and put them back | [`unpack`], [`pack`] |
//! | read, edit, sample and write a BTK as typed data | [`btk`] |
//!
//! Each job gets a [`Budget`], which holds it to its [`Limits`] and can cancel it. Work runs on rayon's global pool.
//!
//! The features `server` and `cli` are on by default. The library needs neither. So are `draco`, `ktx2` and
//! `meshopt`, the decoders of compressed models and textures.

#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "some helpers serve only the interfaces; a full build finds dead code")
)]

mod bake;
mod budget;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compression;
mod error;
mod export;
#[cfg(feature = "server")]
mod flags;
mod gltf;
mod input;
mod j3d;
mod job;
mod json;
mod math;
mod model;
mod names;
mod options;
mod output;
mod parallel;
mod render;
#[cfg(feature = "server")]
pub mod server;
#[cfg(feature = "server")]
mod signals;
mod text;
mod warning;

/// The glTF builder, for `examples/make_sample`. It is not part of the supported API.
#[doc(hidden)]
pub mod gltf_builder {
    pub use crate::gltf::{Builder, schema};
}

pub use budget::{Budget, Limit, Limits};
pub use error::{Error, ErrorCode, Position, Remedy, Result};
pub use export::json::entries::{BindLocal, ClipEntry, JointEntry, PartEntry};
pub use gltf::AlphaMode;
pub use input::{AnimationType, Kind, NamedFile, Source};
pub use j3d::btk;
pub use job::inspection::{self, Inspection};
pub use job::{Bake, BakedModel, Frame, LoadedModel, Sampler, SkinWeights};
pub use job::{BtkFormat, BtkOptions, PackOptions, UnpackOptions, bake, bake_file, convert_btk, inspect, pack, unpack};
pub use options::{Axes, BakeOptions, ColorSpace, Format, View};
pub use output::Prepared;
pub use warning::{Warning, WarningCode};
