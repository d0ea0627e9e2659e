//! The inner loop of skinning. Like the kernel that calls it, it is compiled once for each SIMD level.

use fearless_simd::{Simd, f64x8, prelude::*};

use super::coordinate::Coordinate;
use super::layout::{Block, LANES, Lanes};
use super::rig::Rows;

/// One run of blocks, in one pose.
#[derive(Clone, Copy)]
pub struct Skinning<'a> {
    pub blocks: &'a [Block],
    /// How many of `joints` and of `weights` each block has.
    pub joint_count: usize,
    pub joints: &'a [u32],
    pub weights: &'a [Lanes],
    /// Each joint's matrix.
    pub palette: &'a [Rows],
    pub scale: f64,
}

/// For each axis that is made, the run's blocks.
type Output<'a, T, const AXES: usize> = [&'a mut [[T; LANES]]; AXES];

struct WeightedBlock<'a> {
    block: &'a Block,
    joints: &'a [u32],
    weights: &'a [Lanes],
}

impl<'a> Skinning<'a> {
    /// Makes `AXES` axes, from `first_axis` on.
    #[inline(always)]
    pub fn positions<S: Simd, T: Coordinate, const AXES: usize>(
        self,
        simd: S,
        first_axis: usize,
        out: Output<T, AXES>,
    ) {
        // Every arm runs the same code, but with a count that the compiler knows, it unrolls the loop over the joints.
        match self.joint_count {
            1 => Self { joint_count: 1, ..self }.scaled(simd, first_axis, out),
            2 => Self { joint_count: 2, ..self }.scaled(simd, first_axis, out),
            3 => Self { joint_count: 3, ..self }.scaled(simd, first_axis, out),
            4 => Self { joint_count: 4, ..self }.scaled(simd, first_axis, out),
            _ => self.scaled(simd, first_axis, out),
        }
    }

    #[inline(always)]
    fn scaled<S: Simd, T: Coordinate, const AXES: usize>(self, simd: S, first_axis: usize, mut out: Output<T, AXES>) {
        for (index, block) in self.weighted_blocks().enumerate() {
            let axes = self.blend::<S, AXES>(simd, block, first_axis);
            for (lanes, &axis) in out.iter_mut().zip(&axes) {
                store(axis * self.scale, &mut lanes[index]);
            }
        }
    }

    #[inline(always)]
    pub fn normals<S: Simd, T: Coordinate>(self, simd: S, mut out: Output<T, 3>) {
        for (index, block) in self.weighted_blocks().enumerate() {
            let [x, y, z] = self.blend(simd, block, 0);
            // The tiny term keeps a normal of no length from becoming NaN.
            let stretch = f64x8::splat(simd, self.scale) / (x * x + y * y + z * z + f64::MIN_POSITIVE).sqrt();
            for (lanes, axis) in out.iter_mut().zip([x, y, z]) {
                store(axis * stretch, &mut lanes[index]);
            }
        }
    }

    #[inline(always)]
    fn weighted_blocks(self) -> impl Iterator<Item = WeightedBlock<'a>> {
        let influences = self.joints.chunks_exact(self.joint_count).zip(self.weights.chunks_exact(self.joint_count));
        self.blocks.iter().zip(influences).map(|(block, (joints, weights))| WeightedBlock { block, joints, weights })
    }

    /// A block moved by each of its joints, and summed by weight.
    #[inline(always)]
    fn blend<S: Simd, const AXES: usize>(
        self,
        simd: S,
        weighted: WeightedBlock,
        first_axis: usize,
    ) -> [f64x8<S>; AXES] {
        let x = f64x8::from_slice(simd, &weighted.block[0].0);
        let y = f64x8::from_slice(simd, &weighted.block[1].0);
        let z = f64x8::from_slice(simd, &weighted.block[2].0);
        let mut sums = [f64x8::splat(simd, 0.0); AXES];
        for (&joint, Lanes(weights)) in weighted.joints.iter().zip(weighted.weights) {
            let rows = &self.palette[joint as usize][first_axis..][..AXES];
            for (sum, row) in sums.iter_mut().zip(rows) {
                let moved = (x * row[0] + y * row[1]) + (z * row[2] + row[3]);
                // A lone joint has all the weight.
                *sum = if self.joint_count == 1 { moved } else { *sum + f64x8::from_slice(simd, weights) * moved };
            }
        }
        sums
    }
}

#[inline(always)]
fn store<S: Simd, T: Coordinate>(values: f64x8<S>, lanes: &mut [T; LANES]) {
    for (lane, &value) in lanes.iter_mut().zip(values.as_slice()) {
        *lane = T::from_double(value);
    }
}
