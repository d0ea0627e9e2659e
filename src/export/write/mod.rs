//! What the formats write with: files as scripts, and fast text and binary framing for their contents.

pub mod buffer;
mod digits;
pub mod exr;
mod floats;
pub mod json;
mod layout;
pub mod script;

/// About how long a float and its comma are.
pub const FLOAT_BYTES: f64 = 10.0;

/// About how long an integer and its comma are, if they spread evenly from `low` to `high`.
pub fn integer_bytes(low: f64, high: f64) -> f64 {
    const SAMPLES: u32 = 16;
    let sample = |index: u32| low + (high - low) * (f64::from(index) + 0.5) / f64::from(SAMPLES);
    let digits: usize = (0..SAMPLES).map(|index| itoa::Buffer::new().format(sample(index) as i32).len()).sum();
    1.0 + digits as f64 / f64::from(SAMPLES)
}
