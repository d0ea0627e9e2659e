//! The 256 colours of a GIF. One palette serves all its frames, so that nothing flickers.

use color_quant::NeuQuant;

use super::canvas::{BACKGROUND, LABEL_BACKGROUND, LABEL_TEXT};
use crate::render::{Rgb, blend};

const COLORS: usize = 256;
/// The shades between a label's text and its background.
const LABEL_SHADES: u8 = 8;
/// Colours that agree in so many bits of each channel get the same entry.
const LOOK_UP_BITS: u32 = 6;
/// The quantizer needs at least so many pixels, even if they repeat. More than the maximum only add time.
const LEAST_TRAINING_PIXELS: usize = 2_000;
const MOST_TRAINING_PIXELS: usize = 40_000;

pub struct Palette {
    /// The palette's entries, of which the first is the background.
    pub colors: Vec<Rgb>,
}

/// Finds colours in a palette, and remembers them. Each thread has its own indexer.
pub struct Indexer<'a> {
    palette: &'a Palette,
    known: Vec<Option<u8>>,
}

impl Palette {
    /// The background and the label are exact. The other entries suit `pixels`.
    pub fn new(pixels: &[Rgb]) -> Self {
        let mut colors = vec![BACKGROUND];
        let shade = |step: u8| (u32::from(step) * 255 / u32::from(LABEL_SHADES - 1)) as u8;
        colors.extend((0..LABEL_SHADES).map(|step| blend(LABEL_BACKGROUND, LABEL_TEXT, shade(step))));

        let drawn: Vec<_> = pixels.iter().filter(|pixel| !colors.contains(pixel)).collect();
        if !drawn.is_empty() {
            let step = drawn.len().div_ceil(MOST_TRAINING_PIXELS);
            let count = (drawn.len() / step).max(LEAST_TRAINING_PIXELS);
            let training = drawn.iter().step_by(step).cycle().take(count);
            let rgba: Vec<_> = training.flat_map(|&&[red, green, blue]| [red, green, blue, u8::MAX]).collect();
            let learnt = NeuQuant::new(1, COLORS - colors.len(), &rgba).color_map_rgb();
            colors.extend(learnt.as_chunks::<3>().0);
        }
        Self { colors }
    }

    pub fn indexer(&self) -> Indexer<'_> {
        Indexer { palette: self, known: vec![None; 1 << (3 * LOOK_UP_BITS)] }
    }

    fn nearest(&self, color: Rgb) -> u8 {
        let distance =
            |entry: &Rgb| -> u32 { entry.iter().zip(color).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum() };
        let entries = self.colors.iter().zip(0..=u8::MAX);
        entries.min_by_key(|(entry, _)| distance(entry)).map_or(0, |(_, index)| index)
    }
}

impl Indexer<'_> {
    #[inline]
    pub fn index_of(&mut self, color: Rgb) -> u8 {
        const DROPPED_BITS: u32 = u8::BITS - LOOK_UP_BITS;
        if color == BACKGROUND {
            return 0;
        }
        let coarse = color.map(|channel| channel >> DROPPED_BITS);
        let key = coarse.iter().fold(0, |key, &channel| key << LOOK_UP_BITS | usize::from(channel));
        // The middle of all the colours that have this key, so that the result does not depend on which came first.
        let middle = || coarse.map(|channel| channel << DROPPED_BITS | 1 << (DROPPED_BITS - 1));
        *self.known[key].get_or_insert_with(|| self.palette.nearest(middle()))
    }
}
