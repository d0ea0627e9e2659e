//! Which joints move each vertex, and by how much.

use std::collections::BTreeSet;

use crate::budget::Reservation;
use crate::gltf::PrimitiveReader;
use crate::{Budget, Error, Result};

/// The slots in one of glTF's sets of joints and weights.
const SLOTS: usize = 4;
const BYTES_PER_INFLUENCE: usize = size_of::<u32>() + size_of::<f64>();

/// For each vertex: one or more distinct joints in rising order, with positive weights that sum to 1.
pub struct Influences {
    /// Where each vertex's run starts in `joints` and `weights`, and where the last one ends.
    starts: Vec<usize>,
    joints: Vec<u32>,
    weights: Vec<f64>,
    /// How many vertices had no weight, and were given the joint in their first slot.
    pub unweighted: usize,
}

/// One pair of JOINTS_n and WEIGHTS_n, as the file has them.
struct StoredSet {
    joints: Vec<[u32; SLOTS]>,
    /// Empty if the primitive has JOINTS_n without WEIGHTS_n.
    weights: Vec<[f32; SLOTS]>,
}

#[derive(Clone, Copy)]
struct Influence {
    joint: u32,
    weight: f64,
}

impl Influences {
    /// Reads all of a primitive's sets of joints and weights. The size of the result is added to `memory`.
    pub fn read(reader: &PrimitiveReader, budget: &Budget, memory: &mut Reservation) -> Result<Self> {
        let mut scratch = budget.reservation();
        let mut sets = Vec::new();
        while let Some(joints) = reader.slots(&format!("JOINTS_{}", sets.len()), &mut scratch)? {
            let weights = reader.slots(&format!("WEIGHTS_{}", sets.len()), &mut scratch)?.unwrap_or_default();
            sets.push(StoredSet { joints, weights });
        }
        let most_influences = SLOTS * sets.len() * reader.vertex_count;
        memory.add(reader.vertex_count, size_of::<usize>(), "its weights")?;
        memory.add(most_influences, BYTES_PER_INFLUENCE, "its weights")?;

        let mut starts = Vec::with_capacity(reader.vertex_count + 1);
        starts.push(0);
        let weighted = sets.iter().flat_map(|set| set.weights.as_flattened()).filter(|&&weight| weight > 0.0).count();
        let mut all =
            Self { starts, joints: Vec::with_capacity(weighted), weights: Vec::with_capacity(weighted), unweighted: 0 };
        let mut of_vertex = Vec::new();
        for vertex in 0..reader.vertex_count {
            of_vertex.clear();
            for set in &sets {
                let slots = set.joints[vertex].into_iter().zip(set.weights.get(vertex).copied().unwrap_or_default());
                let positive = slots.filter(|&(_, weight)| weight > 0.0);
                of_vertex.extend(positive.map(|(joint, weight)| Influence { joint, weight: weight.into() }));
            }
            if of_vertex.is_empty() {
                all.unweighted += 1;
                of_vertex.push(Influence { joint: sets.first().map_or(0, |set| set.joints[vertex][0]), weight: 1.0 });
            }
            all.push(vertex, &mut of_vertex)?;
        }
        memory.release(most_influences.saturating_sub(all.joints.len()), BYTES_PER_INFLUENCE);
        Ok(all)
    }

    /// Appends a vertex, with the slots of one joint merged and the weights divided by their sum.
    fn push(&mut self, vertex: usize, influences: &mut [Influence]) -> Result<()> {
        let sum = |influences: &[Influence]| influences.iter().map(|influence| influence.weight).sum::<f64>();
        influences.sort_by_key(|influence| influence.joint);
        let total = sum(influences);
        if !total.is_finite() {
            return Err(Error::broken(format_args!("a weight of vertex {vertex} is infinite")));
        }
        for of_one_joint in influences.chunk_by(|a, b| a.joint == b.joint) {
            self.joints.push(of_one_joint[0].joint);
            self.weights.push(sum(of_one_joint) / total);
        }
        self.starts.push(self.joints.len());
        Ok(())
    }

    pub fn of(&self, vertex: usize) -> (&[u32], &[f64]) {
        let run = self.starts[vertex]..self.starts[vertex + 1];
        (&self.joints[run.clone()], &self.weights[run])
    }

    /// The joints that move any vertex.
    pub fn used_joints(&self) -> BTreeSet<u32> {
        let mut used = BTreeSet::new();
        // Neighbours mostly have the same joints, which spares most of the look-ups.
        let mut previous: &[u32] = &[];
        for (joints, _) in (0..self.starts.len() - 1).map(|vertex| self.of(vertex)) {
            if joints != previous {
                used.extend(joints);
                previous = joints;
            }
        }
        used
    }
}
