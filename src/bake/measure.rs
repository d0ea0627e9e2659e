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
    let [positions] = bounds_by_clip(baked, scale, budget, |frame| [Bounds::of(frame.vectors.blocks())])?;
    Ok(positions)
}

/// For each clip, the bounds of its positions times `scale`, and of their offsets from the rest pose as f32s store it.
pub fn position_and_offset_bounds(baked: &Baked, scale: f64, budget: &Budget) -> Result<[Vec<Bounds>; 2]> {
    let positions = &baked.plan.positions;
    let _scratch = budget.reserve(1, positions.scratch_bytes::<f64>(), "the rest pose")?;
    let mut rest = FrameSampler::new(baked).doubles(positions, None, ALL_AXES, scale).vectors.blocks().clone();
    for value in rest.iter_mut().flat_map(|blocks| blocks.as_flattened_mut()) {
        *value = f64::from(*value as f32);
    }
    bounds_by_clip(baked, scale, budget, |frame| {
        let offsets = Bounds::of_blocks([0, 1, 2].map(|axis| {
            let blocks = frame.vectors.blocks()[axis].iter().zip(&rest[axis]);
            blocks.map(|(posed, at_rest)| array::from_fn(|lane| posed[lane] - at_rest[lane]))
        }));
        [Bounds::of(frame.vectors.blocks()), offsets]
    })
}

/// Deforms each frame once, and gives for each of the `N` results of `bounds_of` its union over each clip.
fn bounds_by_clip<const N: usize>(
    baked: &Baked,
    scale: f64,
    budget: &Budget,
    bounds_of: impl Fn(Deformed<f64>) -> [Bounds; N] + Sync,
) -> Result<[Vec<Bounds>; N]> {
    let plan = &baked.plan;
    let clips = &plan.timeline.clips;
    let steps_per_frame = plan.positions.steps() + plan.rig.steps(clips[0].source) + 1;
    let frames_per_task = (STEPS_PER_TASK / steps_per_frame).max(1);
    let tasks = clips.iter().enumerate().flat_map(|(index, clip)| {
        parallel::pieces(clip.frames.clone(), frames_per_task).map(move |frames| (index, frames))
    });

    let _scratch = budget.reserve(parallel::LEAST_AHEAD, plan.scratch_bytes::<f64>(), "measuring the frames")?;
    let samplers = FreeList::default();
    let union = |a: [Bounds; N], b: [Bounds; N]| array::from_fn(|index| a[index].union(b[index]));
    let measure = |(clip, frames): (usize, Range<usize>)| {
        let mut sampler = samplers.take().unwrap_or_else(|| FrameSampler::new(baked));
        let mut bounds = [Bounds::EMPTY; N];
        for frame in frames {
            bounds = union(bounds, bounds_of(sampler.doubles(&plan.positions, Some(frame), ALL_AXES, scale)));
        }
        samplers.put_back(sampler);
        (clip, bounds)
    };
    let mut by_clip = vec![[Bounds::EMPTY; N]; clips.len()];
    parallel::in_order(tasks, parallel::ahead_for(plan.scratch_bytes::<f64>()), measure, |(clip, bounds)| {
        by_clip[clip] = union(by_clip[clip], bounds);
        budget.check_cancelled()
    })?;
    Ok(array::from_fn(|index| by_clip.iter().map(|bounds| bounds[index].or_origin()).collect()))
}
