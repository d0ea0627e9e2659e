//! The inner loop of morphing. Like the kernel that calls it, it is compiled once for each SIMD level.

use fearless_simd::{Simd, f64x8, prelude::*};

use super::layout::{AxisDeltas, Block, Morph};

/// The number of blocks that are summed side by side, so that no addition waits for the one before it.
const TILE: usize = 4;

/// A morph target whose weight is not 0.
struct Weighted<'a> {
    deltas: &'a AxisDeltas,
    weight: f64,
}

/// Adds the morph targets to one axis of `blocks`.
///
/// Targets that move every block are added together, so that each block is loaded and stored once for all of them.
#[inline(always)]
pub fn add_morphs<S: Simd>(simd: S, morphs: &[Morph], weights: &[f64], axis: usize, blocks: &mut [Block]) {
    let weighted = morphs.iter().map(|morph| Weighted { deltas: &morph.deltas[axis], weight: weights[morph.target] });
    let at_work: Vec<_> = weighted.filter(|target| target.weight != 0.0).collect();
    let block_count = blocks.len();
    let is_dense = |target: &Weighted| target.deltas.blocks.len() == block_count;
    for group in at_work.chunk_by(|before, after| is_dense(before) && is_dense(after)) {
        let count = group[0].deltas.blocks.len();
        let tiled = count - count % TILE;
        for first in (0..tiled).step_by(TILE) {
            add_tile::<S, TILE>(simd, group, first, axis, blocks);
        }
        for first in tiled..count {
            add_tile::<S, 1>(simd, group, first, axis, blocks);
        }
    }
}

/// Adds `N` entries, from `first` on, of targets that move the same blocks.
#[inline(always)]
fn add_tile<S: Simd, const N: usize>(simd: S, group: &[Weighted], first: usize, axis: usize, blocks: &mut [Block]) {
    let moved_blocks = &group[0].deltas.blocks[first..][..N];
    let mut sums = [f64x8::splat(simd, 0.0); N];
    for (sum, &block) in sums.iter_mut().zip(moved_blocks) {
        *sum = f64x8::from_slice(simd, &blocks[block as usize][axis].0);
    }
    for target in group {
        for (sum, lanes) in sums.iter_mut().zip(&target.deltas.lanes[first..][..N]) {
            *sum += f64x8::from_slice(simd, &lanes.map(f64::from)) * target.weight;
        }
    }
    for (sum, &block) in sums.iter().zip(moved_blocks) {
        sum.store_slice(&mut blocks[block as usize][axis].0);
    }
}
