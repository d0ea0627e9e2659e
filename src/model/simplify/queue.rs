//! The order in which sites are collapsed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Setting these bits rounds a cost up by at most an eighth. Sites of equal cost come up in their stored order, in
/// which neighbours are near each other in memory, and that halves the time that a large mesh takes.
const ROUNDING_BITS: u32 = (1 << 20) - 1;

/// A priority queue of sites by cost. A cost may be out of date, so it is computed again when its site comes up.
pub struct Queue {
    entries: BinaryHeap<Reverse<Entry>>,
    /// For each site, the cost of its one valid entry; infinite if it has none.
    costs: Vec<f32>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// The cost's bits, which sort as the costs do, since no cost is negative.
    cost_bits: u32,
    site: u32,
}

impl Queue {
    /// The memory of one site: its cost, and a few entries in the queue.
    pub const BYTES_PER_SITE: usize = size_of::<(f32, [Entry; 6])>();

    /// A queue that holds every site, at a cost of 0.
    pub fn new(site_count: usize) -> Self {
        let entries = (0..site_count as u32).map(|site| Reverse(Entry { cost_bits: 0, site })).collect();
        Self { entries, costs: vec![0.0; site_count] }
    }

    /// Queues a site, unless it is queued at a lower cost.
    pub fn lower(&mut self, site: u32, cost: f32) {
        let cost = f32::from_bits(cost.to_bits() | ROUNDING_BITS);
        if cost < self.costs[site as usize] {
            self.costs[site as usize] = cost;
            self.entries.push(Reverse(Entry { cost_bits: cost.to_bits(), site }));
        }
    }

    pub fn lowest_cost(&self) -> f32 {
        self.entries.peek().map_or(f32::INFINITY, |Reverse(entry)| f32::from_bits(entry.cost_bits))
    }

    pub fn pop(&mut self) -> Option<u32> {
        loop {
            let Reverse(Entry { cost_bits, site }) = self.entries.pop()?;
            if self.costs[site as usize].to_bits() == cost_bits {
                self.costs[site as usize] = f32::INFINITY;
                return Some(site);
            }
        }
    }
}
