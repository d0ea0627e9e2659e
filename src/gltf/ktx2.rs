//! KTX2 images, as KHR_texture_basisu has them.

use byteorder::{ByteOrder, LittleEndian};
use image::RgbaImage;

use super::image::{DecodingCost, Unusable, undecodable};

pub const SIGNATURE: &[u8] = b"\xabKTX 20\xbb";

// Offsets in the header, and in the first entry of the level index that follows it.
const WIDTH: usize = 20;
const HEIGHT: usize = 24;
const LAYER_COUNT: usize = 32;
const FACE_COUNT: usize = 36;
const UNCOMPRESSED_LENGTH: usize = 96;
const HEAD_BYTES: usize = 104;

/// Four for the result, and one for the blocks that it is made from.
const BYTES_PER_PIXEL: u64 = 5;

/// This goes by the header alone, because the transcoder aborts the process if it cannot allocate what that claims.
pub fn decoding_cost(bytes: &[u8]) -> Result<DecodingCost, Unusable> {
    let head = bytes.get(..HEAD_BYTES).ok_or_else(|| undecodable("its header is cut off"))?;
    let extents = [WIDTH, HEIGHT, LAYER_COUNT, FACE_COUNT].map(|at| LittleEndian::read_u32(&head[at..]).max(1));
    let pixels = extents.into_iter().map(u64::from).fold(1, u64::saturating_mul);
    let uncompressed = LittleEndian::read_u64(&head[UNCOMPRESSED_LENGTH..]);
    Ok(DecodingCost { pixels, memory: pixels.saturating_mul(BYTES_PER_PIXEL).saturating_add(uncompressed) })
}

#[cfg(feature = "ktx2")]
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, Unusable> {
    use basisu::{DecodeFlags, TargetFormat, Transcoder};

    let failed = |error| undecodable(format_args!("{error:?}"));
    let texture = Transcoder::new(bytes).map_err(failed)?;
    let (width, height) = texture.base_dimensions();
    let rgba = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(failed)?;
    RgbaImage::from_raw(width, height, rgba).ok_or_else(|| undecodable("it has too few pixels"))
}

#[cfg(not(feature = "ktx2"))]
pub fn decode(_: &[u8]) -> Result<RgbaImage, Unusable> {
    Err(undecodable(super::lacks_feature("ktx2")))
}
