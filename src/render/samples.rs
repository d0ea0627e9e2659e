//! A frame's colours and depths, with several samples for each pixel.

use std::ops::Range;

use glam::Vec3;

use super::{Rgb, Triangle};

/// A blended face shows if it is no further than this behind an opaque one, in samples. Decals lie right on their faces.
const DECAL_BIAS: f32 = 0.5;

/// The samples of one square frame.
pub struct Samples {
    side: usize,
    /// The samples along each side of a pixel.
    per_pixel: usize,
    background: Rgb,
    colors: Vec<Rgb>,
    depths: Vec<f32>,
    /// The rows and columns that have been drawn on. Most of a frame stays background.
    drawn_rows: Range<usize>,
    drawn_columns: Range<usize>,
}

impl Samples {
    pub const BYTES_EACH: usize = size_of::<Rgb>() + size_of::<f32>();

    pub fn new(pixels: usize, per_pixel: usize, background: Rgb) -> Self {
        let side = pixels * per_pixel;
        let colors = vec![background; side * side];
        let depths = vec![f32::NEG_INFINITY; side * side];
        Self { side, per_pixel, background, colors, depths, drawn_rows: side..0, drawn_columns: side..0 }
    }

    /// Draws a triangle that hides what is behind it. `shade` gives a sample's colour from the weights of the corners.
    #[inline]
    pub fn draw_opaque(&mut self, triangle: &Triangle, shade: impl Fn(Vec3) -> Rgb) {
        self.mark_drawn(triangle);
        triangle.for_each_sample(self.side, |index, weights| {
            let depth = triangle.depths.dot(weights);
            if depth > self.depths[index] {
                self.depths[index] = depth;
                self.colors[index] = shade(weights);
            }
        });
    }

    /// Draws a triangle that leaves the depths as they are. `shade` also gets the colour that the sample has so far.
    ///
    /// Blended triangles must come after the opaque ones, and from the back to the front.
    pub fn draw_blended(&mut self, triangle: &Triangle, shade: impl Fn(Vec3, Rgb) -> Rgb) {
        self.mark_drawn(triangle);
        triangle.for_each_sample(self.side, |index, weights| {
            if triangle.depths.dot(weights) + DECAL_BIAS > self.depths[index] {
                self.colors[index] = shade(weights, self.colors[index]);
            }
        });
    }

    #[inline]
    fn mark_drawn(&mut self, triangle: &Triangle) {
        for (drawn, own) in [(&mut self.drawn_rows, &triangle.rows), (&mut self.drawn_columns, &triangle.columns)] {
            *drawn = drawn.start.min(own.start as usize)..drawn.end.max(own.end as usize);
        }
    }

    /// Gives each pixel that was drawn on the mean of its samples, and clears the samples for the next frame.
    pub fn resolve<'a>(&mut self, pixel_rows: impl Iterator<Item = &'a mut [Rgb]>) {
        let per_pixel = self.per_pixel;
        let in_pixels = |samples: &Range<usize>| samples.start / per_pixel..samples.end.div_ceil(per_pixel);
        let rows = in_pixels(&self.drawn_rows);
        for (y, pixels) in pixel_rows.enumerate().filter(|(y, _)| rows.contains(y)) {
            for x in in_pixels(&self.drawn_columns) {
                pixels[x] = self.mean_at(x * per_pixel, y * per_pixel);
            }
        }
        for row in self.drawn_rows.clone() {
            let drawn = row * self.side + self.drawn_columns.start..row * self.side + self.drawn_columns.end;
            self.colors[drawn.clone()].fill(self.background);
            self.depths[drawn].fill(f32::NEG_INFINITY);
        }
        self.drawn_rows = self.side..0;
        self.drawn_columns = self.side..0;
    }

    /// The colour of the pixel whose top left sample is at `left` and `top`.
    #[inline]
    fn mean_at(&self, left: usize, top: usize) -> Rgb {
        let mut sums = [0; 3];
        for row in top..top + self.per_pixel {
            for color in &self.colors[row * self.side + left..][..self.per_pixel] {
                sums = [0, 1, 2].map(|channel| sums[channel] + u32::from(color[channel]));
            }
        }
        let per_sample = 1.0 / self.per_pixel.pow(2) as f32;
        sums.map(|sum| (sum as f32 * per_sample + 0.5) as u8)
    }
}
