//! Arranges vertices so that skinning them with SIMD needs no gather and does no work twice.
//!
//! Vertices that always move alike share a *slot*. Eight slots make a *block*. Slots that have the same set of
//! joints are stored together, as a *run* of blocks.

use std::ops::Range;

use glam::{Mat3, Vec3};

use super::Bounds;
use super::rig::Binding;
use crate::budget::Reservation;
use crate::model::{Attribute, Geometry, Morphable, Morphs, VertexRemap};
use crate::{Budget, Result};

/// The slots in a block: one AVX-512 register of doubles.
pub const LANES: usize = 8;

/// One number for each slot of a block. It fills a cache line exactly, so that no load straddles two.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [f64; LANES]);

/// The x, y and z of each slot.
pub type Block = [Lanes; 3];

/// A layout as one part uses it.
pub struct PlacedLayout {
    pub layout: usize,
    pub binding: Binding,
    /// Where its blocks start in a frame.
    pub first_block: usize,
}

/// One attribute of some vertices of one geometry, ready to be deformed.
pub struct SkinningLayout {
    pub blocks: Vec<Block>,
    pub runs: Vec<Run>,
    /// For each block, the weights of each joint of its run.
    pub weights: Vec<Lanes>,
    /// The targets that move any of these vertices.
    pub morphs: Vec<Morph>,
    /// For each vertex given, its slot.
    pub slots: Vec<u32>,
}

/// Blocks whose slots all have the same joints.
pub struct Run {
    pub blocks: Range<usize>,
    pub joints: Box<[u32]>,
    /// Where its blocks' weights start in [`SkinningLayout::weights`].
    pub first_weight: usize,
    /// Before morphs.
    pub bounds: Bounds,
}

pub struct Morph {
    pub target: usize,
    pub deltas: [AxisDeltas; 3],
    /// The most that it moves any coordinate.
    pub reach: f64,
}

/// What a morph target adds to one axis.
#[derive(Default)]
pub struct AxisDeltas {
    /// Only those that it moves along this axis, in rising order.
    pub blocks: Vec<u32>,
    /// For each of `blocks`.
    pub lanes: Vec<[f32; LANES]>,
}

/// One entry of each list of an [`AxisDeltas`].
const DELTAS_BYTES: usize = size_of::<(u32, [f32; LANES])>();

/// The vertex in each slot of a block.
type BlockVertices = [u32; LANES];

impl SkinningLayout {
    /// `axes` turns the vectors into the output's axes. What the result holds is added to `memory`.
    pub fn new(
        geometry: &Geometry,
        attribute: Attribute,
        vertices: &[u32],
        axes: Mat3,
        budget: &Budget,
        memory: &mut Reservation,
    ) -> Result<Self> {
        let _scratch = budget.reserve(vertices.len(), 2 * VertexRemap::BYTES_PER_VERTEX, "sorting the vertices")?;
        let equals = VertexRemap::new(vertices, |vertex| geometry.motion_key(attribute, vertex));
        budget.check_cancelled()?;
        let joint_sets = VertexRemap::new(&equals.unique, |vertex| geometry.influences_of(vertex).0);

        let mut runs = empty_runs(geometry, &joint_sets, memory)?;
        let block_count = runs.last().map_or(0, |run| run.blocks.end);
        let weight_count = runs.iter().map(|run| run.blocks.len() * run.joints.len()).sum();
        memory.add(vertices.len(), size_of::<u32>(), "the vertices")?;
        memory.add(block_count, size_of::<Block>(), "the vertices")?;
        memory.add(weight_count, size_of::<Lanes>(), "the weights")?;
        let (block_vertices, slot_of_unique) = assign_slots(&runs, &equals.unique, &joint_sets);

        let Morphable { base, morphs } = geometry.attribute(attribute);
        let mut blocks = Vec::with_capacity(block_count);
        let mut weights = Vec::with_capacity(weight_count);
        for run in &mut runs {
            run.first_weight = weights.len();
            for vertices in &block_vertices[run.blocks.clone()] {
                let vectors = vertices.map(|vertex| axes * Vec3::from(base[vertex as usize]));
                let block: Block = [0, 1, 2].map(|axis| Lanes(vectors.map(|vector| vector[axis].into())));
                run.bounds = run.bounds.union(Bounds::of(&block.map(|lanes| [lanes.0])));
                blocks.push(block);

                let own_weights = vertices.map(|vertex| geometry.influences_of(vertex as usize).1);
                weights.extend((0..run.joints.len()).map(|joint| Lanes(own_weights.map(|weights| weights[joint]))));
            }
        }
        Ok(Self {
            blocks,
            runs,
            weights,
            morphs: morphs_by_block(morphs, &block_vertices, axes, budget, memory)?,
            slots: equals.group_of.iter().map(|&unique| slot_of_unique[unique as usize]).collect(),
        })
    }

    /// A block counts once for each of its joints and morph targets.
    pub fn steps(&self) -> usize {
        let of_morph = |morph: &Morph| morph.deltas.iter().map(|axis| axis.blocks.len()).sum::<usize>() / 3 + 1;
        self.weights.len() + self.morphs.iter().map(of_morph).sum::<usize>()
    }
}

/// A run for each set of joints, with enough blocks for its vertices.
fn empty_runs(geometry: &Geometry, joint_sets: &VertexRemap, memory: &mut Reservation) -> Result<Vec<Run>> {
    let mut sizes = vec![0_usize; joint_sets.unique.len()];
    for &set in &joint_sets.group_of {
        sizes[set as usize] += 1;
    }
    memory.add(sizes.len(), size_of::<Run>() + size_of::<BlockVertices>(), "the weights")?;
    let mut runs = Vec::with_capacity(sizes.len());
    let mut next_block = 0;
    for (&vertex, size) in joint_sets.unique.iter().zip(sizes) {
        let blocks = next_block..next_block + size.div_ceil(LANES);
        next_block = blocks.end;
        let joints = geometry.influences_of(vertex as usize).0.into();
        runs.push(Run { blocks, joints, first_weight: 0, bounds: Bounds::EMPTY });
    }
    Ok(runs)
}

/// Puts each of `unique` into the next free slot of its run. Returns each block's vertices, and each vertex's slot.
fn assign_slots(runs: &[Run], unique: &[u32], joint_sets: &VertexRemap) -> (Vec<BlockVertices>, Vec<u32>) {
    let mut blocks = vec![[0; LANES]; runs.last().map_or(0, |run| run.blocks.end)];
    let mut next_slots: Vec<_> = runs.iter().map(|run| run.blocks.start * LANES).collect();
    let mut slots = Vec::with_capacity(unique.len());
    for (&vertex, &run) in unique.iter().zip(&joint_sets.group_of) {
        let slot = next_slots[run as usize];
        next_slots[run as usize] += 1;
        slots.push(slot as u32);
        match slot % LANES {
            // Lanes that stay spare repeat a real vertex, so that they cannot disturb a minimum or a maximum.
            0 => blocks[slot / LANES] = [vertex; LANES],
            lane => blocks[slot / LANES][lane] = vertex,
        }
    }
    (blocks, slots)
}

fn morphs_by_block(
    morphs: &Morphs,
    blocks: &[BlockVertices],
    axes: Mat3,
    budget: &Budget,
    memory: &mut Reservation,
) -> Result<Vec<Morph>> {
    let target_count = morphs.target_count();
    memory.add(target_count, size_of::<Morph>(), "the morph targets")?;
    let mut by_target: Vec<_> =
        (0..target_count).map(|target| Morph { target, deltas: Default::default(), reach: 0.0 }).collect();
    if by_target.is_empty() {
        return Ok(by_target);
    }
    for (block, vertices) in (0..).zip(blocks) {
        budget.check_cancelled()?;
        let of_vertices = vertices.map(|vertex| morphs.of(vertex as usize));
        let most_targets = of_vertices.iter().map(|(targets, _)| targets.len()).sum::<usize>().min(target_count);
        memory.add(3 * most_targets, DELTAS_BYTES, "the morph targets")?;
        let mut unused_entries = 3 * most_targets;
        for (lane, (targets, deltas)) in of_vertices.into_iter().enumerate() {
            for (&target, &delta) in targets.iter().zip(deltas) {
                unused_entries -= by_target[target as usize].set(block, lane, axes * Vec3::from(delta));
            }
        }
        memory.release(unused_entries, DELTAS_BYTES);
    }
    by_target.retain(|morph| morph.reach > 0.0);
    Ok(by_target)
}

impl Morph {
    /// Blocks must come in rising order. Returns how many entries were added.
    fn set(&mut self, block: u32, lane: usize, delta: Vec3) -> usize {
        self.reach = self.reach.max(delta.abs().max_element().into());
        let mut added = 0;
        for (AxisDeltas { blocks, lanes }, along_axis) in self.deltas.iter_mut().zip(delta.to_array()) {
            if along_axis == 0.0 {
                continue;
            }
            if blocks.last() != Some(&block) {
                blocks.push(block);
                lanes.push([0.0; LANES]);
                added += 1;
            }
            lanes[blocks.len() - 1][lane] = along_axis;
        }
        added
    }
}
