//! PNG, JPEG, WebP and KTX2 images. Their size is read before any pixel is decoded.

use std::io::Cursor;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use byteorder::{ByteOrder, LittleEndian};
use bytes::Bytes;
use image::{DynamicImage, GenericImageView, ImageDecoder, ImageReader, RgbaImage};

use super::{Document, lookup, missing};
use crate::error::At;
use crate::{ErrorCode, Kind, Result};

const KTX2_SIGNATURE: &[u8] = b"\xabKTX 20\xbb";
/// The KTX2 header and the first entry of its level index.
const KTX2_HEAD: usize = 104;
/// An image file up to this size stays in memory from reading its header to decoding it.
const LARGEST_KEPT_FILE: usize = 1 << 20;

/// Why an image counts as white. Unlike an [`Error`](crate::Error), it does not end the job.
type Unusable = String;

/// An image whose header is sound.
pub struct EncodedImage {
    index: usize,
    cost: Cost,
    /// `None` for a large file of its own, which is read again to be decoded so that not all are in memory at once.
    bytes: Option<Bytes>,
}

/// What decoding an image takes.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Cost {
    pixels: u64,
    memory: u64,
}

pub struct Pixels(DynamicImage);

impl Document<'_> {
    /// Reads an image's header.
    pub fn image(&self, index: usize) -> Result<Result<EncodedImage, Unusable>> {
        let bytes = self.image_bytes(index)?;
        let is_in_a_buffer = self.root.images[index].buffer_view.is_some();
        Ok(bytes.and_then(|bytes| {
            let cost = decoding_cost(&bytes)?;
            let is_kept = is_in_a_buffer || bytes.len() <= LARGEST_KEPT_FILE;
            Ok(EncodedImage { index, cost, bytes: is_kept.then_some(bytes) })
        }))
    }

    /// The caller reserves [`EncodedImage::memory`] first.
    pub fn decode(&self, image: &EncodedImage) -> Result<Result<Pixels, Unusable>> {
        if let Some(bytes) = &image.bytes {
            return Ok(decode(bytes));
        }
        Ok(self.image_bytes(image.index)?.and_then(|bytes| {
            if decoding_cost(&bytes)? != image.cost {
                return Err("it changed while it was read".into());
            }
            decode(&bytes)
        }))
    }

    fn image_bytes(&self, index: usize) -> Result<Result<Bytes, Unusable>> {
        let image = lookup(&self.root.images, index, "images")?;
        let read = || match (&image.uri, image.buffer_view) {
            (_, Some(view)) => Ok(Ok(self.shared_view(view.value())?)),
            (Some(uri), None) => match self.side_file(uri) {
                Ok(bytes) => Ok(bytes.ok_or_else(|| missing(uri))),
                Err(error) if uri.starts_with("data:") && error.code() == ErrorCode::BrokenFile => {
                    Ok(Err(error.to_string()))
                }
                Err(error) => Err(error),
            },
            (None, None) => Ok(Err("it has no data and no uri".into())),
        };
        read().at(format_args!("images[{index}]"))
    }
}

impl EncodedImage {
    pub fn pixel_count(&self) -> u64 {
        self.cost.pixels
    }

    /// The most bytes that are in use while it is decoded.
    pub fn memory(&self) -> u64 {
        self.cost.memory
    }
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, Unusable> {
    let format =
        image::guess_format(bytes).map_err(|_| format!("it is {}, not PNG, JPEG, WebP or KTX2", Kind::of(bytes)))?;
    ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(undecodable)
}

fn undecodable(cause: impl std::fmt::Display) -> Unusable {
    format!("it cannot be decoded: {cause}")
}

fn decoding_cost(bytes: &[u8]) -> Result<Cost, Unusable> {
    if !bytes.starts_with(KTX2_SIGNATURE) {
        let decoder = decoder(bytes)?;
        let (width, height) = decoder.dimensions();
        let picture = decoder.total_bytes();
        let memory = match bytes.starts_with(b"\x89PNG") {
            true => picture,
            // A progressive JPEG keeps every coefficient, and WebP a second copy of the picture. Both copy the file.
            false => picture.saturating_mul(3).saturating_add(bytes.len() as u64),
        };
        return Ok(Cost { pixels: u64::from(width) * u64::from(height), memory });
    }
    // The transcoder aborts the process if it cannot allocate what these fields claim.
    let head = bytes.get(..KTX2_HEAD).ok_or_else(|| undecodable("its header is cut off"))?;
    let [width, height, layers, faces] =
        [20, 24, 32, 36].map(|at| u64::from(LittleEndian::read_u32(&head[at..]).max(1)));
    let pixels = (width * height).saturating_mul(layers * faces);
    Ok(Cost { pixels, memory: pixels.saturating_mul(5).saturating_add(LittleEndian::read_u64(&head[96..])) })
}

fn decode(bytes: &[u8]) -> Result<Pixels, Unusable> {
    let image = if bytes.starts_with(KTX2_SIGNATURE) {
        let failed = |error| undecodable(format_args!("{error:?}"));
        let texture = Transcoder::new(bytes).map_err(failed)?;
        let (width, height) = texture.base_dimensions();
        let rgba = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(failed)?;
        RgbaImage::from_raw(width, height, rgba).ok_or_else(|| undecodable("it has too few pixels"))?.into()
    } else {
        DynamicImage::from_decoder(decoder(bytes)?).map_err(undecodable)?
    };
    if image.width() == 0 || image.height() == 0 { Err(undecodable("it has no pixels")) } else { Ok(Pixels(image)) }
}

impl Pixels {
    pub fn size(&self) -> [u32; 2] {
        self.0.dimensions().into()
    }

    /// In sRGB.
    pub fn get(&self, x: u32, y: u32) -> [u8; 3] {
        let [red, green, blue, _] = self.0.get_pixel(x, y).0;
        [red, green, blue]
    }
}
