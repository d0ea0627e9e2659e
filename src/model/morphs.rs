//! Morph targets, stored by vertex. Most targets move few vertices, so only what is not zero is kept.

use crate::Result;
use crate::budget::Reservation;
use crate::gltf::SparseVectors;

/// For each vertex, the targets that move it, in rising order, and what each of them adds.
#[derive(Default)]
pub struct Morphs {
    /// An upper bound on the indices of the targets that move a vertex.
    pub target_count: usize,
    /// Where each vertex's run starts in `targets` and `deltas`, and where the last one ends. Empty if nothing moves.
    starts: Vec<usize>,
    targets: Vec<u32>,
    deltas: Vec<[f32; 3]>,
}

impl Morphs {
    /// Regroups what a file stores by target. Every index in `by_target` must be below `vertex_count`.
    pub fn new(by_target: &[SparseVectors], vertex_count: usize, memory: &mut Reservation) -> Result<Self> {
        let delta_count = by_target.iter().map(|target| target.indices.len()).sum();
        if delta_count == 0 {
            return Ok(Self::default());
        }
        memory.add(delta_count, SparseVectors::BYTES_PER_ELEMENT, "its morph targets")?;
        memory.add(vertex_count + 1, size_of::<usize>(), "its morph targets")?;

        // A counting sort. Each entry starts as the end of its run, and has moved to the start once the run is full.
        let mut starts = vec![0; vertex_count + 1];
        for &vertex in by_target.iter().flat_map(|target| &target.indices) {
            starts[vertex as usize] += 1;
        }
        for vertex in 1..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        let mut targets = vec![0; delta_count];
        let mut deltas = vec![[0.0; 3]; delta_count];
        for (target, vectors) in by_target.iter().enumerate().rev() {
            for (vertex, delta) in vectors.iter() {
                starts[vertex] -= 1;
                targets[starts[vertex]] = target as u32;
                // Adding 0 turns -0 into 0, so that equal deltas have equal bits.
                deltas[starts[vertex]] = delta.map(|number| number + 0.0);
            }
        }
        Ok(Self { target_count: by_target.len(), starts, targets, deltas })
    }

    /// The targets that move a vertex, and what each adds.
    pub fn of(&self, vertex: usize) -> (&[u32], &[[f32; 3]]) {
        match self.starts.get(vertex..vertex + 2) {
            Some(&[start, end]) => (&self.targets[start..end], &self.deltas[start..end]),
            _ => (&[], &[]),
        }
    }
}
