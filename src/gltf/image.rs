//! PNG, JPEG, WebP and KTX2 images. Their size is read, and charged, before any pixel is decoded.

use std::borrow::Cow;
use std::io::Cursor;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use byteorder::{ByteOrder, LittleEndian};
use image::{DynamicImage, GenericImageView, ImageDecoder, ImageReader, RgbaImage};

use super::{Document, lookup, missing};
use crate::error::At;
use crate::{Kind, Result};

const KTX2_SIGNATURE: &[u8] = b"\xabKTX 20\xbb";
/// The KTX2 header and the first entry of its level index.
const KTX2_HEAD: usize = 104;

/// Why an image counts as white. Unlike an [`Error`](crate::Error), it does not end the job.
type Unusable = String;

/// An image whose header is sound, and whose pixels have been paid for.
pub struct EncodedImage<'a>(Cow<'a, [u8]>);

pub struct Pixels(DynamicImage);

impl Document<'_> {
    pub fn image(&self, index: usize) -> Result<Result<EncodedImage<'_>, Unusable>> {
        let image = lookup(&self.root.images, index, "images")?;
        let open = || {
            let bytes = match (&image.uri, image.buffer_view) {
                (_, Some(view)) => Cow::Borrowed(self.view(view.value())?.0),
                (Some(uri), None) => match self.side_file(uri) {
                    Ok(Some(bytes)) => Cow::Owned(bytes.into()),
                    Ok(None) => return Ok(Err(missing(uri))),
                    Err(error) if uri.starts_with("data:") && error.memory_wanted().is_none() => {
                        return Ok(Err(error.to_string()));
                    }
                    Err(error) => return Err(error),
                },
                (None, None) => return Ok(Err("it has no data and no uri".into())),
            };
            match decoding_cost(&bytes) {
                Ok(cost) => {
                    self.budget.charge_briefly(cost as usize, 1, "its pixels").map(|()| Ok(EncodedImage(bytes)))
                }
                Err(cause) => Ok(Err(cause)),
            }
        };
        open().at(format_args!("images[{index}]"))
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

fn decoding_cost(bytes: &[u8]) -> Result<u64, Unusable> {
    if !bytes.starts_with(KTX2_SIGNATURE) {
        // A progressive JPEG keeps every coefficient, and WebP a second copy of the picture.
        let copies = if bytes.starts_with(b"\x89PNG") { 1 } else { 3 };
        return Ok(decoder(bytes)?.total_bytes().saturating_mul(copies));
    }
    // The transcoder aborts the process if it cannot allocate what these fields claim.
    let head = bytes.get(..KTX2_HEAD).ok_or_else(|| undecodable("its header is cut off"))?;
    let [width, height, layers, faces] =
        [20, 24, 32, 36].map(|at| u64::from(LittleEndian::read_u32(&head[at..]).max(1)));
    let pixels = (width * height).saturating_mul(layers * faces);
    Ok(pixels.saturating_mul(5).saturating_add(LittleEndian::read_u64(&head[96..])))
}

impl EncodedImage<'_> {
    pub fn decode(&self) -> Result<Pixels, Unusable> {
        let image = if self.0.starts_with(KTX2_SIGNATURE) {
            let failed = |error| undecodable(format_args!("{error:?}"));
            let texture = Transcoder::new(&self.0).map_err(failed)?;
            let (width, height) = texture.base_dimensions();
            let rgba = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(failed)?;
            RgbaImage::from_raw(width, height, rgba).ok_or_else(|| undecodable("it has too few pixels"))?.into()
        } else {
            DynamicImage::from_decoder(decoder(&self.0)?).map_err(undecodable)?
        };
        if image.width() == 0 || image.height() == 0 { Err(undecodable("it has no pixels")) } else { Ok(Pixels(image)) }
    }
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
