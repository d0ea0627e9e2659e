//! Morphs and skins every vertex of a frame, with the widest SIMD that the CPU has.
//!
//! It works in doubles, so that a model far from its origin or a large scale loses nothing, and with plain
//! multiplies and adds, which give the same bits at every SIMD level.

use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};
use foldhash::HashMap;

use super::rig::{Binding, Rows};
use super::shape::{Attribute, Block, LANES, Shape};
use super::{Bounds, Plan};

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
}

/// One frame's vectors by axis and slot, and the room that making them needs.
#[derive(Default)]
pub struct Vectors<T> {
    pub lanes: [Vec<[T; LANES]>; 3],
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
    pub fn new(plan: &Plan, attribute: Attribute, vertices: Range<usize>) -> Self {
        let (mut deformer, mut known) = (Self { attribute, ..Self::default() }, HashMap::default());
        let (axes, ranges) = (plan.options.axes.matrix().as_mat3(), &plan.mesh.ranges);
        let first = ranges.partition_point(|part| part.vertices.end <= vertices.start);
        for part in (first..ranges.len()).take_while(|&part| ranges[part].vertices.start < vertices.end) {
            let (all, geometry) = (&ranges[part].vertices, plan.model.parts[part].geometry);
            let own = vertices.start.max(all.start) - all.start..vertices.end.min(all.end) - all.start;
            let shape = *known.entry((geometry, own.clone())).or_insert_with(|| {
                deformer.shapes.push(Shape::new(
                    &plan.model.geometries[geometry],
                    attribute,
                    &plan.mesh.kept[geometry][own],
                    axes,
                ));
                deformer.shapes.len() - 1
            });
            let first_slot = (deformer.block_count * LANES) as u32;
            deformer.slots.extend(deformer.shapes[shape].slots.iter().map(|slot| first_slot + slot));
            deformer.block_count += deformer.shapes[shape].blocks.len();
            deformer.placed.push((shape, plan.rig.bindings[part]));
        }
        deformer
    }

    fn placed(&self) -> impl Iterator<Item = (&Shape, Binding)> {
        self.placed.iter().map(|&(shape, binding)| (&self.shapes[shape], binding))
    }

    /// For each joint, a box around the vertices that it moves, before morphs.
    pub(super) fn joint_boxes(&self, joint_count: usize) -> Vec<Bounds> {
        let mut boxes = vec![Bounds::EMPTY; joint_count];
        for (shape, binding) in self.placed() {
            for run in &shape.runs {
                for &joint in &shape.joints[run.joints.clone()] {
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
        let morphs = |shape: &Shape| shape.morphs.iter().map(|morph| morph.deltas.len() + 1).sum::<usize>();
        let efforts: Vec<_> = self.shapes.iter().map(|shape| shape.weights.len() + morphs(shape)).collect();
        self.placed.iter().map(|&(shape, _)| efforts[shape]).sum()
    }

    pub(super) fn deform<T: Coordinate>(&self, request: &Request, out: &mut Vectors<T>) {
        request.axes.clone().for_each(|axis| out.lanes[axis].resize(self.block_count, [T::default(); LANES]));
        dispatch!(*LEVEL, simd => self.deform_with(simd, request, out));
    }

    #[inline(always)]
    fn deform_with<S: Simd, T: Coordinate>(&self, simd: S, request: &Request, out: &mut Vectors<T>) {
        let mut next_block = 0;
        for &(shape, binding) in &self.placed {
            let shape = &self.shapes[shape];
            let blocks = morphed(shape, &request.weights[binding.first_weight..], &mut out.morphed);
            let (palette, mut weights) = (&request.joints[binding.first_joint..], &shape.weights[..]);
            for run in &shape.runs {
                let joints = &shape.joints[run.joints.clone()];
                for block in &blocks[run.blocks.clone()] {
                    let own_weights;
                    (own_weights, weights) = weights.split_at(joints.len());
                    let skinning = Skinning { block, joints, weights: own_weights, palette };
                    if self.attribute == Attribute::Position {
                        for axis in request.axes.clone() {
                            store(skinning.axis(simd, axis) * request.scale, &mut out.lanes[axis][next_block]);
                        }
                    } else {
                        let [x, y, z] = [skinning.axis(simd, 0), skinning.axis(simd, 1), skinning.axis(simd, 2)];
                        let length = (x * x + y * y + z * z + f64::MIN_POSITIVE).sqrt();
                        let stretch = f64x8::splat(simd, request.scale) / length;
                        for (lanes, axis) in out.lanes.iter_mut().zip([x, y, z]) {
                            store(axis * stretch, &mut lanes[next_block]);
                        }
                    }
                    next_block += 1;
                }
            }
        }
    }
}

/// The shape's blocks with its morphs applied, in `room` if any is at work.
#[inline(always)]
fn morphed<'a>(shape: &'a Shape, weights: &[f64], room: &'a mut Vec<Block>) -> &'a [Block] {
    if shape.morphs.iter().all(|morph| weights[morph.target] == 0.0) {
        return &shape.blocks;
    }
    room.clone_from(&shape.blocks);
    for morph in &shape.morphs {
        let weight = weights[morph.target];
        if weight != 0.0 {
            for (block, deltas) in &morph.deltas {
                for (value, &delta) in room[*block].as_flattened_mut().iter_mut().zip(deltas.as_flattened()) {
                    *value += weight * f64::from(delta);
                }
            }
        }
    }
    room
}

struct Skinning<'a> {
    block: &'a Block,
    joints: &'a [u32],
    weights: &'a [[f64; LANES]],
    palette: &'a [Rows],
}

impl Skinning<'_> {
    #[inline(always)]
    fn axis<S: Simd>(&self, simd: S, axis: usize) -> f64x8<S> {
        let [x, y, z] = self.block;
        let (x, y, z) = (f64x8::from_slice(simd, x), f64x8::from_slice(simd, y), f64x8::from_slice(simd, z));
        let mut sum = f64x8::splat(simd, 0.0);
        for (&joint, weights) in self.joints.iter().zip(self.weights) {
            let row = &self.palette[joint as usize][axis];
            sum += f64x8::from_slice(simd, weights) * ((x * row[0] + y * row[1]) + (z * row[2] + row[3]));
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
