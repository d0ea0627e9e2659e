//! Converts between linear light and sRGB bytes, by tables.

use std::array;
use std::sync::LazyLock;

static LINEAR_OF_BYTE: LazyLock<[f32; 256]> = LazyLock::new(|| array::from_fn(|byte| to_linear(byte as f64 / 255.0)));
static ENCODING: LazyLock<Encoding> = LazyLock::new(Encoding::new);

/// Linear light from 0 to 1 is cut into this many equal buckets, so that the byte steps up at most once in each.
const BUCKETS: usize = 4096;

struct Encoding {
    /// For each byte, the linear value at which the next one is nearer.
    steps: [f32; 256],
    /// The byte at the start of each bucket.
    first_bytes: [u8; BUCKETS],
}

impl Encoding {
    fn new() -> Self {
        let steps = array::from_fn(|byte| to_linear((byte as f64 + 0.5) / 255.0));
        let mut byte = 0;
        let first_bytes = array::from_fn(|bucket| {
            byte += u8::from(steps[usize::from(byte)] <= bucket as f32 / BUCKETS as f32);
            byte
        });
        Self { steps, first_bytes }
    }
}

/// The transfer function of IEC 61966-2-1.
fn to_linear(srgb: f64) -> f32 {
    let linear = if srgb <= 0.04045 { srgb / 12.92 } else { libm::pow((srgb + 0.055) / 1.055, 2.4) };
    linear as f32
}

pub fn from_srgb_byte(byte: u8) -> f32 {
    LINEAR_OF_BYTE[usize::from(byte)]
}

pub fn to_srgb_byte(linear: f32) -> u8 {
    let Encoding { steps, first_bytes } = &*ENCODING;
    let bucket = ((linear * BUCKETS as f32) as usize).min(BUCKETS - 1);
    let byte = first_bytes[bucket];
    byte.saturating_add(u8::from(steps[usize::from(byte)] <= linear))
}

#[cfg(test)]
mod tests {
    use super::to_srgb_byte;

    #[test]
    fn every_level_of_light_gets_the_nearest_byte() {
        for level in -1000..=101_000 {
            let linear = level as f32 / 100_000.0;
            let light = f64::from(linear).clamp(0.0, 1.0);
            let srgb = if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
            assert!((f64::from(to_srgb_byte(linear)) - 255.0 * srgb).abs() < 0.5001, "{linear}");
        }
    }
}
