//! Morphs and skins blocks of vertices, with the widest SIMD that the CPU has.
//!
//! It works in doubles, so that a model far from its origin or a large scale loses nothing, and with plain
//! multiplies and adds, which give the same bits at every SIMD level.

use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};

use super::layout::{Block, LANES, Lanes, PlacedLayout, SkinningLayout};
use super::morphing::add_morphs;
use super::rig::{Pose, Rows};
use crate::model::Attribute;

/// 1.5 × 2⁵². Adding it to a double pushes the fraction out, rounding half to even, and leaves the integer in the
/// low bits. Unlike a conversion, that is vector code at every SIMD level.
const ROUNDING_BIAS: f64 = 6_755_399_441_055_744.0;

/// `FRAMEKILN_SIMD` lowers the level, to show that the output does not depend on it.
static LEVEL: LazyLock<Level> = LazyLock::new(|| {
    let best = Level::new();
    let lowered = match std::env::var("FRAMEKILN_SIMD").as_deref() {
        Ok("baseline") => Some(Level::baseline()),
        #[cfg(target_arch = "x86_64")]
        Ok("sse4.2") => best.as_sse4_2().map(Simd::level),
        #[cfg(target_arch = "x86_64")]
        Ok("avx2") => best.as_avx2().map(Simd::level),
        _ => None,
    };
    lowered.unwrap_or(best)
});

/// What a deformed coordinate is stored as.
pub trait Coordinate: Copy + Default {
    fn from_double(value: f64) -> Self;

    fn all_fit_i16(_: &[Self]) -> bool {
        false
    }
}

impl Coordinate for f64 {
    #[inline(always)]
    fn from_double(value: f64) -> Self {
        value
    }
}

impl Coordinate for i32 {
    #[inline(always)]
    fn from_double(value: f64) -> Self {
        (value + ROUNDING_BIAS).to_bits() as Self
    }

    #[inline(always)]
    fn all_fit_i16(values: &[Self]) -> bool {
        // Moved up by half its range, an i16 has no bit above the lowest 16.
        let all_bits = values.iter().fold(0, |bits, value| bits | value.wrapping_sub(i16::MIN.into()));
        all_bits >> i16::BITS == 0
    }
}

/// One frame's vectors by axis and slot, and the scratch memory that making them needs.
#[derive(Default)]
pub struct Vectors<T> {
    blocks: [Vec<[T; LANES]>; 3],
    fits_i16: [bool; 3],
    morphed: Vec<Block>,
}

impl<T> Vectors<T> {
    /// One axis, by slot.
    pub fn axis(&self, axis: usize) -> &[T] {
        self.blocks[axis].as_flattened()
    }

    /// Whether every integer of an axis does.
    pub fn fits_i16(&self, axis: usize) -> bool {
        self.fits_i16[axis]
    }

    pub(super) fn blocks(&self) -> &[Vec<[T; LANES]>; 3] {
        &self.blocks
    }
}

pub struct Request<'a> {
    pub attribute: Attribute,
    pub pose: Pose<'a>,
    /// Normals need all three.
    pub axes: Range<usize>,
    /// Positions are multiplied by it; normals get it as their length.
    pub scale: f64,
}

/// Deforms `parts`, which have `block_count` blocks together.
pub fn deform<T: Coordinate>(
    layouts: &[SkinningLayout],
    parts: &[PlacedLayout],
    block_count: usize,
    request: &Request,
    out: &mut Vectors<T>,
) {
    for axis in request.axes.clone() {
        out.blocks[axis].resize(block_count, [T::default(); LANES]);
    }
    // All that this calls is inlined, so that it is compiled once for each level.
    dispatch!(*LEVEL, simd => {
        for part in parts {
            deform_part(simd, &layouts[part.layout], part, request, out);
        }
        for axis in request.axes.clone() {
            out.fits_i16[axis] = T::all_fit_i16(out.axis(axis));
        }
    });
}

#[inline(always)]
fn deform_part<S: Simd, T: Coordinate>(
    simd: S,
    layout: &SkinningLayout,
    part: &PlacedLayout,
    request: &Request,
    out: &mut Vectors<T>,
) {
    let palette = &request.pose.joints[part.binding.first_joint..];
    let morph_weights = &request.pose.weights[part.binding.first_weight..];
    let mut blocks = &layout.blocks[..];
    if layout.morphs.iter().any(|morph| morph_weights[morph.target] != 0.0) {
        out.morphed.clone_from(&layout.blocks);
        for axis in (0..3).filter(|&axis| is_axis_needed(axis, layout, palette, request)) {
            add_morphs(simd, &layout.morphs, morph_weights, axis, &mut out.morphed);
        }
        blocks = &out.morphed;
    }
    for run in &layout.runs {
        let target = part.first_block + run.blocks.start..part.first_block + run.blocks.end;
        let weights = &layout.weights[run.first_weight..];
        let skinning = Skinning { blocks: &blocks[run.blocks.clone()], weights, scale: request.scale };
        let joints = &run.joints[..];
        if request.attribute == Attribute::Normal {
            let rows = [0, 1, 2].map(|axis| rows_of(joints, palette, axis));
            skinning.normals(simd, rows, out.blocks.each_mut().map(|blocks| &mut blocks[target.clone()]));
            continue;
        }
        for axis in request.axes.clone() {
            let lanes = &mut out.blocks[axis][target.clone()];
            let rows = rows_of(joints, palette, axis);
            // The same code each time; but copied into an array, the joints' rows stay in registers.
            match joints.len() {
                1 => skinning.positions(simd, copied::<1>(rows).iter().copied(), lanes),
                2 => skinning.positions(simd, copied::<2>(rows).iter().copied(), lanes),
                3 => skinning.positions(simd, copied::<3>(rows).iter().copied(), lanes),
                4 => skinning.positions(simd, copied::<4>(rows).iter().copied(), lanes),
                _ => skinning.positions(simd, rows, lanes),
            }
        }
    }
}

/// Whether a stored axis reaches any of the axes that are asked for. Of a node that does not turn, only one does.
fn is_axis_needed(axis: usize, layout: &SkinningLayout, palette: &[Rows], request: &Request) -> bool {
    let mut joints = layout.runs.iter().flat_map(|run| &run.joints);
    joints.any(|&joint| palette[joint as usize][request.axes.clone()].iter().any(|row| row[axis] != 0.0))
}

/// For each joint of a run, the row of its matrix that gives one axis.
trait JointRows: ExactSizeIterator<Item = [f64; 4]> + Clone {}

impl<I: ExactSizeIterator<Item = [f64; 4]> + Clone> JointRows for I {}

#[inline(always)]
fn rows_of(joints: &[u32], palette: &[Rows], axis: usize) -> impl JointRows {
    joints.iter().map(move |&joint| palette[joint as usize][axis])
}

#[inline(always)]
fn copied<const N: usize>(rows: impl JointRows) -> [[f64; 4]; N] {
    let mut copies = [[0.0; 4]; N];
    for (copy, row) in copies.iter_mut().zip(rows) {
        *copy = row;
    }
    copies
}

/// One run of blocks.
struct Skinning<'a> {
    blocks: &'a [Block],
    weights: &'a [Lanes],
    scale: f64,
}

impl Skinning<'_> {
    #[inline(always)]
    fn positions<S: Simd, T: Coordinate>(&self, simd: S, rows: impl JointRows, out: &mut [[T; LANES]]) {
        for (index, (block, lanes)) in self.blocks.iter().zip(out).enumerate() {
            store(self.blend(simd, index, block, rows.clone()) * self.scale, lanes);
        }
    }

    #[inline(always)]
    fn normals<S: Simd, T: Coordinate>(&self, simd: S, rows: [impl JointRows; 3], mut out: [&mut [[T; LANES]]; 3]) {
        for (index, block) in self.blocks.iter().enumerate() {
            let x = self.blend(simd, index, block, rows[0].clone());
            let y = self.blend(simd, index, block, rows[1].clone());
            let z = self.blend(simd, index, block, rows[2].clone());
            // The tiny term keeps a normal of no length from becoming NaN.
            let stretch = f64x8::splat(simd, self.scale) / (x * x + y * y + z * z + f64::MIN_POSITIVE).sqrt();
            for (lanes, axis) in out.iter_mut().zip([x, y, z]) {
                store(axis * stretch, &mut lanes[index]);
            }
        }
    }

    /// One axis of the run's block at `index`, moved by each joint and summed by weight.
    #[inline(always)]
    fn blend<S: Simd>(&self, simd: S, index: usize, [x, y, z]: &Block, rows: impl JointRows) -> f64x8<S> {
        let x = f64x8::from_slice(simd, &x.0);
        let y = f64x8::from_slice(simd, &y.0);
        let z = f64x8::from_slice(simd, &z.0);
        let joint_count = rows.len();
        let mut sum = f64x8::splat(simd, 0.0);
        for (joint, row) in rows.enumerate() {
            let moved = (x * row[0] + y * row[1]) + (z * row[2] + row[3]);
            // A lone joint has all the weight.
            if joint_count == 1 {
                return moved;
            }
            sum += f64x8::from_slice(simd, &self.weights[index * joint_count + joint].0) * moved;
        }
        sum
    }
}

#[inline(always)]
fn store<S: Simd, T: Coordinate>(values: f64x8<S>, lanes: &mut [T; LANES]) {
    for (lane, &value) in lanes.iter_mut().zip(values.as_slice()) {
        *lane = T::from_double(value);
    }
}
