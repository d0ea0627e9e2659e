//! Between linear light and sRGB bytes, by tables.

use std::array;
use std::sync::LazyLock;

static LINEAR_OF_BYTE: LazyLock<[f32; 256]> = LazyLock::new(|| array::from_fn(|byte| to_linear(byte as f64 / 255.0)));
/// The linear values at which the nearest byte steps up.
static BYTE_STEPS: LazyLock<[f32; 255]> =
    LazyLock::new(|| array::from_fn(|byte| to_linear((byte as f64 + 0.5) / 255.0)));

/// The transfer function of IEC 61966-2-1.
fn to_linear(srgb: f64) -> f32 {
    let linear = if srgb <= 0.04045 { srgb / 12.92 } else { libm::pow((srgb + 0.055) / 1.055, 2.4) };
    linear as f32
}

pub fn from_srgb_byte(byte: u8) -> f32 {
    LINEAR_OF_BYTE[usize::from(byte)]
}

pub fn to_srgb_byte(linear: f32) -> u8 {
    BYTE_STEPS.partition_point(|&step| step <= linear) as u8
}
