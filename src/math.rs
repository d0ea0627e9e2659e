//! Arithmetic that glTF and BTK share.

/// The cubic through two `values` that lie `span` apart, with the given `slopes`, at `t` from 0 to 1.
#[inline]
pub fn hermite([from, to]: [f64; 2], [leaving, arriving]: [f64; 2], span: f64, t: f64) -> f64 {
    from + t * t * (3.0 - 2.0 * t) * (to - from) + span * t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving)
}
