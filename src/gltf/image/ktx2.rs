//! KTX2 images, as KHR_texture_basisu has them.

use byteorder::{ByteOrder, LittleEndian};
use image::RgbaImage;

use super::DecodingCost;

pub const SIGNATURE: &[u8] = b"\xabKTX 20\xbb";

// Offsets in the header, and in the first entry of the level index that follows it.
const WIDTH: usize = 20;
const HEIGHT: usize = 24;
const LAYER_COUNT: usize = 32;
const FACE_COUNT: usize = 36;
const UNCOMPRESSED_LENGTH: usize = 96;
const HEAD_BYTES: usize = 104;

/// A decoded pixel takes four bytes, and the compressed block that it comes from one more.
const BYTES_PER_PIXEL: u64 = 5;

/// What decoding costs, by the sizes that a file claims. `None` if the file ends inside its header.
///
/// The cost must be checked first: the transcoder aborts if it cannot allocate these sizes.
pub fn cost(file: &[u8]) -> Option<DecodingCost> {
    let head = file.get(..HEAD_BYTES)?;
    let extents = [WIDTH, HEIGHT, LAYER_COUNT, FACE_COUNT].map(|at| LittleEndian::read_u32(&head[at..]).max(1));
    let pixels = extents.into_iter().map(u64::from).fold(1, u64::saturating_mul);
    let uncompressed_bytes = LittleEndian::read_u64(&head[UNCOMPRESSED_LENGTH..]);
    Some(DecodingCost { pixels, memory: pixels.saturating_mul(BYTES_PER_PIXEL).saturating_add(uncompressed_bytes) })
}

#[cfg(feature = "ktx2")]
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    use basisu::{DecodeFlags, TargetFormat, Transcoder};

    let failed = |error| format!("{error:?}");
    let texture = Transcoder::new(bytes).map_err(failed)?;
    let (width, height) = texture.base_dimensions();
    let rgba = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(failed)?;
    RgbaImage::from_raw(width, height, rgba).ok_or_else(|| "it has too few pixels".into())
}

#[cfg(not(feature = "ktx2"))]
pub fn decode(_: &[u8]) -> Result<RgbaImage, String> {
    Err(crate::gltf::lacks_feature("ktx2").to_string())
}
