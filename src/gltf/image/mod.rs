//! The images of a glTF. An image's size is known from its header before any pixel is decoded.

mod decode;
mod ktx2;
mod texels;

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;

pub use decode::{DecodingCost, Pixels, Unusable};
pub use texels::TexelPlace;

use super::{Document, lookup, missing};
use crate::error::At;
use crate::{Budget, ErrorCode, Result, Source};
use decode::{Header, decode, read_header};
use texels::Texels;

/// An image file up to this size stays in memory from reading its header to decoding it.
const LARGEST_KEPT_FILE: usize = 1 << 20;

/// The media type of each image format that glTF has only through an extension, and that extension.
pub(super) const IMAGE_EXTENSIONS: [(&str, &str); 2] =
    [("image/webp", "EXT_texture_webp"), ("image/ktx2", "KHR_texture_basisu")];

/// An image whose header has been read, or the reason why the image cannot be used.
pub type CheckedImage = Result<Arc<EncodedImage>, Unusable>;

/// The images that some textures use, still encoded, by their index in the file. They may keep the whole input alive.
#[derive(Default)]
pub struct Images(BTreeMap<usize, CheckedImage>);

/// An image whose header is sound. It can outlive its [`Document`].
pub struct EncodedImage {
    index: usize,
    pub header: Header,
    pub file_size: usize,
    data: ImageData,
}

enum ImageData {
    InMemory(Bytes),
    /// A large side file is read again to be decoded, so that not all side files are in memory at once.
    SideFile {
        source: Source,
        uri: String,
    },
}

impl Images {
    /// Adds a texture's images up to the first that can be used, and returns the index of that one.
    pub fn add_first_usable(&mut self, document: &Document, choices: &[usize]) -> Result<Option<usize>> {
        for &index in choices {
            let image = document.image(index)?;
            if self.0.entry(index).or_insert(image).is_ok() {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// The first of a texture's images that can be used, or else the last. `None` if the texture has no images.
    pub fn index_for(&self, choices: &[usize]) -> Option<usize> {
        let usable = choices.iter().find(|index| matches!(self.0.get(index), Some(Ok(_))));
        usable.or(choices.last()).copied()
    }

    /// `index` must come from [`Images::index_for`].
    pub fn get(&self, index: usize) -> &CheckedImage {
        &self.0[&index]
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &CheckedImage)> {
        self.0.iter().map(|(&index, image)| (index, image))
    }
}

impl Document<'_> {
    /// An image with its header, which is read only once however many textures ask for it.
    fn image(&self, index: usize) -> Result<CheckedImage> {
        lookup(&self.images, index, "images")?.get_or_init(|| self.read_image(index)).clone()
    }

    fn read_image(&self, index: usize) -> Result<CheckedImage> {
        let image = &self.root.images[index];
        let place = format_args!("images[{index}]");
        let (bytes, uri) = match (image.buffer_view, &image.uri) {
            (Some(view), _) => (unusable_if_broken(self.shared_view(view)).at(place)?, None),
            (None, Some(uri)) => (read_uri(self.source, uri, self.budget).at(place)?, Some(uri)),
            (None, None) => (Err("it has no data and no uri".into()), None),
        };
        Ok(bytes.and_then(|bytes| {
            let header = read_header(&bytes)?;
            let file_size = bytes.len();
            let data = match uri.filter(|uri| bytes.len() > LARGEST_KEPT_FILE && !uri.starts_with("data:")) {
                Some(uri) => ImageData::SideFile { source: self.source.clone(), uri: uri.clone() },
                None => ImageData::InMemory(bytes),
            };
            Ok(Arc::new(EncodedImage { index, header, file_size, data }))
        }))
    }
}

fn read_uri(source: &Source, uri: &str, budget: &Budget) -> Result<Result<Bytes, Unusable>> {
    let resolved = source.resolve(uri, budget);
    // A side file that may not be read is refused, since the user can allow it.
    let resolved = if uri.starts_with("data:") { unusable_if_broken(resolved)? } else { Ok(resolved?) };
    Ok(resolved.and_then(|bytes| bytes.ok_or_else(|| missing(uri))))
}

fn unusable_if_broken<T>(result: Result<T>) -> Result<Result<T, Unusable>> {
    match result {
        Err(error) if error.code() == ErrorCode::BrokenFile => Ok(Err(error.to_string())),
        other => other.map(Ok),
    }
}

impl EncodedImage {
    /// The image's file.
    pub fn bytes(&self, budget: &Budget) -> Result<Result<Bytes, Unusable>> {
        let (source, uri) = match &self.data {
            ImageData::InMemory(bytes) => return Ok(Ok(bytes.clone())),
            ImageData::SideFile { source, uri } => (source, uri),
        };
        let bytes = read_uri(source, uri, budget).at(format_args!("images[{}]", self.index))?;
        Ok(bytes.and_then(|bytes| match read_header(&bytes)? == self.header {
            true => Ok(bytes),
            false => Err("it changed while it was read".into()),
        }))
    }

    /// Decodes the image. The caller reserves the memory, since it decides how many images are decoded at once.
    ///
    /// If `wanted` lists texels, the result may hold only those.
    pub fn decode(&self, wanted: Option<Vec<TexelPlace>>, budget: &Budget) -> Result<Result<Pixels, Unusable>> {
        budget.check_cancelled()?;
        Ok(self.bytes(budget)?.and_then(|bytes| match wanted.and_then(|places| Texels::decode(&bytes, places)) {
            Some(texels) => Ok(Pixels::Chosen(texels)),
            None => decode(&bytes),
        }))
    }
}

/// The media type of a PNG, JPEG, WebP or KTX2 file.
pub(super) fn media_type(file: &[u8]) -> &'static str {
    match file {
        [0x89, ..] => "image/png",
        _ if file.starts_with(ktx2::SIGNATURE) => "image/ktx2",
        [b'R', b'I', b'F', b'F', ..] => "image/webp",
        _ => "image/jpeg",
    }
}

/// The extension through which a texture refers to an image of this type. PNG and JPEG need none.
pub(super) fn extension_for(media_type: &str) -> Option<&'static str> {
    IMAGE_EXTENSIONS.into_iter().find_map(|(listed, extension)| (listed == media_type).then_some(extension))
}
