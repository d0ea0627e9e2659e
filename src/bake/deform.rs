//! Morphs and skins every vertex of a frame, with the widest SIMD that the CPU has.
//!
//! It works in doubles, so that a model far from its origin or a large scale loses nothing, and with plain
//! multiplies and adds, which give the same bits at every SIMD level.

use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};
use foldhash::HashMap;

use super::layout::{Attribute, Block, BlockDeltas, LANES, Lanes, SkinningLayout as Shape};
use super::rig::{Binding, Rows};
use super::{Bounds, Plan};
use crate::budget::Reservation;
use crate::{Budget, Result};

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
    /// Adding 1.5 × 2⁵² pushes the fraction out, rounding half to even, and leaves the integer in the low bits.
    #[inline(always)]
    fn from_double(value: f64) -> Self {
        (value + 6_755_399_441_055_744.0).to_bits() as Self
    }

    #[inline(always)]
    fn all_fit_i16(values: &[Self]) -> bool {
        values.iter().fold(0, |bits, value| bits | value.wrapping_add(1 << 15)) >> 16 == 0
    }
}

/// One frame's vectors by axis and slot, and the room that making them needs.
#[derive(Default)]
pub struct Vectors<T> {
    pub lanes: [Vec<[T; LANES]>; 3],
    pub fits_i16: [bool; 3],
    morphed: Vec<Block>,
}

impl<T> Vectors<T> {
    /// One axis, to be indexed by [`Deformer::slots`].
    pub fn axis(&self, axis: usize) -> &[T] {
        self.lanes[axis].as_flattened()
    }
}

/// Deforms one attribute of a range of the output's vertices.
#[derive(Default)]
pub struct Deformer {
    pub(super) attribute: Attribute,
    shapes: Vec<Shape>,
    /// Instances share their shape.
    placed: Vec<(usize, Binding)>,
    block_count: usize,
    /// For each vertex, where its value lands in [`Vectors::axis`].
    pub slots: Vec<u32>,
    _memory: Option<Reservation>,
}

/// What [`Deformer::deform`] is asked for.
pub(super) struct Request<'a> {
    pub joints: &'a [Rows],
    pub weights: &'a [f64],
    pub axes: Range<usize>,
    /// Positions are multiplied by it; normals get it as their length.
    pub scale: f64,
}

impl Deformer {
    pub fn new(plan: &Plan, attribute: Attribute, vertices: Range<usize>, budget: &Budget) -> Result<Self> {
        let mut memory = budget.reserve(vertices.len(), size_of::<u32>(), "the vertices of all parts")?;
        let (mut deformer, mut known) = (Self { attribute, ..Self::default() }, HashMap::default());
        let (axes, ranges) = (plan.options.axes.matrix().as_mat3(), &plan.mesh.ranges);
        let first = ranges.partition_point(|part| part.vertices.end <= vertices.start);
        for part in (first..ranges.len()).take_while(|&part| ranges[part].vertices.start < vertices.end) {
            let (all, geometry) = (&ranges[part].vertices, plan.model.parts[part].geometry);
            let own = vertices.start.max(all.start) - all.start..vertices.end.min(all.end) - all.start;
            let shape = *known.entry((geometry, own.clone())).or_insert(deformer.shapes.len());
            if shape == deformer.shapes.len() {
                let kept = &plan.mesh.kept[geometry][own];
                deformer.shapes.push(Shape::new(
                    &plan.model.geometries[geometry],
                    attribute,
                    kept,
                    axes,
                    budget,
                    &mut memory,
                )?);
            }
            let first_slot = (deformer.block_count * LANES) as u32;
            deformer.slots.extend(deformer.shapes[shape].slots.iter().map(|slot| first_slot + slot));
            deformer.block_count += deformer.shapes[shape].blocks.len();
            deformer.placed.push((shape, plan.rig.bindings[part]));
        }
        Ok(Self { _memory: Some(memory), ..deformer })
    }

    /// The bytes that deforming a frame into numbers of type `T` needs.
    pub fn scratch_bytes<T>(&self) -> usize {
        let morphed = self.shapes.iter().filter(|shape| !shape.morphs.is_empty()).map(|shape| shape.blocks.len());
        self.block_count * size_of::<[[T; LANES]; 3]>() + morphed.max().unwrap_or(0) * size_of::<Block>()
    }

    fn placed(&self) -> impl Iterator<Item = (&Shape, Binding)> {
        self.placed.iter().map(|&(shape, binding)| (&self.shapes[shape], binding))
    }

    /// For each joint, a box around the vertices that it moves, before morphs.
    pub(super) fn joint_boxes(&self, joint_count: usize) -> Vec<Bounds> {
        let mut boxes = vec![Bounds::EMPTY; joint_count];
        for (shape, binding) in self.placed() {
            for run in &shape.runs {
                for &joint in &run.joints {
                    let own = &mut boxes[binding.first_joint + joint as usize];
                    *own = own.union(run.bounds);
                }
            }
        }
        boxes
    }

    /// For each morph weight, the most that a weight of 1 moves any coordinate.
    pub(super) fn morph_reaches(&self, weight_count: usize) -> Vec<f64> {
        let mut reaches = vec![0.0; weight_count];
        for (shape, binding) in self.placed() {
            for morph in &shape.morphs {
                let own = &mut reaches[binding.first_weight + morph.target];
                *own = morph.reach.max(*own);
            }
        }
        reaches
    }

    /// How many blocks one frame can touch, a block counting once for each of its joints and morphs.
    pub(super) fn effort(&self) -> usize {
        let morphs = |shape: &Shape| {
            shape.morphs.iter().map(|morph| morph.deltas.iter().map(Vec::len).sum::<usize>() / 3 + 1).sum::<usize>()
        };
        let efforts: Vec<_> = self.shapes.iter().map(|shape| shape.weights.len() + morphs(shape)).collect();
        self.placed.iter().map(|&(shape, _)| efforts[shape]).sum()
    }

    pub(super) fn deform<T: Coordinate>(&self, request: &Request, out: &mut Vectors<T>) {
        request.axes.clone().for_each(|axis| out.lanes[axis].resize(self.block_count, [T::default(); LANES]));
        dispatch!(*LEVEL, simd => self.deform_with(simd, request, out));
    }

    #[inline(always)]
    fn deform_with<S: Simd, T: Coordinate>(&self, simd: S, request: &Request, out: &mut Vectors<T>) {
        let mut first_block = 0;
        for &(shape, binding) in &self.placed {
            let shape = &self.shapes[shape];
            let palette = &request.joints[binding.first_joint..];
            // One output axis of a node that does not turn needs only one axis of its morphs.
            let matters =
                |column: usize| {
                    shape.runs.iter().flat_map(|run| &run.joints).any(|&joint| {
                        palette[joint as usize][request.axes.clone()].iter().any(|row| row[column] != 0.0)
                    })
                };
            let blocks = morphed(simd, shape, &request.weights[binding.first_weight..], matters, &mut out.morphed);
            for run in &shape.runs {
                let own = first_block + run.blocks.start..first_block + run.blocks.end;
                let skinning = Skinning {
                    blocks: &blocks[run.blocks.clone()],
                    weights: &shape.weights[run.first_weight..],
                    palette,
                    scale: request.scale,
                };
                let joints = &run.joints[..];
                if self.attribute == Attribute::Normal {
                    let [x, y, z] = &mut out.lanes;
                    skinning.normals(simd, joints, [&mut x[own.clone()], &mut y[own.clone()], &mut z[own]]);
                    continue;
                }
                for axis in request.axes.clone() {
                    let lanes = &mut out.lanes[axis][own.clone()];
                    // The same code each time; but with a known length, the joints' rows stay in registers.
                    match joints.len() {
                        1 => skinning.positions(simd, &joints[..1], axis, lanes),
                        2 => skinning.positions(simd, &joints[..2], axis, lanes),
                        3 => skinning.positions(simd, &joints[..3], axis, lanes),
                        4 => skinning.positions(simd, &joints[..4], axis, lanes),
                        _ => skinning.positions(simd, joints, axis, lanes),
                    }
                }
            }
            first_block += blocks.len();
        }
        for axis in request.axes.clone() {
            out.fits_i16[axis] = T::all_fit_i16(out.axis(axis));
        }
    }
}

/// The shape's blocks with its morphs applied on the axes that matter, in `room` if any is at work.
#[inline(always)]
fn morphed<'a, S: Simd>(
    simd: S,
    shape: &'a Shape,
    weights: &[f64],
    matters: impl Fn(usize) -> bool,
    room: &'a mut Vec<Block>,
) -> &'a [Block] {
    if shape.morphs.iter().all(|morph| weights[morph.target] == 0.0) {
        return &shape.blocks;
    }
    room.clone_from(&shape.blocks);
    let blocks = &mut room[..];
    for axis in (0..3).filter(|&axis| matters(axis)) {
        for morph in shape.morphs.iter().filter(|morph| weights[morph.target] != 0.0) {
            let weight = weights[morph.target];
            for BlockDeltas { block, lanes: deltas } in &morph.deltas[axis] {
                let Lanes(lanes) = &mut blocks[*block as usize][axis];
                (f64x8::from_slice(simd, lanes) + f64x8::from_slice(simd, &deltas.map(f64::from)) * weight)
                    .store_slice(lanes);
            }
        }
    }
    blocks
}

/// One run of blocks.
struct Skinning<'a> {
    blocks: &'a [Block],
    weights: &'a [Lanes],
    palette: &'a [Rows],
    scale: f64,
}

impl Skinning<'_> {
    #[inline(always)]
    fn positions<S: Simd, T: Coordinate>(&self, simd: S, joints: &[u32], axis: usize, out: &mut [[T; LANES]]) {
        for ((block, weights), lanes) in self.blocks.iter().zip(self.weights.chunks_exact(joints.len())).zip(out) {
            store(self.blend(simd, block, joints, weights, axis) * self.scale, lanes);
        }
    }

    #[inline(always)]
    fn normals<S: Simd, T: Coordinate>(&self, simd: S, joints: &[u32], mut out: [&mut [[T; LANES]]; 3]) {
        for (index, (block, weights)) in self.blocks.iter().zip(self.weights.chunks_exact(joints.len())).enumerate() {
            let x = self.blend(simd, block, joints, weights, 0);
            let y = self.blend(simd, block, joints, weights, 1);
            let z = self.blend(simd, block, joints, weights, 2);
            let stretch = f64x8::splat(simd, self.scale) / (x * x + y * y + z * z + f64::MIN_POSITIVE).sqrt();
            for (lanes, axis) in out.iter_mut().zip([x, y, z]) {
                store(axis * stretch, &mut lanes[index]);
            }
        }
    }

    /// One axis of a block, moved by each joint and summed by weight.
    #[inline(always)]
    fn blend<S: Simd>(&self, simd: S, [x, y, z]: &Block, joints: &[u32], weights: &[Lanes], axis: usize) -> f64x8<S> {
        let (x, y, z) = (f64x8::from_slice(simd, &x.0), f64x8::from_slice(simd, &y.0), f64x8::from_slice(simd, &z.0));
        let mut sum = f64x8::splat(simd, 0.0);
        for (&joint, weights) in joints.iter().zip(weights) {
            let row = &self.palette[joint as usize][axis];
            let moved = (x * row[0] + y * row[1]) + (z * row[2] + row[3]);
            // A lone joint has all the weight.
            sum = if joints.len() == 1 { moved } else { sum + f64x8::from_slice(simd, &weights.0) * moved };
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
