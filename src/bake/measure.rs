//! Exact bounds, for which every vertex of every frame is deformed.

use std::array;
use std::ops::Range;

use super::{ALL_AXES, Baked, Bounds, Deformed, FrameSampler};
use crate::parallel::{self, FreeList};
use crate::{Budget, Result};

/// About how many steps (nodes, tracks, joints and blocks of vertices) one task takes.
const STEPS_PER_TASK: usize = 64_000;

/// For each clip, the bounds of its positions times `scale`.
pub fn position_bounds(baked: &Baked, scale: f64, budget: &Budget) -> Result<Vec<Bounds>> {
    bounds_by_clip(baked, scale, budget, |frame| Bounds::of(frame.vectors.blocks()))
}

/// For each clip, the bounds of how far its positions, times `scale`, are from the rest pose as f32s store it.
pub fn offset_bounds(baked: &Baked, scale: f64, budget: &Budget) -> Result<Vec<Bounds>> {
    let positions = &baked.plan.positions;
    let _scratch = budget.reserve(1, positions.scratch_bytes::<f64>(), "the rest pose")?;
    let mut rest = FrameSampler::new(baked).doubles(positions, None, ALL_AXES, scale).vectors.blocks().clone();
    for value in rest.iter_mut().flat_map(|blocks| blocks.as_flattened_mut()) {
        *value = f64::from(*value as f32);
    }
    bounds_by_clip(baked, scale, budget, |frame| {
        Bounds::of_blocks([0, 1, 2].map(|axis| {
            let blocks = frame.vectors.blocks()[axis].iter().zip(&rest[axis]);
            blocks.map(|(posed, at_rest)| array::from_fn(|lane| posed[lane] - at_rest[lane]))
        }))
    })
}

fn bounds_by_clip(
    baked: &Baked,
    scale: f64,
    budget: &Budget,
    bounds_of: impl Fn(Deformed<f64>) -> Bounds + Sync,
) -> Result<Vec<Bounds>> {
    let plan = &baked.plan;
    let clips = &plan.timeline.clips;
    let steps_per_frame = plan.positions.steps() + plan.rig.steps(clips[0].source) + 1;
    let frames_per_task = (STEPS_PER_TASK / steps_per_frame).max(1);
    let tasks = clips.iter().enumerate().flat_map(|(index, clip)| {
        parallel::pieces(clip.frames.clone(), frames_per_task).map(move |frames| (index, frames))
    });

    let _scratch = budget.reserve(parallel::LEAST_AHEAD, plan.scratch_bytes::<f64>(), "measuring the frames")?;
    let samplers = FreeList::default();
    let measure = |(clip, frames): (usize, Range<usize>)| {
        let mut sampler = samplers.take().unwrap_or_else(|| FrameSampler::new(baked));
        let mut bounds = Bounds::EMPTY;
        for frame in frames {
            bounds = bounds.union(bounds_of(sampler.doubles(&plan.positions, Some(frame), ALL_AXES, scale)));
        }
        samplers.put_back(sampler);
        (clip, bounds)
    };
    let mut by_clip = vec![Bounds::EMPTY; clips.len()];
    parallel::in_order(tasks, parallel::ahead_for(plan.scratch_bytes::<f64>()), measure, |(clip, bounds)| {
        by_clip[clip] = by_clip[clip].union(bounds);
        budget.check_cancelled()
    })?;
    Ok(by_clip.into_iter().map(Bounds::or_origin).collect())
}
