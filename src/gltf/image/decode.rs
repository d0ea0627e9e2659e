//! Reads the header or the pixels of a PNG, JPEG, WebP or KTX2 file.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::Cursor;
use std::rc::Rc;

use image::{DynamicImage, GenericImageView, ImageDecoder, ImageFormat, ImageReader};
use memchr::memmem;

use super::ktx2;
use super::texels::{TexelPlace, Texels};
use crate::Kind;

/// Why an image counts as white. Unlike an [`Error`](crate::Error), this does not end the job.
pub type Unusable = String;

/// What is known of an image before any pixel is decoded.
#[derive(PartialEq, Eq)]
pub struct Header {
    pub cost: DecodingCost,
    /// The width and the height of a PNG. `None` for another format.
    pub png_size: Option<[u32; 2]>,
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
    /// A white image of a width and a height, which records the texels that are asked for.
    Recording([u32; 2], Rc<RefCell<Vec<TexelPlace>>>),
}

fn undecodable(cause: impl Display) -> Unusable {
    format!("it cannot be decoded: {cause}")
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat, Unusable> {
    image::guess_format(bytes).map_err(|_| format!("it is {}, not PNG, JPEG, WebP or KTX2", Kind::of(bytes)))
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, Unusable> {
    ImageReader::with_format(Cursor::new(bytes), format_of(bytes)?).into_decoder().map_err(undecodable)
}

pub fn read_header(bytes: &[u8]) -> Result<Header, Unusable> {
    if bytes.starts_with(ktx2::SIGNATURE) {
        let cost = ktx2::cost(bytes).ok_or_else(|| undecodable("its header is cut off"))?;
        return Ok(Header { cost, png_size: None });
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

pub fn decode(bytes: &[u8]) -> Result<Pixels, Unusable> {
    let image = match bytes.starts_with(ktx2::SIGNATURE) {
        true => ktx2::decode(bytes).map_err(undecodable)?.into(),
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

/// Detects a cut-off JPEG, which the decoder silently fills with grey. Some whole files lack only their end marker.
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
            Self::Chosen(texels) => texels.size,
            Self::Recording(size, _) => *size,
        }
    }

    /// The colour of one pixel, in sRGB, with alpha.
    pub fn get(&self, x: u32, y: u32) -> [u8; 4] {
        match self {
            Self::All(image) => image.get_pixel(x, y).0,
            Self::Chosen(texels) => texels.get([y, x]).unwrap_or_default(),
            Self::Recording(_, places) => {
                places.borrow_mut().push([y, x]);
                [u8::MAX; 4]
            }
        }
    }
}
