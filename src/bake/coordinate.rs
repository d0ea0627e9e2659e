//! The types that the kernel stores its results as: doubles, and rounded integers.

/// 1.5 × 2⁵². Adding it to a double pushes the fraction out, rounding half to even, and leaves the integer in the
/// low bits. Unlike a conversion, that is vector code at every SIMD level.
const ROUNDING_BIAS: f64 = 6_755_399_441_055_744.0;

/// What a deformed coordinate is stored as.
pub trait Coordinate: Copy + Default {
    fn from_double(value: f64) -> Self;

    fn all_fit_i16(_: &[Self]) -> bool {
        false
    }
}

impl Coordinate for f64 {
    #[inline(always)]
    fn from_double(value: f64) -> Self {
        value
    }
}

impl Coordinate for i32 {
    #[inline(always)]
    fn from_double(value: f64) -> Self {
        (value + ROUNDING_BIAS).to_bits() as Self
    }

    #[inline(always)]
    fn all_fit_i16(values: &[Self]) -> bool {
        // Moved up by half its range, an i16 has no bit above the lowest 16.
        let all_bits = values.iter().fold(0, |bits, value| bits | value.wrapping_sub(i16::MIN.into()));
        all_bits >> i16::BITS == 0
    }
}
