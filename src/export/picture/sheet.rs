//! `png`: a contact sheet, with a labelled row of evenly spaced frames for each clip.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use png::{BitDepth, ColorType, Compression, Encoder, EncodingError, Filter};

use super::canvas::{LABEL_HEIGHT, clip_label};
use super::scene::{Scene, Shot};
use crate::bake::{Baked, BakedClip, Plan};
use crate::export::files::FinishedFile;
use crate::text::counted;
use crate::{Budget, Error, Result, parallel};

const COLUMNS: usize = 6;
/// Without `size`, frames are as large as this total of pixels and these sides allow.
pub const USUAL_PIXELS: usize = 8_000_000;
pub const USUAL_SIDES: RangeInclusive<usize> = 64..=256;

pub fn column_count(plan: &Plan) -> usize {
    plan.timeline.clips.iter().map(|clip| clip.frames.len()).fold(1, usize::max).min(COLUMNS)
}

/// The frames of a clip's row, from its first frame to its last. A loop's next frame after the last is its first, so its end is not shown.
fn frames_of(clip: &BakedClip) -> Vec<usize> {
    let count = clip.frames.len();
    let shown = count.min(COLUMNS);
    let offset = |column: usize| match clip.looped {
        true => column * count / shown,
        false => (column * (count - 1) + (shown - 1) / 2) / (shown - 1).max(1),
    };
    (0..shown).map(|column| clip.frames.start + offset(column)).collect()
}

pub fn draw(baked: &Baked, shot: Shot, budget: &Budget) -> Result<FinishedFile> {
    let plan = &baked.plan;
    let clips = &plan.timeline.clips;
    let columns = column_count(plan);
    let rows: Vec<_> = clips.iter().map(frames_of).collect();
    let scene = Scene::new(baked, shot, &rows.concat(), columns, budget)?;
    let draw_row = |(index, frames): (usize, &Vec<usize>)| {
        let clip = &clips[index];
        let label =
            format!("{}   {}, {:.2} s", clip_label(plan, index), counted(clip.frames.len(), "frame"), clip.duration());
        scene.draw(frames, columns, &label)
    };

    let mut file = FinishedFile::empty(budget);
    let mut encoder =
        Encoder::new(&mut file, (columns * shot.side) as u32, (rows.len() * (LABEL_HEIGHT + shot.side)) as u32);
    encoder.set_color(ColorType::Rgb);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Up);
    encoder.add_text_chunk("Comment".into(), super::SIGNATURE.into()).map_err(to_error)?;
    let mut writer = encoder.write_header().map_err(to_error)?;
    let mut pixels = writer.stream_writer().map_err(to_error)?;
    parallel::in_order(rows.iter().enumerate(), scene.ahead, draw_row, |canvas| {
        pixels.write_all(canvas?.pixels.as_flattened()).map_err(Error::from)
    })?;
    pixels.finish().map_err(to_error)?;
    writer.finish().map_err(to_error)?;
    Ok(file)
}

fn to_error(error: EncodingError) -> Error {
    match error {
        EncodingError::IoError(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}
