//! The pixels of a picture, or of a strip of one, and the labels on it.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::bake::Plan;
use crate::render::{Rgb, blend};

/// Light enough for dark models, and dark enough for white ones.
pub const BACKGROUND: Rgb = [196, 202, 210];
pub const LABEL_BACKGROUND: Rgb = [44, 48, 56];
pub const LABEL_TEXT: Rgb = [240, 242, 245];
/// The height of a label, in pixels.
pub const LABEL_HEIGHT: usize = 20;
const LABEL_MARGIN: usize = 6;
const FONT_WEIGHT: FontWeight = FontWeight::Regular;
const FONT_HEIGHT: RasterHeight = RasterHeight::Size16;

/// A label, and under it a row of square frames.
pub struct Canvas {
    pub width: usize,
    /// The pixels, row by row.
    pub pixels: Vec<Rgb>,
}

impl Canvas {
    pub fn new(columns: usize, side: usize, label: &str) -> Self {
        let width = columns * side;
        let mut pixels = vec![BACKGROUND; width * (LABEL_HEIGHT + side)];
        pixels[..width * LABEL_HEIGHT].fill(LABEL_BACKGROUND);
        let mut canvas = Self { width, pixels };
        canvas.write_label(label);
        canvas
    }

    /// The rows of the frame in one column.
    pub fn frame_rows(&mut self, column: usize, side: usize) -> impl Iterator<Item = &mut [Rgb]> {
        self.pixels.chunks_exact_mut(self.width).skip(LABEL_HEIGHT).map(move |row| &mut row[column * side..][..side])
    }

    /// Writes as much of the label as fits.
    fn write_label(&mut self, label: &str) {
        let advance = get_raster_width(FONT_WEIGHT, FONT_HEIGHT);
        let top = (LABEL_HEIGHT - FONT_HEIGHT.val()) / 2;
        let places = (LABEL_MARGIN..self.width.saturating_sub(advance)).step_by(advance);
        for (character, left) in label.chars().zip(places) {
            let glyph = [character, '?'].into_iter().find_map(|glyph| get_raster(glyph, FONT_WEIGHT, FONT_HEIGHT));
            let Some(glyph) = glyph else { continue };
            for (y, coverages) in glyph.rows().enumerate() {
                let row = &mut self.pixels[(top + y) * self.width + left..];
                for (pixel, &coverage) in row.iter_mut().zip(coverages) {
                    *pixel = blend(*pixel, LABEL_TEXT, coverage);
                }
            }
        }
    }
}

/// A clip's name. The font has only Latin letters, so a name with others also gets the clip's index.
pub fn clip_label(plan: &Plan, clip: usize) -> String {
    let clip = &plan.timeline.clips[clip];
    let is_readable = clip.name.chars().all(|character| get_raster(character, FONT_WEIGHT, FONT_HEIGHT).is_some());
    match clip.source {
        Some(source) if !is_readable => format!("clip {}: {}", plan.model.clips[source].index, clip.name),
        _ => clip.name.clone(),
    }
}
