//! Decodes a PNG row by row, and keeps only some of its texels.
//!
//! A mesh shows a few thousand texels of an image that has millions. Filling fresh memory with all the others would
//! be a quarter of the time of decoding it.

use std::io::Cursor;

use png::{BitDepth, Decoder, Transformations};

/// A texel's row and column.
pub type TexelPlace = [u32; 2];

pub struct Texels {
    pub size: [u32; 2],
    /// The places of the kept texels, sorted.
    places: Vec<TexelPlace>,
    colors: Vec<[u8; 4]>,
}

impl Texels {
    /// Decodes the texels at `places`. `None` unless the PNG is sound, not interlaced, and of at most 8 bits a channel.
    pub(super) fn decode(png: &[u8], mut places: Vec<TexelPlace>) -> Option<Self> {
        let mut decoder = Decoder::new(Cursor::new(png));
        decoder.set_transformations(Transformations::EXPAND);
        let mut reader = decoder.read_info().ok()?;
        let (color_type, bit_depth) = reader.output_color_type();
        if bit_depth != BitDepth::Eight || reader.info().interlaced {
            return None;
        }
        let (width, height) = reader.info().size();

        places.sort_unstable();
        places.dedup();
        let mut unread = places.iter().peekable();
        let mut colors = Vec::with_capacity(places.len());
        for y in 0..height {
            let row = reader.next_row().ok()??;
            while let Some(&[_, x]) = unread.next_if(|&&[row, _]| row == y) {
                colors.push(to_rgba(row.data().chunks_exact(color_type.samples()).nth(x as usize)?)?);
            }
        }
        // This reads to the end of the data, where damage may still show.
        reader.next_row().ok()?;
        Some(Self { size: [width, height], places, colors })
    }

    /// A texel's colour, or `None` if the texel was not kept.
    pub fn get(&self, place: TexelPlace) -> Option<[u8; 4]> {
        self.colors.get(self.places.binary_search(&place).ok()?).copied()
    }
}

fn to_rgba(channels: &[u8]) -> Option<[u8; 4]> {
    match *channels {
        [grey] => Some([grey, grey, grey, u8::MAX]),
        [grey, alpha] => Some([grey, grey, grey, alpha]),
        [red, green, blue] => Some([red, green, blue, u8::MAX]),
        _ => channels.try_into().ok(),
    }
}
