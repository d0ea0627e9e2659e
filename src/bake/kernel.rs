//! Morphs and skins blocks of vertices, with the widest SIMD that the CPU has.
//!
//! It works in doubles, so that a model far from its origin or a large scale loses nothing, and with plain
//! multiplies and adds, which give the same bits at every SIMD level.

use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::{Level, Simd, dispatch};

use super::ALL_AXES;
use super::coordinate::Coordinate;
use super::layout::{Block, LANES, PlacedLayout, SkinningLayout};
use super::morphing::add_morphs;
use super::rig::{Pose, Rows};
use super::skinning::Skinning;
use crate::model::Attribute;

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

/// One frame's vectors by axis and slot, and the scratch memory that making them needs.
#[derive(Default)]
pub struct Vectors<T> {
    blocks: [Vec<[T; LANES]>; 3],
    fits_i16: [bool; 3],
    morphed: Vec<Block>,
}

impl<T> Vectors<T> {
    /// The coordinates along one axis, by slot.
    pub fn axis(&self, axis: usize) -> &[T] {
        self.blocks[axis].as_flattened()
    }

    /// Whether every integer of an axis fits an i16.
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
    /// The axes to make. Normals need all three.
    pub axes: Range<usize>,
    /// The factor for positions, or the length for normals.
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
        let skinning = Skinning {
            blocks: &blocks[run.blocks.clone()],
            joint_count: run.joint_count,
            joints: &layout.joints[run.first_joint..],
            weights: &layout.weights[run.first_joint..],
            palette,
            scale: request.scale,
        };
        let target = part.first_block + run.blocks.start..part.first_block + run.blocks.end;
        let [x, y, z] = &mut out.blocks;
        if request.axes != ALL_AXES {
            for axis in request.axes.clone() {
                skinning.positions(simd, axis, [&mut out.blocks[axis][target.clone()]]);
            }
            continue;
        }
        let all_axes = [&mut x[target.clone()], &mut y[target.clone()], &mut z[target]];
        match request.attribute {
            Attribute::Position => skinning.positions(simd, 0, all_axes),
            Attribute::Normal => skinning.normals(simd, all_axes),
        }
    }
}

/// Whether a stored axis reaches any of the axes that are asked for. For a node that does not turn, only one axis does.
fn is_axis_needed(axis: usize, layout: &SkinningLayout, palette: &[Rows], request: &Request) -> bool {
    let mut joints = layout.joint_bounds.iter().map(|&(joint, _)| joint);
    joints.any(|joint| palette[joint as usize][request.axes.clone()].iter().any(|row| row[axis] != 0.0))
}
