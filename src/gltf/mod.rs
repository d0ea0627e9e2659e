//! The glTF file format: its container, accessors and decoders, and the builder of every glTF that we write.
//!
//! Nothing here trusts the file, and nothing outside uses the `gltf` crate. `builder` and `schema` are hidden from the
//! documentation because only an example uses them from outside this crate.

mod accessor;
mod animation;
#[doc(hidden)]
mod builder;
mod container;
mod curve;
#[cfg_attr(not(feature = "draco"), path = "without_draco.rs")]
mod draco;
mod encoding;
mod extensions;
mod image;
mod lenient;
mod material;
mod material_json;
mod material_set;
#[cfg(feature = "meshopt")]
mod meshopt;
mod primitive;
#[doc(hidden)]
pub mod schema;
mod vrm;

use std::sync::OnceLock;

use bytes::Bytes;

pub use accessor::SparseVectors;
pub use animation::{Property, Target};
pub use builder::Builder;
pub use container::Gltf;
pub use curve::{Curve, Interpolation, KeyPosition, unit_rotation};
pub use image::{DecodingCost, EncodedImage, Images, Pixels, TexelPlace, Unusable};
pub use material::{AlphaMode, Material, TextureUse, UvTransform, Wrap};
pub use material_json::LAST_UV_SET;
pub use material_set::{EmbeddedMaterial, EmbeddedMaterials, LeftOutProperty, MaterialSet};
pub use primitive::PrimitiveReader;
pub use vrm::{Expression, ExpressionBind, OVERRIDE_GROUPS, Override};

use crate::budget::Reservation;
use crate::error::At;
use crate::{Budget, Error, Kind, Result, Source};
use image::CheckedImage;
#[cfg(feature = "meshopt")]
use meshopt::decompress;

const MESHOPT_EXTENSIONS: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];

/// A glTF that is open for reading. Its buffers and images are found and decoded when they are first needed.
pub struct Document<'a> {
    pub root: schema::Root,
    pub budget: &'a Budget,
    /// The user's file, which messages name and beside which side files are found.
    pub source: &'a Source,
    binary_chunk: Option<Bytes>,
    buffers: Vec<OnceLock<Result<Bytes>>>,
    decompressed_views: Vec<OnceLock<Result<Bytes>>>,
    images: Vec<OnceLock<Result<CheckedImage>>>,
    _memory: Reservation,
}

/// The item that an index in the file refers to.
pub fn lookup<'a, T>(items: &'a [T], index: usize, list: &str) -> Result<&'a T> {
    items
        .get(index)
        .ok_or_else(|| Error::broken(format_args!("{list}[{index}] does not exist; there are {}", items.len())))
}

impl<'a> Document<'a> {
    /// Parses a `.glb` or a `.gltf`, and opens it.
    pub fn open(source: &'a Source, budget: &'a Budget) -> Result<Self> {
        let mut memory = budget.reservation();
        let gltf = Gltf::parse(source, budget, &mut memory)?;
        Self::new(gltf, memory, source, budget)
    }

    /// Opens a glTF that was parsed from `source`, or built from it. `memory` is what is reserved for `gltf`.
    pub fn new(gltf: Gltf, memory: Reservation, source: &'a Source, budget: &'a Budget) -> Result<Self> {
        let Gltf { mut root, binary: binary_chunk } = gltf;
        root.asset.check_version()?;
        extensions::check_required(&root.extensions_required)?;
        root.materials.iter_mut().for_each(lenient::normalize);
        let buffers = vec![OnceLock::new(); root.buffers.len()];
        let decompressed_views = vec![OnceLock::new(); root.buffer_views.len()];
        let images = vec![OnceLock::new(); root.images.len()];
        Ok(Self { root, budget, source, binary_chunk, buffers, decompressed_views, images, _memory: memory })
    }

    fn buffer(&self, index: usize) -> Result<&Bytes> {
        let buffer = lookup(&self.root.buffers, index, "buffers")?;
        let load = || match (buffer.uri.as_deref(), &self.binary_chunk) {
            (None | Some(""), Some(chunk)) if index == 0 => Ok(chunk.clone()),
            (None | Some(""), _) => Err(Error::broken("it has no data and no uri")),
            (Some(uri), _) => self.source.resolve(uri, self.budget)?.ok_or_else(|| Error::broken(missing(uri))),
        };
        let loaded = self.buffers[index].get_or_init(|| load().at(format_args!("buffers[{index}]")));
        loaded.as_ref().map_err(Error::clone)
    }

    fn buffer_range(&self, index: usize, offset: u64, length: u64) -> Result<&[u8]> {
        let buffer = self.buffer(index)?;
        // A Git LFS pointer in place of the data is the usual cause of a short buffer, and may even be long enough.
        if buffer.starts_with(b"version https://git-lfs") {
            return Err(Error::broken(format_args!("buffers[{index}] is {}", Kind::of(buffer))));
        }
        let end = offset.saturating_add(length);
        if end > buffer.len() as u64 {
            let cause = format!("it ends at byte {end} of buffers[{index}], which is cut off at {}", buffer.len());
            return Err(Error::broken(cause));
        }
        Ok(&buffer[offset as usize..end as usize])
    }

    /// A buffer view's bytes, decompressed if need be.
    fn view(&self, index: usize) -> Result<&[u8]> {
        let view = lookup(&self.root.buffer_views, index, "bufferViews")?;
        let bytes = match MESHOPT_EXTENSIONS.into_iter().find_map(|name| view.extensions.get(name)) {
            Some(extension) => {
                let decompressed = self.decompressed_views[index].get_or_init(|| decompress(self, extension));
                decompressed.as_deref().map_err(Error::clone)
            }
            None => self.buffer_range(view.buffer, view.byte_offset, view.byte_length),
        };
        bytes.at(format_args!("bufferViews[{index}]"))
    }

    /// [`Document::view`], as bytes that can outlive the document.
    fn shared_view(&self, index: usize) -> Result<Bytes> {
        let bytes = self.view(index)?;
        let owner = match self.decompressed_views[index].get() {
            Some(Ok(decompressed)) => decompressed,
            _ => self.buffer(self.root.buffer_views[index].buffer)?,
        };
        Ok(owner.slice_ref(bytes))
    }
}

#[cfg(not(feature = "meshopt"))]
fn decompress(_: &Document, _: &serde_json::Value) -> Result<Bytes> {
    Err(lacks_feature("meshopt"))
}

#[cfg(not(all(feature = "draco", feature = "ktx2", feature = "meshopt")))]
fn lacks_feature(name: &str) -> Error {
    Error::broken(format_args!("this program was built without framekiln's feature `{name}`, which reads it"))
}

fn missing(uri: &str) -> String {
    format!("{uri:?} is missing; put it beside the model, or upload it with the model (a URL is never fetched)")
}
