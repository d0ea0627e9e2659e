//! The rasterizer. It finds which samples a triangle covers and which is nearest, and leaves the shading to its caller.
//!
//! Only plain arithmetic is used, in a fixed order, so a picture has the same bytes everywhere.

pub mod camera;
mod samples;
mod triangle;

pub use samples::Samples;
pub use triangle::{Corner, Triangle};

pub type Rgb = [u8; 3];

/// Lays the colour `over` on `under`. `alpha` runs from 0 to 255.
#[inline]
pub fn blend(under: Rgb, over: Rgb, alpha: u8) -> Rgb {
    let alpha = u32::from(alpha);
    let mix = |channel: usize| u32::from(under[channel]) * (255 - alpha) + u32::from(over[channel]) * alpha;
    [0, 1, 2].map(|channel| ((mix(channel) + 127) / 255) as u8)
}
