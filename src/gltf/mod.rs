//! The glTF file format: its container, accessors, decoders and a small writer.
//!
//! Nothing here trusts the file, and nothing outside uses the `gltf` crate.

mod accessor;
mod animation;
mod container;
mod draco;
mod extensions;
mod image;
mod material;
mod meshopt;
mod primitive;
pub mod schema;
mod writer;

use std::sync::OnceLock;

use bytes::Bytes;

pub use accessor::SparseVectors;
pub use animation::{Curve, Interpolation, Property, Target};
pub use image::{EncodedImage, Pixels};
pub use material::{TextureUse, UvTransform, Wrap};
pub use primitive::PrimitiveReader;
pub use writer::GlbWriter;

use crate::budget::Reservation;
use crate::error::At;
use crate::{Budget, Error, Kind, Result, Source};

/// A parsed file. Its buffers are found and decoded when they are first needed.
pub struct Document<'a> {
    pub root: schema::Root,
    pub budget: &'a Budget,
    source: &'a Source,
    binary_chunk: Option<Bytes>,
    buffers: Vec<OnceLock<Result<Bytes>>>,
    decompressed_views: Vec<OnceLock<Result<Bytes>>>,
    _memory: Reservation,
}

/// The item that an index in the file refers to.
pub fn lookup<'a, T>(items: &'a [T], index: usize, list: &str) -> Result<&'a T> {
    items
        .get(index)
        .ok_or_else(|| Error::broken(format_args!("{list}[{index}] does not exist; there are {}", items.len())))
}

impl<'a> Document<'a> {
    pub fn open(source: &'a Source, budget: &'a Budget) -> Result<Self> {
        let (json, binary_chunk) = match source.kind() {
            Kind::Glb => container::split_glb(source.bytes())?,
            Kind::Gltf | Kind::Json => (source.bytes().clone(), None),
            other => return Err(other.refuse("a glTF model")),
        };
        let mut memory = budget.reservation();
        let root = container::parse(&json, budget, &mut memory)?;
        extensions::check_required(&root.extensions_required)?;
        let buffers = vec![OnceLock::new(); root.buffers.len()];
        let decompressed_views = vec![OnceLock::new(); root.buffer_views.len()];
        Ok(Self { root, budget, source, binary_chunk, buffers, decompressed_views, _memory: memory })
    }

    fn buffer(&self, index: usize) -> Result<&Bytes> {
        let buffer = lookup(&self.root.buffers, index, "buffers")?;
        let load = || match buffer.uri.as_deref().filter(|uri| !uri.is_empty()) {
            None => self
                .binary_chunk
                .clone()
                .filter(|_| index == 0)
                .ok_or_else(|| Error::broken("it has no data and no uri")),
            Some(uri) => self.side_file(uri)?.ok_or_else(|| Error::broken(missing(uri))),
        };
        self.buffers[index].get_or_init(|| load().at(format_args!("buffers[{index}]"))).as_ref().map_err(Error::clone)
    }

    fn side_file(&self, uri: &str) -> Result<Option<Bytes>> {
        self.source.resolve(uri, self.budget)
    }

    fn buffer_range(&self, index: usize, offset: u64, length: u64) -> Result<&[u8]> {
        let (buffer, end) = (self.buffer(index)?, offset.saturating_add(length));
        // A pointer in place of the data is the usual cause of a short buffer, and may even be long enough.
        if buffer.starts_with(b"version https://git-lfs") {
            return Err(Error::broken(format_args!("buffers[{index}] is {}", Kind::of(buffer))));
        }
        if end > buffer.len() as u64 {
            let size = buffer.len();
            return Err(Error::broken(format_args!(
                "it ends at byte {end} of buffers[{index}], which is cut off at {size}"
            )));
        }
        Ok(&buffer[offset as usize..end as usize])
    }

    /// A buffer view's bytes, which keep their buffer alive.
    fn shared_view(&self, index: usize) -> Result<Bytes> {
        let (bytes, _) = self.view(index)?;
        let owner = match self.decompressed_views[index].get() {
            Some(Ok(decompressed)) => decompressed,
            _ => self.buffer(self.root.buffer_views[index].buffer.value())?,
        };
        Ok(owner.slice_ref(bytes))
    }

    /// A buffer view's bytes, and its stride if it has one.
    fn view(&self, index: usize) -> Result<(&[u8], Option<usize>)> {
        let view = lookup(&self.root.buffer_views, index, "bufferViews")?;
        let bytes = match meshopt::extension_of(view) {
            Some(extension) => self.decompressed_views[index]
                .get_or_init(|| meshopt::decompress(self, extension))
                .as_deref()
                .map_err(Error::clone),
            None => self.buffer_range(view.buffer.value(), view.byte_offset.unwrap_or_default().0, view.byte_length.0),
        };
        Ok((
            bytes.at(format_args!("bufferViews[{index}]"))?,
            view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0),
        ))
    }
}

fn missing(uri: &str) -> String {
    format!("{uri:?} is missing; put it beside the model, or upload it with the model (a URL is never fetched)")
}
