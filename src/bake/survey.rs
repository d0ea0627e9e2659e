//! Goes through every frame once before any is written, so that writing cannot fail.
//!
//! Each pose is evaluated, and the frame is bounded from a box for each joint. Vertices are deformed
//! only if that bound is too loose to show that they fit, or if the output states exact bounds.

use std::ops::Range;

use super::skeleton::Stance;
use super::{Bounds, Format, Oven, Plan};
use crate::budget::Reservation;
use crate::{Budget, Error, ErrorCode, Result, parallel};

/// The poses of the first frames are kept, up to this size, because a document visits each frame five times.
const KEPT_POSE_BYTES: usize = 16 << 20;
/// About how many steps (nodes, tracks, blocks of vertices) one task takes.
const TASK_EFFORT: usize = 16_000;
/// Far enough below the largest f32 that the difference of two coordinates is one too.
const LARGEST_FLOAT: f64 = 1e38;

#[derive(Default)]
pub struct Survey {
    /// Poses from frame 0 on, `frames_per_chunk` to a chunk.
    chunks: Vec<Vec<f64>>,
    frames_per_chunk: usize,
    _memory: Option<Reservation>,
    /// For each span, where the output needs them: its exact bounds in output units, or for `vat` those of its offsets.
    bounds: Vec<Bounds>,
}

impl Plan {
    pub(super) fn kept_pose(&self, frame: usize) -> Option<&[f64]> {
        let Survey { chunks, frames_per_chunk, .. } = &self.survey;
        chunks
            .get(frame.checked_div(*frames_per_chunk)?)?
            .chunks_exact(self.rig.pose_len())
            .nth(frame % frames_per_chunk)
    }

    /// The exact bounds of some spans, under `bounds`; of their offsets from the rest pose, for `vat`.
    pub fn bounds(&self, spans: Range<usize>) -> Bounds {
        self.survey.bounds[spans].iter().copied().fold(Bounds::EMPTY, Bounds::union).or_origin()
    }

    pub fn survey(&mut self, budget: &Budget) -> Result<()> {
        self.limit_work(budget)?;
        let loose_reach = self.evaluate_poses(budget)?;
        let quantized = self.options.format.is_quantized();
        let largest = if quantized { f64::from(i32::MAX >> (32 - self.options.integer_bits())) } else { LARGEST_FLOAT };
        if self.options.bounds || loose_reach.max(self.rest_bounds.reach()) * self.scale > largest {
            self.survey.bounds = self.exact_bounds(None, budget)?;
            self.check_fit(largest)?;
        }
        if self.options.format == Format::Vat {
            // Offsets are from the vertices as the mesh stores them, in f32.
            let _scratch = budget.reserve(self.positions.scratch_bytes::<f64>(), 2, "the rest pose")?;
            let rest = Oven::new(self).doubles(&self.positions, None).lanes.clone();
            let rest =
                rest.map(|blocks| blocks.into_iter().map(|block| block.map(|value| f64::from(value as f32))).collect());
            self.survey.bounds = self.exact_bounds(Some(&rest), budget)?;
        }
        Ok(())
    }

    fn limit_work(&self, budget: &Budget) -> Result<()> {
        let deforming = self.positions.effort();
        let steps = self
            .timeline
            .spans
            .iter()
            .map(|span| span.frames.len() as f64 * (self.rig.effort(span.clip) + deforming) as f64);
        budget.spend(steps.sum::<f64>() as u64, "posing every frame", "lower `fps`, or choose with `clip` or `node`")
    }

    /// Returns a bound on every coordinate, in glTF units.
    fn evaluate_poses(&mut self, budget: &Budget) -> Result<f64> {
        let (rig, frame_count) = (&self.rig, self.timeline.frame_count());
        let boxes = self.positions.joint_boxes(rig.joints.len());
        let morph_reaches = self.positions.morph_reaches(rig.weight_count());
        let frames_per_chunk = (TASK_EFFORT / (rig.effort(self.timeline.spans[0].clip) + 1)).max(1);
        let evaluate = |frames: Range<usize>| {
            budget.check_cancelled()?;
            let (mut stance, mut numbers, mut reach) =
                (Stance::default(), Vec::with_capacity(frames.len() * rig.pose_len()), 0.0);
            for frame in frames {
                let start = numbers.len();
                rig.evaluate(&self.model, &self.timeline, Some(frame), &mut stance, &mut numbers);
                let pose = rig.view(&numbers[start..]);
                let sound = numbers[start..].iter().fold(true, |all, number| all & (number.abs() < LARGEST_FLOAT));
                if !sound
                    || (self.options.format.is_quantized()
                        && pose.travel.abs().max_element() * self.scale > i32::MAX.into())
                {
                    return Err(Error::new(
                        ErrorCode::DoesNotFit,
                        "a position is not finite, or too large for any format",
                    )
                    .at(self.place_of(frame)));
                }
                let margin = pose.weights.iter().zip(&morph_reaches).map(|(weight, reach)| weight.abs() * reach).sum();
                reach = boxes
                    .iter()
                    .zip(pose.joints)
                    .map(|(own, matrix)| own.reach_under(matrix, margin))
                    .fold(reach, f64::max);
            }
            Ok((numbers, reach))
        };
        let (mut chunks, mut seen_bytes, mut reach) = (Vec::new(), 0, 0.0);
        let mut memory = budget.reservation();
        let mut is_keeping = true;
        parallel::in_order(
            parallel::pieces(0..frame_count, frames_per_chunk),
            parallel::ahead_for(rig.scratch_bytes()),
            evaluate,
            |made| {
                let (numbers, own_reach) = made?;
                (reach, seen_bytes) = (own_reach.max(reach), seen_bytes + size_of_val(&numbers[..]));
                is_keeping = is_keeping
                    && seen_bytes <= KEPT_POSE_BYTES
                    && memory.add_if_spare(size_of_val(&numbers[..]) as u64);
                if is_keeping {
                    chunks.push(numbers);
                }
                Ok::<_, Error>(())
            },
        )?;
        self.survey = Survey { chunks, frames_per_chunk, bounds: Vec::new(), _memory: Some(memory) };
        Ok(reach)
    }

    fn exact_bounds(&self, origin: Option<&[Vec<[f64; 8]>; 3]>, budget: &Budget) -> Result<Vec<Bounds>> {
        let (spans, ovens) = (&self.timeline.spans, parallel::FreeList::default());
        let per_task = (4 * TASK_EFFORT / (self.positions.effort() + self.rig.effort(spans[0].clip) + 1)).max(1);
        let tasks = spans.iter().enumerate().flat_map(|(index, span)| {
            parallel::pieces(span.frames.clone(), per_task).map(move |frames| (index, frames))
        });
        let measure = |(span, frames): (usize, Range<usize>)| {
            let mut oven = ovens.take().unwrap_or_else(|| Oven::new(self));
            let of_frame = |frame| {
                let lanes = &oven.doubles(&self.positions, Some(frame)).lanes;
                let Some(origin) = origin else { return Bounds::of(lanes) };
                let offset = |(at, from): (&[f64; 8], &[f64; 8])| std::array::from_fn(|lane| at[lane] - from[lane]);
                Bounds::of_blocks([0, 1, 2].map(|axis| lanes[axis].iter().zip(&origin[axis]).map(offset)))
            };
            let bounds = frames.map(of_frame).fold(Bounds::EMPTY, Bounds::union);
            ovens.put_back(oven);
            (span, bounds)
        };
        let scratch_bytes = self.positions.scratch_bytes::<f64>() + self.rig.scratch_bytes();
        let ahead = parallel::ahead_for(scratch_bytes);
        let _scratch = budget.reserve(parallel::LEAST_AHEAD, scratch_bytes, "measuring the frames")?;
        let mut all = vec![Bounds::EMPTY; spans.len()];
        parallel::in_order(tasks, ahead, measure, |(span, bounds)| {
            budget.check_cancelled().map(|()| all[span] = all[span].union(bounds))
        })?;
        Ok(all)
    }

    fn check_fit(&self, largest: f64) -> Result<()> {
        let quantized = self.options.format.is_quantized();
        let reach_of = |span: usize| self.bounds(span..span + 1).reach();
        let span = (0..self.timeline.spans.len()).max_by(|&a, &b| reach_of(a).total_cmp(&reach_of(b))).unwrap_or(0);
        let Bounds { min, max } = self.bounds(0..self.timeline.spans.len());
        let rest_fits = quantized || self.rest_bounds.reach() <= largest;
        if rest_fits
            && max.max_element().round_ties_even() <= largest
            && min.min_element().round_ties_even() >= -largest - 1.0
        {
            return Ok(());
        }
        let (name, reach, bits) = (&self.timeline.spans[span].name, reach_of(span), self.options.integer_bits());
        let cause = if quantized {
            let (fitting, wider) =
                (round_down(self.scale * largest / reach), if bits < 32 { ", or set `bits` to 32" } else { "" });
            format!(
                "a position in {name:?} reaches {reach:.0}, which does not fit an i{bits}; the largest `scale` that fits is {fitting}{wider}"
            )
        } else {
            format!("a position in {name:?} does not fit a float")
        };
        Err(Error::new(ErrorCode::DoesNotFit, cause))
    }

    fn place_of(&self, frame: usize) -> String {
        let (span, time) = self.timeline.locate(frame);
        format!("{:?} at {time} s", self.timeline.spans[span].name)
    }
}

/// To five significant digits.
fn round_down(value: f64) -> f32 {
    let unit = libm::exp10(libm::log10(value).floor() - 4.0);
    ((value / unit).floor() * unit) as f32
}
