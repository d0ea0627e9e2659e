//! Arithmetic that glTF and the J3D formats share.

/// The cubic through two values that lie `span` apart, with the given slopes, at `t` from 0 to 1.
///
/// The order of the operations decides the last bit of the result, and so the bytes of an output.
#[inline]
pub fn hermite([from, to]: [f64; 2], [leaving, arriving]: [f64; 2], span: f64, t: f64) -> f64 {
    let with_level_ends = from + t * t * (3.0 - 2.0 * t) * (to - from);
    let from_slopes = span * t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving);
    with_level_ends + from_slopes
}

/// `number`, but 0 in place of -0, which has other bits and other text.
#[inline]
pub fn without_negative_zero(number: f64) -> f64 {
    number + 0.0
}

/// The nearest whole number, which is never -0.
#[inline]
pub fn nearest_whole(number: f64) -> f64 {
    without_negative_zero(number.round())
}

/// The nearest number that an f32 holds.
#[inline]
pub fn nearest_f32(number: f64) -> f64 {
    f64::from(number as f32)
}
