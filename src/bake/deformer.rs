//! Morphs and skins one attribute of a range of the output's vertices.

use std::ops::Range;

use foldhash::HashMap;

use super::Bounds;
use super::coordinate::Coordinate;
use super::kernel::{self, Request};
use super::layout::{Block, LANES, PlacedLayout, SkinningLayout};
use super::mesh::Mesh;
use super::rig::{Pose, Rig};
use crate::budget::Reservation;
use crate::model::{Attribute, Model};
use crate::{Budget, Result};

pub use super::kernel::Vectors;

pub struct Deformer {
    attribute: Attribute,
    layouts: Vec<SkinningLayout>,
    /// The layout of each part in the range. The instances of a geometry share one layout.
    parts: Vec<PlacedLayout>,
    block_count: usize,
    /// For each vertex, its slot in a frame's [`Vectors`].
    pub slots: Vec<u32>,
    _memory: Reservation,
}

/// One frame of a [`Deformer`].
pub struct Deformed<'a, T> {
    pub vectors: &'a Vectors<T>,
    /// For each vertex, its slot in `vectors`.
    pub slots: &'a [u32],
}

impl<T: Copy> Deformed<'_, T> {
    /// Each vertex's vector. All three axes must have been made.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [T; 3]> {
        let axes = [0, 1, 2].map(|axis| self.vectors.axis(axis));
        self.slots.iter().map(move |&slot| axes.map(|values| values[slot as usize]))
    }
}

impl Deformer {
    pub(super) fn new(
        model: &Model,
        mesh: &Mesh,
        rig: &Rig,
        attribute: Attribute,
        vertices: Range<usize>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut memory = budget.reserve(vertices.len(), size_of::<u32>(), "the vertices of all parts")?;
        let mut layouts = Vec::new();
        let mut layout_indices = HashMap::default();
        let mut parts = Vec::new();
        let mut slots = Vec::with_capacity(vertices.len());
        let mut block_count = 0;

        let first_part = mesh.ranges.partition_point(|part| part.vertices.end <= vertices.start);
        let ranges = mesh.ranges.iter().map(|part| &part.vertices).enumerate().skip(first_part);
        for (part, of_part) in ranges.take_while(|(_, of_part)| of_part.start < vertices.end) {
            let wanted = vertices.start.max(of_part.start)..vertices.end.min(of_part.end);
            let key = (model.parts[part].geometry, wanted.start - of_part.start, wanted.len());
            let layout = *layout_indices.entry(key).or_insert(layouts.len());
            if layout == layouts.len() {
                let _scratch = budget.reserve(wanted.len(), size_of::<u32>(), "sorting the vertices")?;
                let stored: Vec<_> = mesh.origins[wanted].iter().map(|origin| origin.vertex).collect();
                let axes = rig.axes().as_mat3();
                layouts.push(SkinningLayout::new(
                    model.geometry_of(part),
                    attribute,
                    &stored,
                    axes,
                    budget,
                    &mut memory,
                )?);
            }
            let first_slot = (block_count * LANES) as u32;
            slots.extend(layouts[layout].slots.iter().map(|slot| first_slot + slot));
            parts.push(PlacedLayout { layout, binding: rig.bindings[part], first_block: block_count });
            block_count += layouts[layout].blocks.len();
        }
        Ok(Self { attribute, layouts, parts, block_count, slots, _memory: memory })
    }

    pub fn attribute(&self) -> Attribute {
        self.attribute
    }

    /// The number of slots in one axis of a frame's [`Vectors`].
    pub fn slot_count(&self) -> usize {
        self.block_count * LANES
    }

    /// The bytes that deforming a frame into numbers of type `T` needs.
    pub fn scratch_bytes<T>(&self) -> usize {
        let morphed = self.layouts.iter().filter(|layout| !layout.morphs.is_empty());
        let morphed_blocks = morphed.map(|layout| layout.blocks.len()).max().unwrap_or(0);
        self.block_count * size_of::<[[T; LANES]; 3]>() + morphed_blocks * size_of::<Block>()
    }

    /// The work of one frame. A block counts once for each of its joints and morph targets.
    pub(super) fn steps(&self) -> usize {
        let by_layout: Vec<_> = self.layouts.iter().map(SkinningLayout::steps).collect();
        self.parts.iter().map(|part| by_layout[part.layout]).sum()
    }

    /// For each joint, a box around the vertices that it moves, before morphs.
    pub(super) fn joint_boxes(&self, joint_count: usize) -> Vec<Bounds> {
        let mut boxes = vec![Bounds::EMPTY; joint_count];
        for part in &self.parts {
            for &(joint, own) in &self.layouts[part.layout].joint_bounds {
                let bounds = &mut boxes[part.binding.first_joint + joint as usize];
                *bounds = bounds.union(own);
            }
        }
        boxes
    }

    /// For each morph weight, the most that a weight of 1 moves any coordinate.
    pub fn morph_reaches(&self, weight_count: usize) -> Vec<f64> {
        let mut reaches = vec![0.0; weight_count];
        for part in &self.parts {
            for morph in &self.layouts[part.layout].morphs {
                let reach = &mut reaches[part.binding.first_weight + morph.target];
                *reach = morph.reach.max(*reach);
            }
        }
        reaches
    }

    /// Positions are multiplied by `scale`, and only their `axes` are made. Normals get `scale` as their length.
    pub(super) fn deform<T: Coordinate>(&self, pose: Pose, axes: Range<usize>, scale: f64, out: &mut Vectors<T>) {
        let request = Request { attribute: self.attribute, pose, axes, scale };
        kernel::deform(&self.layouts, &self.parts, self.block_count, &request, out);
    }
}
