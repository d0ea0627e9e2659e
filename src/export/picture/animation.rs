//! `gif`: the clips playing one after the other, for ever, each under its name.

use std::io;
use std::ops::RangeInclusive;

use gif::{AnyExtension, Encoder, EncodingError, Extension, Frame, Repeat};

use super::canvas::{LABEL_HEIGHT, clip_label};
use super::palette::{Indexer, Palette};
use super::scene::{Scene, Shot};
use crate::bake::{Baked, BakedClip, Plan};
use crate::export::files::FinishedFile;
use crate::parallel::{self, FreeList};
use crate::{Budget, Error, Result};

/// Without `size`, frames are as large as this total of pixels and these sides allow.
pub const USUAL_PIXELS: usize = 64_000_000;
pub const USUAL_SIDES: RangeInclusive<usize> = 96..=320;
/// A GIF counts time in hundredths of a second.
const TICKS_PER_SECOND: f64 = 100.0;
/// Browsers slow a faster GIF down, so past this rate frames are left out.
const HIGHEST_FPS: f64 = 50.0;
/// The frames from which the palette is learnt, and the most pixels that are taken from each.
const PALETTE_FRAMES: usize = 16;
const PALETTE_PIXELS: usize = 200_000;

/// One frame of the GIF.
#[derive(Clone, Copy)]
struct Shown {
    clip: usize,
    frame: usize,
    ticks: u16,
}

/// How many of a clip's frames lie from one that is shown to the next.
fn stride(plan: &Plan, clip: &BakedClip) -> usize {
    (plan.timeline.rate_of(clip) / HIGHEST_FPS).ceil().max(1.0) as usize
}

pub fn frame_count(plan: &Plan) -> usize {
    plan.timeline.clips.iter().map(|clip| clip.frames.len().div_ceil(stride(plan, clip))).sum()
}

/// Lists the GIF's frames. Each delay is the difference of two rounded times, so that no error adds up.
fn schedule(plan: &Plan) -> Vec<Shown> {
    let mut shown = Vec::new();
    for (index, clip) in plan.timeline.clips.iter().enumerate() {
        let stride = stride(plan, clip);
        let ticks_each = stride as f64 * TICKS_PER_SECOND / plan.timeline.rate_of(clip);
        let ticks_until = |step: usize| (step as f64 * ticks_each).round();
        for (step, frame) in clip.frames.clone().step_by(stride).enumerate() {
            shown.push(Shown { clip: index, frame, ticks: (ticks_until(step + 1) - ticks_until(step)) as u16 });
        }
    }
    shown
}

pub fn draw(baked: &Baked, shot: Shot, budget: &Budget) -> Result<FinishedFile> {
    let shown = schedule(&baked.plan);
    let frames: Vec<_> = shown.iter().map(|shown| shown.frame).collect();
    let scene = Scene::new(baked, shot, &frames, 1, budget)?;
    let palette = learn_palette(&scene, &frames)?;
    let width = shot.side as u16;
    let height = (LABEL_HEIGHT + shot.side) as u16;

    let indexers = FreeList::default();
    let encode = |&Shown { clip, frame, ticks }: &Shown| {
        let canvas = scene.draw(&[frame], 1, &clip_label(&baked.plan, clip))?;
        let index_all = |indexer: &mut Indexer| canvas.pixels.iter().map(|&pixel| indexer.index_of(pixel)).collect();
        let buffer = indexers.with(|| palette.indexer(), index_all);
        let mut encoded = Frame { width, height, delay: ticks, buffer, ..Frame::default() };
        encoded.make_lzw_pre_encoded();
        Ok::<_, Error>(encoded)
    };

    let file = FinishedFile::empty(budget);
    let mut encoder = Encoder::new(file, width, height, palette.colors.as_flattened()).map_err(to_error)?;
    encoder.set_repeat(Repeat::Infinite).map_err(to_error)?;
    encoder
        .write_raw_extension(AnyExtension(Extension::Comment as u8), &[super::SIGNATURE.as_bytes()])
        .map_err(to_error)?;
    parallel::in_order(shown.iter(), scene.ahead, encode, |frame| {
        encoder.write_lzw_pre_encoded_frame(&frame?).map_err(to_error)
    })?;
    encoder.into_inner().map_err(to_error)
}

fn learn_palette(scene: &Scene, frames: &[usize]) -> Result<Palette> {
    let chosen = frames.iter().step_by(frames.len().div_ceil(PALETTE_FRAMES));
    let mut pixels = Vec::new();
    parallel::in_order(
        chosen,
        scene.ahead,
        |&frame| scene.draw(&[frame], 1, ""),
        |canvas| {
            let all = canvas?.pixels;
            pixels.extend(all.iter().step_by(all.len().div_ceil(PALETTE_PIXELS)));
            Ok::<_, Error>(())
        },
    )?;
    Ok(Palette::new(&pixels))
}

fn to_error(error: EncodingError) -> Error {
    match error {
        EncodingError::Io(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}
