//! Arranges vertices so that deforming them needs no gather and does no work twice.
//!
//! Vertices that always move alike share a slot. Slots with the same set of joints form a run of full blocks.

use std::ops::Range;

use foldhash::HashMap;
use glam::Mat3;

use super::Bounds;
use crate::model::{Geometry, Morphable};

/// Slots in a block: one AVX-512 register of doubles.
pub const LANES: usize = 8;

/// One number for each slot of a block. It fills a cache line exactly, so that no load straddles two.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [f64; LANES]);

/// The x, y and z of each slot.
pub type Block = [Lanes; 3];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Attribute {
    #[default]
    Position,
    Normal,
}

impl Attribute {
    fn of(self, geometry: &Geometry) -> &Morphable {
        match self {
            Self::Position => &geometry.positions,
            Self::Normal => &geometry.normals,
        }
    }

    /// Appends all that decides where this attribute of a vertex goes.
    pub(super) fn describe(self, geometry: &Geometry, vertex: usize, key: &mut Vec<u32>) {
        let (Morphable { base, morphs }, (joints, weights)) = (self.of(geometry), geometry.influences_of(vertex));
        key.extend(base[vertex].map(Twins::word));
        key.push(joints.len() as u32);
        key.extend(joints);
        key.extend(bytemuck::cast_slice(weights));
        key.extend(morphs.iter().filter_map(|morph| morph.get(vertex)).flat_map(|delta| delta.map(Twins::word)));
    }
}

/// Vertices in groups of equals.
pub struct Twins {
    /// The first vertex of each group, in the order given.
    pub firsts: Vec<u32>,
    /// For each vertex given, its group.
    pub group_of: Vec<u32>,
}

impl Twins {
    /// Vertices are equal if `describe` appends the same words for them.
    pub fn find(vertices: &[u32], describe: impl Fn(usize, &mut Vec<u32>)) -> Self {
        let (mut words, mut ends) = (Vec::new(), vec![0]);
        for &vertex in vertices {
            describe(vertex as usize, &mut words);
            ends.push(words.len());
        }
        let (mut groups, mut firsts) =
            (HashMap::with_capacity_and_hasher(vertices.len(), Default::default()), Vec::new());
        let group = |(&vertex, &[start, end]): (&u32, &[usize; 2])| {
            *groups.entry(&words[start..end]).or_insert_with(|| {
                firsts.push(vertex);
                firsts.len() as u32 - 1
            })
        };
        let group_of = vertices.iter().zip(ends.array_windows()).map(group).collect();
        Self { firsts, group_of }
    }

    /// A float as a word, with -0 equal to 0.
    pub fn word(number: f32) -> u32 {
        (number + 0.0).to_bits()
    }
}

#[derive(Default)]
pub struct Shape {
    pub blocks: Vec<Block>,
    pub runs: Vec<Run>,
    /// For each run, its joints.
    pub joints: Vec<u32>,
    /// For each block, the weights of each joint of its run.
    pub weights: Vec<Lanes>,
    pub morphs: Vec<Morph>,
    /// For each vertex given, its slot.
    pub slots: Vec<u32>,
}

pub struct Run {
    pub blocks: Range<usize>,
    pub joints: Range<usize>,
    pub first_weight: usize,
    pub bounds: Bounds,
}

pub struct Morph {
    pub target: usize,
    /// For each axis, only the blocks that the target moves along it.
    pub deltas: [Vec<(u32, [f32; LANES])>; 3],
    /// The most that it moves any coordinate.
    pub reach: f64,
}

impl Shape {
    /// `axes` turns the vectors into the output's axes.
    pub fn new(geometry: &Geometry, attribute: Attribute, vertices: &[u32], axes: Mat3) -> Self {
        let twins = Twins::find(vertices, |vertex, key| attribute.describe(geometry, vertex, key));
        let sets = Twins::find(&twins.firsts, |vertex, key| key.extend(geometry.influences_of(vertex).0));
        let mut members = vec![Vec::new(); sets.firsts.len()];
        sets.group_of.iter().enumerate().for_each(|(twin, &set)| members[set as usize].push(twin));

        let (mut shape, mut slot_of, mut lanes) = (Self::default(), vec![0; twins.firsts.len()], Vec::new());
        let block = |vectors: &[[f32; 3]], lanes: &[usize; LANES]| -> [[f32; LANES]; 3] {
            let turned = lanes.map(|vertex| axes * glam::Vec3::from(vectors[vertex]));
            [0, 1, 2].map(|axis| turned.map(|vector| vector[axis]))
        };
        for (&first, members) in sets.firsts.iter().zip(&members) {
            let (joints, first_block, first_joint) =
                (geometry.influences_of(first as usize).0, lanes.len(), shape.joints.len());
            let first_weight = shape.weights.len();
            for chunk in members.chunks(LANES) {
                chunk.iter().zip(lanes.len() * LANES..).for_each(|(&twin, slot)| slot_of[twin] = slot as u32);
                // Spare lanes repeat a real vertex, so that they cannot disturb a minimum or a maximum.
                let own: [usize; LANES] =
                    std::array::from_fn(|lane| twins.firsts[*chunk.get(lane).unwrap_or(&chunk[0])] as usize);
                shape.blocks.push(block(&attribute.of(geometry).base, &own).map(|axis| Lanes(axis.map(f64::from))));
                shape
                    .weights
                    .extend((0..joints.len()).map(|k| Lanes(own.map(|vertex| geometry.influences_of(vertex).1[k]))));
                lanes.push(own);
            }
            shape.joints.extend(joints);
            let bounds = shape.blocks[first_block..]
                .iter()
                .map(|block| Bounds::of(&block.map(|axis| [axis.0])))
                .fold(Bounds::EMPTY, Bounds::union);
            shape.runs.push(Run {
                blocks: first_block..lanes.len(),
                joints: first_joint..shape.joints.len(),
                first_weight,
                bounds,
            });
        }
        for (target, vectors) in
            attribute.of(geometry).morphs.iter().enumerate().filter(|(_, vectors)| !vectors.is_empty())
        {
            let all: Vec<_> = lanes.iter().map(|lanes| block(vectors, lanes)).collect();
            let moved = |axis: usize| {
                (0..).zip(all.iter().map(|block| block[axis])).filter(|(_, lanes)| *lanes != [0.0; LANES]).collect()
            };
            let (deltas, reach) = (
                [0, 1, 2].map(moved),
                all.as_flattened().as_flattened().iter().fold(0.0, |most, delta| delta.abs().max(most)),
            );
            shape.morphs.push(Morph { target, deltas, reach: reach.into() });
        }
        shape.slots = twins.group_of.iter().map(|&twin| slot_of[twin as usize]).collect();
        shape
    }
}
