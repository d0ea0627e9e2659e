//! PNG, JPEG, WebP and KTX2 images. An image's size is known from its header before any pixel is decoded.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt::Display;
use std::io::Cursor;

use bytes::Bytes;
use image::{DynamicImage, GenericImageView, ImageDecoder, ImageFormat, ImageReader};
use memchr::memmem;

use super::texels::{TexelPlace, Texels};
use super::{Document, ktx2, lookup, missing};
use crate::error::At;
use crate::{Budget, ErrorCode, Kind, Result, Source};

/// An image file up to this size stays in memory from reading its header to decoding it.
const LARGEST_KEPT_FILE: usize = 1 << 20;

/// Why an image counts as white. Unlike an [`Error`](crate::Error), it does not end the job.
pub type Unusable = String;

/// The images whose headers have been read, by their index in the file.
pub type ImagesByIndex = BTreeMap<usize, Result<EncodedImage, Unusable>>;

/// An image whose header is sound. It does not need its [`Document`].
pub struct EncodedImage {
    index: usize,
    header: Header,
    file_size: usize,
    data: ImageData,
}

#[derive(PartialEq, Eq)]
struct Header {
    cost: DecodingCost,
    /// The width and the height, if it is a PNG.
    png_size: Option<[u32; 2]>,
}

enum ImageData {
    InMemory(Bytes),
    /// A large side file is read again to be decoded, so that not all of them are in memory at once.
    SideFile {
        source: Source,
        uri: String,
    },
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct DecodingCost {
    pub pixels: u64,
    /// The most bytes that are in use at once.
    pub memory: u64,
}

pub enum Pixels {
    All(DynamicImage),
    Chosen(Texels),
}

impl Document<'_> {
    /// Reads the headers of a texture's images into `images`, up to the first that can be used, and gives its index.
    pub fn first_usable_image(&self, choices: &[usize], images: &mut ImagesByIndex) -> Result<Option<usize>> {
        for &index in choices {
            let image = match images.entry(index) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.image(index)?),
            };
            if image.is_ok() {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Reads an image's header.
    fn image(&self, index: usize) -> Result<Result<EncodedImage, Unusable>> {
        let image = lookup(&self.root.images, index, "images")?;
        let place = format_args!("images[{index}]");
        let (bytes, uri) = match (image.buffer_view, &image.uri) {
            (Some(view), _) => (unusable_if_broken(self.shared_view(view.value())).at(place)?, None),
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
            Ok(EncodedImage { index, header, file_size, data })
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
    pub fn cost(&self) -> DecodingCost {
        self.header.cost
    }

    pub fn png_size(&self) -> Option<[u32; 2]> {
        self.header.png_size
    }

    pub fn file_size(&self) -> usize {
        self.file_size
    }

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

    /// This reserves nothing for the pixels: how many images fit at once is for the caller to decide, by their cost.
    ///
    /// With `wanted`, no other texel may be asked for later.
    pub fn decode(&self, wanted: Option<Vec<TexelPlace>>, budget: &Budget) -> Result<Result<Pixels, Unusable>> {
        budget.check_cancelled()?;
        Ok(self.bytes(budget)?.and_then(|bytes| match wanted.and_then(|places| Texels::decode(&bytes, places)) {
            Some(texels) => Ok(Pixels::Chosen(texels)),
            None => decode(&bytes),
        }))
    }
}

pub(super) fn undecodable(cause: impl Display) -> Unusable {
    format!("it cannot be decoded: {cause}")
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat, Unusable> {
    image::guess_format(bytes).map_err(|_| format!("it is {}, not PNG, JPEG, WebP or KTX2", Kind::of(bytes)))
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, Unusable> {
    ImageReader::with_format(Cursor::new(bytes), format_of(bytes)?).into_decoder().map_err(undecodable)
}

fn read_header(bytes: &[u8]) -> Result<Header, Unusable> {
    if bytes.starts_with(ktx2::SIGNATURE) {
        return Ok(Header { cost: ktx2::decoding_cost(bytes)?, png_size: None });
    }
    let decoder = decoder(bytes)?;
    let (width, height) = decoder.dimensions();
    let is_png = format_of(bytes)? == ImageFormat::Png;
    let picture = decoder.total_bytes();
    // A progressive JPEG keeps every coefficient, and WebP a second copy of the picture. Both copy the file.
    let memory = if is_png { picture } else { picture.saturating_mul(3).saturating_add(bytes.len() as u64) };
    let cost = DecodingCost { pixels: u64::from(width) * u64::from(height), memory };
    Ok(Header { cost, png_size: is_png.then_some([width, height]) })
}

fn decode(bytes: &[u8]) -> Result<Pixels, Unusable> {
    let image = match bytes.starts_with(ktx2::SIGNATURE) {
        true => ktx2::decode(bytes)?.into(),
        false => DynamicImage::from_decoder(decoder(bytes)?).map_err(undecodable)?,
    };
    if image.width() == 0 || image.height() == 0 {
        return Err(undecodable("it has no pixels"));
    }
    let pixels = Pixels::All(image);
    if is_cut_off_jpeg(bytes, &pixels) {
        return Err(undecodable("it is cut off"));
    }
    Ok(pixels)
}

/// The JPEG decoder fills what is missing with grey, and reports nothing. Some whole files lack only their end marker.
fn is_cut_off_jpeg(bytes: &[u8], pixels: &Pixels) -> bool {
    const START_OF_SCAN: &[u8] = b"\xff\xda";
    const END_OF_IMAGE: &[u8] = b"\xff\xd9";
    const FILLER: [u8; 4] = [128, 128, 128, 255];
    let [width, height] = pixels.size();
    format_of(bytes) == Ok(ImageFormat::Jpeg)
        && pixels.get(width - 1, height - 1) == FILLER
        && memmem::rfind(bytes, END_OF_IMAGE) < memmem::rfind(bytes, START_OF_SCAN)
}

impl Pixels {
    /// The width and the height.
    pub fn size(&self) -> [u32; 2] {
        match self {
            Self::All(image) => image.dimensions().into(),
            Self::Chosen(texels) => texels.size(),
        }
    }

    /// In sRGB, with alpha.
    pub fn get(&self, x: u32, y: u32) -> [u8; 4] {
        match self {
            Self::All(image) => image.get_pixel(x, y).0,
            Self::Chosen(texels) => texels.get([y, x]).unwrap_or_default(),
        }
    }
}
