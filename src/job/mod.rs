//! What the server and the command line call: files and options in, a checked [`Prepared`](crate::Prepared) out.

mod archive;
mod bake;
mod baked_model;
mod btk;
pub mod extension;
mod inputs;
pub mod inspection;
mod load;
mod pairing;
#[cfg(feature = "cli")]
mod patterns;
#[cfg(feature = "server")]
mod preview;
mod replace;
mod sampler;
mod settings;

pub use archive::{PackOptions, UnpackOptions, pack, unpack};
pub use bake::{Bake, BakeJob, bake, bake_file};
pub use baked_model::{BakedModel, SkinWeights};
pub use btk::{BtkFormat, BtkOptions, convert_btk};
pub use inputs::Inputs;
pub use inspection::inspect;
pub use load::LoadedModel;
#[cfg(feature = "cli")]
pub use patterns::UnmatchedPatterns;
#[cfg(feature = "server")]
pub use preview::{Preview, PreviewOptions, preview};
#[cfg(feature = "cli")]
pub use replace::{Replacing, is_btk_glb};
pub use sampler::{Frame, Sampler};

/// What the server publishes about the results, and needs to know of their memory.
#[cfg(feature = "server")]
pub use crate::export::{batch_memory, formats_with, json::BakedDocument};
