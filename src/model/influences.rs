//! Which joints move each vertex, and by how much.

use crate::budget::Reservation;
use crate::gltf::PrimitiveReader;
use crate::{Budget, Error, Result};

/// For each vertex: one or more distinct joints in rising order, with positive weights that sum to 1.
pub struct Influences {
    /// Where each vertex's run starts in `joints` and `weights`, and where the last one ends.
    starts: Vec<usize>,
    joints: Vec<u32>,
    weights: Vec<f64>,
    /// Vertices that had no weight, and were given the joint in their first slot.
    unweighted: usize,
}

impl Influences {
    /// What the result holds is added to `memory`.
    pub fn read(
        reader: &PrimitiveReader,
        vertex_count: usize,
        budget: &Budget,
        memory: &mut Reservation,
    ) -> Result<Self> {
        const BYTES_PER_INFLUENCE: usize = size_of::<u32>() + size_of::<f64>();
        let mut scratch = budget.reservation();
        let mut sets = Vec::new();
        while let Some(joints) = reader.attribute::<u32, 4>(&format!("JOINTS_{}", sets.len()), &mut scratch)? {
            let weights = reader.attribute::<f32, 4>(&format!("WEIGHTS_{}", sets.len()), &mut scratch)?;
            sets.push((joints, weights.unwrap_or_default()));
        }
        let most_influences = 4 * sets.len() * vertex_count;
        memory.add(vertex_count, size_of::<usize>(), "its weights")?;
        memory.add(most_influences, BYTES_PER_INFLUENCE, "its weights")?;
        let mut all = Self { starts: vec![0], joints: Vec::new(), weights: Vec::new(), unweighted: 0 };
        let mut own: Vec<(u32, f64)> = Vec::new();
        for vertex in 0..vertex_count {
            own.clear();
            for (joints, weights) in &sets {
                let slots = joints[vertex].into_iter().zip(weights.get(vertex).unwrap_or(&[0.0; 4]).map(f64::from));
                own.extend(slots.filter(|&(_, weight)| weight > 0.0));
            }
            if own.is_empty() {
                all.unweighted += 1;
                own.push((sets.first().map_or(0, |(joints, _)| joints[vertex][0]), 1.0));
            }
            own.sort_by_key(|&(joint, _)| joint);
            let total: f64 = own.iter().map(|(_, weight)| weight).sum();
            if !total.is_finite() {
                return Err(Error::broken(format_args!("a weight of vertex {vertex} is infinite")));
            }
            for same_joint in own.chunk_by(|a, b| a.0 == b.0) {
                all.joints.push(same_joint[0].0);
                all.weights.push(same_joint.iter().map(|(_, weight)| weight).sum::<f64>() / total);
            }
            all.starts.push(all.joints.len());
        }
        memory.release(most_influences.saturating_sub(all.joints.len()), BYTES_PER_INFLUENCE);
        Ok(all)
    }

    pub fn of(&self, vertex: usize) -> (&[u32], &[f64]) {
        let run = self.starts[vertex]..self.starts[vertex + 1];
        (&self.joints[run.clone()], &self.weights[run])
    }

    pub fn unweighted(&self) -> usize {
        self.unweighted
    }

    pub fn highest_joint(&self) -> Option<u32> {
        self.joints.iter().copied().max()
    }
}
