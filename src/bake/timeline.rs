//! Which clip each frame belongs to, and at what time.

use std::ops::Range;

use super::Sampling;
use crate::model::Model;
use crate::{Budget, Error, ErrorCode, Result};

/// Frame numbers stay within an i32, as every reader of the output assumes.
const MOST_FRAMES: f64 = i32::MAX as f64;

/// One clip's frames.
pub struct BakedClip {
    /// The clip's index in the model. `None` for the rest pose, which is the one frame of a model without clips.
    pub source: Option<usize>,
    pub name: String,
    pub frames: Range<usize>,
    /// The times in the source clip at which the baked clip starts and ends.
    pub start: f32,
    pub end: f32,
    pub looped: bool,
}

/// Clips that follow each other, and their frames.
#[derive(Clone)]
pub struct ClipRange {
    pub clips: Range<usize>,
    pub frames: Range<usize>,
}

/// The clip that a frame belongs to, and the frame's time in it.
#[derive(Clone, Copy)]
pub struct Moment {
    /// An index into [`Timeline::clips`].
    pub clip: usize,
    /// The [`BakedClip::source`] of the frame's clip.
    pub source: Option<usize>,
    pub time: f32,
}

pub struct Timeline {
    /// The baked clips, of which there is at least one.
    pub clips: Vec<BakedClip>,
    fps: f64,
}

impl BakedClip {
    /// How long the clip lasts, in seconds.
    pub fn duration(&self) -> f64 {
        f64::from(self.end) - f64::from(self.start)
    }
}

impl Timeline {
    pub fn new(model: &Model, sampling: &Sampling, budget: &Budget) -> Result<Self> {
        let is_looped = looped_clips(model, sampling, budget)?;
        let mut clips = Vec::new();
        let mut first_frame = 0;
        for (source, clip) in model.clips.iter().enumerate() {
            let name = model.names.clips.name(clip.index).to_owned();
            let start = if sampling.trim { clip.first_key_time() } else { 0.0 };
            let end = clip.last_key_time().max(start);
            let duration = f64::from(end) - f64::from(start);
            let looped = is_looped[clip.index];
            let intervals = (duration * sampling.fps).round_ties_even();
            let frame_count = if looped { intervals.max(1.0) } else { intervals + 1.0 };
            if first_frame as f64 + frame_count > MOST_FRAMES || !(duration as f32).is_finite() {
                let cause = format!(
                    "{name:?} lasts {duration:e} s, which is too many frames; lower `fps`, or choose with `clip`"
                );
                return Err(Error::new(ErrorCode::LimitExceeded, cause));
            }
            let frames = first_frame..first_frame + frame_count as usize;
            first_frame = frames.end;
            clips.push(BakedClip { source: Some(source), name, frames, start, end, looped });
        }
        if clips.is_empty() {
            clips.push(BakedClip {
                source: None,
                name: "rest".into(),
                frames: 0..1,
                start: 0.0,
                end: 0.0,
                looped: false,
            });
        }
        Ok(Self { clips, fps: sampling.fps })
    }

    pub fn frame_count(&self) -> usize {
        self.clips.last().map_or(0, |clip| clip.frames.end)
    }

    pub fn all(&self) -> ClipRange {
        ClipRange { clips: 0..self.clips.len(), frames: 0..self.frame_count() }
    }

    pub fn only(&self, clip: usize) -> ClipRange {
        ClipRange { clips: clip..clip + 1, frames: self.clips[clip].frames.clone() }
    }

    /// The frames a second at which a clip plays at its own speed. A loop's frames are spread over its duration.
    pub fn rate_of(&self, clip: &BakedClip) -> f64 {
        let rate = (clip.frames.len() as f64 / clip.duration()) as f32;
        if !clip.looped || !rate.is_normal() {
            return self.fps;
        }
        // The duration is an f32, so more digits than its shortest text would be noise.
        rate.to_string().parse().unwrap_or(self.fps)
    }

    /// Finds a frame's clip and time. The time is computed from the frame's index, so no error adds up.
    pub fn moment(&self, frame: usize) -> Moment {
        let index = self.clips.partition_point(|clip| clip.frames.end <= frame);
        let clip = &self.clips[index];
        let step = (frame - clip.frames.start) as f64;
        let time = match clip.looped {
            true => f64::from(clip.start) + clip.duration() * step / clip.frames.len() as f64,
            false if frame + 1 == clip.frames.end => clip.end.into(),
            false => f64::from(clip.start) + step / self.fps,
        };
        Moment { clip: index, source: clip.source, time: time as f32 }
    }

    /// Describes a frame, as the place of a refusal.
    pub fn describe(&self, frame: usize) -> String {
        let Moment { clip, time, .. } = self.moment(frame);
        format!("{:?} at {time} s", self.clips[clip].name)
    }
}

/// For each clip of the file, whether it is looped.
fn looped_clips(model: &Model, sampling: &Sampling, budget: &Budget) -> Result<Vec<bool>> {
    let names = &model.names.clips;
    let mut is_baked = vec![false; names.len()];
    for clip in &model.clips {
        is_baked[clip.index] = true;
    }
    let mut is_looped = vec![false; names.len()];
    for pattern in &sampling.looped {
        let found = match sampling.is_in_batch {
            true => names.matches(pattern, budget)?,
            false => names.find("loop", pattern, budget)?,
        };
        if !sampling.is_in_batch && !found.iter().any(|&clip| is_baked[clip]) {
            return Err(Error::in_option(
                "loop",
                format_args!("{pattern:?} matches no clip that is baked; add it to `clip`"),
            ));
        }
        for clip in found {
            is_looped[clip] = true;
        }
    }
    Ok(is_looped)
}
