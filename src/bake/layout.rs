//! Arranges vertices so that skinning them with SIMD needs no gather and does no work twice.
//!
//! Vertices that always move alike share a *slot*. Eight slots that have the same set of joints make a *block*.
//! Blocks that have the same number of joints are stored together, as a *run*.

use std::collections::BTreeMap;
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
    /// Where the part's blocks start in a frame.
    pub first_block: usize,
}

/// One attribute of some vertices of one geometry, ready to be deformed.
pub struct SkinningLayout {
    pub blocks: Vec<Block>,
    pub runs: Vec<Run>,
    /// The joints of each block, one block after the other.
    pub joints: Vec<u32>,
    /// For each of `joints`, its weight in each slot.
    pub weights: Vec<Lanes>,
    /// For each joint that is used, a box around the vertices that it moves, before morphs.
    pub joint_bounds: Vec<(u32, Bounds)>,
    /// The targets that move any of these vertices.
    pub morphs: Vec<Morph>,
    /// For each vertex given, its slot.
    pub slots: Vec<u32>,
}

/// Blocks that have the same number of joints.
pub struct Run {
    pub blocks: Range<usize>,
    pub joint_count: usize,
    /// Where the run starts in [`SkinningLayout::joints`] and [`SkinningLayout::weights`].
    pub first_joint: usize,
}

/// The blocks whose slots have one set of joints.
struct JointSet<'a> {
    joints: &'a [u32],
    blocks: Range<usize>,
    /// The index of this set of joints in the remap that found it.
    group: usize,
}

pub struct Morph {
    pub target: usize,
    pub deltas: [AxisDeltas; 3],
    /// The most that the morph target moves any coordinate.
    pub reach: f64,
}

/// What a morph target adds to one axis.
#[derive(Default)]
pub struct AxisDeltas {
    /// The blocks that the morph target moves along this axis, in rising order.
    pub blocks: Vec<u32>,
    /// The deltas of each of `blocks`.
    pub lanes: Vec<[f32; LANES]>,
}

/// The bytes that one block takes in an [`AxisDeltas`].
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
        let by_joints = VertexRemap::new(&equals.unique, |vertex| geometry.influences_of(vertex).0);

        let sets = joint_sets(geometry, &by_joints, memory)?;
        let block_count = sets.last().map_or(0, |set| set.blocks.end);
        let weight_count = sets.iter().map(|set| set.blocks.len() * set.joints.len()).sum();
        memory.add(vertices.len(), size_of::<u32>(), "the vertices")?;
        memory.add(block_count, size_of::<Block>(), "the vertices")?;
        memory.add(weight_count, size_of::<u32>() + size_of::<Lanes>(), "the weights")?;
        let (block_vertices, slot_of_unique) = assign_slots(&sets, &equals.unique, &by_joints);

        let Morphable { base, morphs } = geometry.attribute(attribute);
        let mut blocks = Vec::with_capacity(block_count);
        let mut joints = Vec::with_capacity(weight_count);
        let mut weights = Vec::with_capacity(weight_count);
        let mut joint_bounds = BTreeMap::new();
        for set in &sets {
            let mut bounds = Bounds::EMPTY;
            for vertices in &block_vertices[set.blocks.clone()] {
                let vectors = vertices.map(|vertex| axes * Vec3::from(base[vertex as usize]));
                let block: Block = [0, 1, 2].map(|axis| Lanes(vectors.map(|vector| vector[axis].into())));
                bounds = bounds.union(Bounds::of(&block.map(|lanes| [lanes.0])));
                blocks.push(block);

                joints.extend(set.joints);
                let own_weights = vertices.map(|vertex| geometry.influences_of(vertex as usize).1);
                weights.extend((0..set.joints.len()).map(|joint| Lanes(own_weights.map(|weights| weights[joint]))));
            }
            for &joint in set.joints {
                let around = joint_bounds.entry(joint).or_insert(bounds);
                *around = around.union(bounds);
            }
        }
        Ok(Self {
            blocks,
            runs: runs(&sets),
            joints,
            weights,
            joint_bounds: joint_bounds.into_iter().collect(),
            morphs: morphs_by_block(morphs, &block_vertices, axes, budget, memory)?,
            slots: equals.group_of.iter().map(|&unique| slot_of_unique[unique as usize]).collect(),
        })
    }

    /// The work of deforming the layout. A block counts once for each of its joints and morph targets.
    pub fn steps(&self) -> usize {
        let of_morph = |morph: &Morph| morph.deltas.iter().map(|axis| axis.blocks.len()).sum::<usize>() / 3 + 1;
        self.weights.len() + self.morphs.iter().map(of_morph).sum::<usize>()
    }
}

/// Groups the vertices by their sets of joints, those with the fewest joints first. Each set gets enough blocks.
fn joint_sets<'a>(
    geometry: &'a Geometry,
    by_joints: &VertexRemap,
    memory: &mut Reservation,
) -> Result<Vec<JointSet<'a>>> {
    let mut sizes = vec![0_usize; by_joints.unique.len()];
    for &group in &by_joints.group_of {
        sizes[group as usize] += 1;
    }
    memory.add(sizes.len(), size_of::<(JointSet, BlockVertices, Bounds)>(), "the weights")?;
    let joints_of = |group: usize| geometry.influences_of(by_joints.unique[group] as usize).0;
    let mut groups: Vec<_> = (0..sizes.len()).collect();
    groups.sort_by_key(|&group| joints_of(group).len());

    let mut sets = Vec::with_capacity(groups.len());
    let mut next_block = 0;
    for group in groups {
        let blocks = next_block..next_block + sizes[group].div_ceil(LANES);
        next_block = blocks.end;
        sets.push(JointSet { joints: joints_of(group), blocks, group });
    }
    Ok(sets)
}

fn runs(sets: &[JointSet]) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut first_joint = 0;
    for alike in sets.chunk_by(|before, after| before.joints.len() == after.joints.len()) {
        let blocks = alike[0].blocks.start..alike[alike.len() - 1].blocks.end;
        let run = Run { blocks, joint_count: alike[0].joints.len(), first_joint };
        first_joint += run.blocks.len() * run.joint_count;
        runs.push(run);
    }
    runs
}

/// Puts each of `unique` into the next free slot of its set. Returns each block's vertices, and each vertex's slot.
fn assign_slots(sets: &[JointSet], unique: &[u32], by_joints: &VertexRemap) -> (Vec<BlockVertices>, Vec<u32>) {
    let mut blocks = vec![[0; LANES]; sets.last().map_or(0, |set| set.blocks.end)];
    let mut next_slots = vec![0; sets.len()];
    for set in sets {
        next_slots[set.group] = set.blocks.start * LANES;
    }
    let mut slots = Vec::with_capacity(unique.len());
    for (&vertex, &group) in unique.iter().zip(&by_joints.group_of) {
        let slot = next_slots[group as usize];
        next_slots[group as usize] += 1;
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
    let target_count = morphs.target_count;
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
    /// Stores one vertex's delta, and returns how many entries that added. Blocks must come in rising order.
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
