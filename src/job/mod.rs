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
mod replace;
mod sampler;
mod settings;

pub use archive::{PackOptions, UnpackOptions, open as open_archive, pack, unpack};
pub use bake::{Bake, BakeJob, bake, bake_file};
pub use baked_model::{BakedModel, SkinWeights};
pub use btk::{BtkFormat, BtkOptions, convert_btk};
pub use inputs::Inputs;
pub use inspection::inspect;
pub use load::LoadedModel;
pub use replace::{Replacing, is_btk_glb};
pub use sampler::{Frame, Sampler};
