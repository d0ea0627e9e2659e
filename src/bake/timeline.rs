//! Which clip each frame belongs to, and at what time.

use std::ops::Range;

use super::BakeOptions;
use crate::model::{Catalog, Model};
use crate::{Budget, Error, ErrorCode, Result};

/// Frame numbers stay within an i32, as every reader of the output assumes.
const MOST_FRAMES: f64 = i32::MAX as f64;

/// One clip's frames. A model without clips has a single span, of the rest pose.
pub struct Span {
    /// Its index among the model's clips.
    pub clip: Option<usize>,
    pub name: String,
    pub frames: Range<usize>,
    /// The times, in the clip, at which it starts and ends.
    pub start: f32,
    pub end: f32,
    pub looped: bool,
}

pub struct Timeline {
    /// At least one.
    pub spans: Vec<Span>,
    fps: f64,
}

impl Span {
    pub fn duration(&self) -> f64 {
        f64::from(self.end) - f64::from(self.start)
    }
}

impl Timeline {
    pub fn new(model: &Model, options: &BakeOptions, budget: &Budget) -> Result<Self> {
        let looped = looped_clips(model, options, budget)?;
        let (mut spans, mut next) = (Vec::new(), 0);
        for (index, clip) in model.clips.iter().enumerate() {
            let (first, last) = clip.key_span();
            let (start, name) = (if options.trim { first } else { 0.0 }, model.clip_names[clip.index].clone());
            let mut span =
                Span { clip: Some(index), name, frames: 0..0, start, end: last.max(start), looped: looped[clip.index] };
            let steps = (span.duration() * options.fps).round_ties_even();
            let count = if span.looped { steps.max(1.0) } else { steps + 1.0 };
            if next as f64 + count > MOST_FRAMES || !(span.duration() as f32).is_finite() {
                let cause = format!(
                    "{:?} lasts {:e} s, which is too many frames; lower `fps`, or choose with `clip`",
                    span.name,
                    span.duration()
                );
                return Err(Error::new(ErrorCode::LimitExceeded, cause));
            }
            span.frames = next..next + count as usize;
            next = span.frames.end;
            spans.push(span);
        }
        if spans.is_empty() {
            spans.push(Span { clip: None, name: "rest".into(), frames: 0..1, start: 0.0, end: 0.0, looped: false });
        }
        Ok(Self { spans, fps: options.fps })
    }

    pub fn frame_count(&self) -> usize {
        self.spans.last().map_or(0, |span| span.frames.end)
    }

    /// A frame's span, and its time in that span's clip. The time comes from the index, so no error adds up.
    pub fn locate(&self, frame: usize) -> (usize, f32) {
        let index = self.spans.partition_point(|span| span.frames.end <= frame);
        let span = &self.spans[index];
        let step = (frame - span.frames.start) as f64;
        let offset = match span.looped {
            true => span.duration() * step / span.frames.len() as f64,
            false if frame + 1 == span.frames.end => return (index, span.end),
            false => step / self.fps,
        };
        (index, (f64::from(span.start) + offset) as f32)
    }
}

/// For each clip of the file, whether `loop` names it.
fn looped_clips(model: &Model, options: &BakeOptions, budget: &Budget) -> Result<Vec<bool>> {
    let catalog = Catalog::new("clip", model.clip_names.clone());
    let (mut looped, mut baked) = (vec![false; model.clip_names.len()], vec![false; model.clip_names.len()]);
    model.clips.iter().for_each(|clip| baked[clip.index] = true);
    for pattern in &options.r#loop {
        let found = match options.in_batch {
            true => catalog.matches(pattern, budget)?,
            false => catalog.find("loop", pattern, budget)?,
        };
        if !options.in_batch && !found.iter().any(|&clip| baked[clip]) {
            return Err(Error::option(format_args!(
                "`loop` {pattern:?} matches no clip that is baked; add it to `clip`"
            )));
        }
        found.into_iter().for_each(|clip| looped[clip] = true);
    }
    Ok(looped)
}
