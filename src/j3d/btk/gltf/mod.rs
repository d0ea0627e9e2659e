//! BTK to and from glTF's KHR_texture_transform, animated through KHR_animation_pointer.
//!
//! The two build their UV matrices differently, so keys cannot be copied. In either direction the animation is sampled
//! at each frame, converted to the other's scale, rotation and translation, fitted with few keys, and compared with the
//! original.
//!
//! Only `read` and `write` touch a glTF file. Between them and the conversions stands an [`AnimatedMaterial`].

mod from_gltf;
mod material;
mod read;
mod srt;
mod to_gltf;
mod write;

use std::ops::RangeInclusive;

pub use from_gltf::{FromGltfOptions, from_gltf};
pub use to_gltf::to_gltf;
pub use write::is_preview;

use crate::Result;
use crate::budget::Reservation;
use crate::gltf::{Curve, Interpolation, UvTransform};
use material::AnimatedMaterial;

/// The default number of BTK frames in a second.
pub const DEFAULT_FPS: f64 = 30.0;
pub const FPS_RANGE: RangeInclusive<f64> = 0.001..=1000.0;

/// The most by which an element of the two UV matrices may differ.
const MATRIX_TOLERANCE: f64 = 1e-3;
/// The part of [`MATRIX_TOLERANCE`] that one fitted curve may use. The rest is for other curves and the way back.
const FIT_TOLERANCE: f64 = 1e-4;

/// What one frame of one animation costs in samples and keys.
const BYTES_PER_FRAME: usize = 512;
/// The rest of an animation costs as much as this many frames.
const OVERHEAD_FRAMES: usize = 16;

fn reserve_samples(animation_count: usize, duration: u16, memory: &mut Reservation) -> Result<()> {
    let frames = animation_count.saturating_mul(usize::from(duration) + OVERHEAD_FRAMES);
    memory.add(frames, BYTES_PER_FRAME, "sampling every frame")
}

/// One number of each sample.
fn column<T>(samples: &[T], number: impl Fn(&T) -> f64) -> Vec<f64> {
    samples.iter().map(number).collect()
}
