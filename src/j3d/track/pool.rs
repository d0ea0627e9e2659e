//! A pool of values that tracks share. To give back a writer's bytes, it must miss the matches that the writer missed.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::{Descriptor, Encoding, Run};
use crate::j3d::does_not_fit;
use crate::{Budget, Result};

/// How a pool is searched for a run of values that it already holds.
///
/// Users have stored JSON with these names, so they must stay.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sharing {
    /// The first match, unless that ends at the pool's end and does not start at 0.
    Nintendo,
    /// One forward scan, which misses a match that starts inside a partial one.
    BtkConv,
    /// The first match. This search misses none, so it gives the smallest pool.
    Lowest,
    /// The first run that was inserted whole.
    WholeTracks,
    /// The first run that was inserted whole. A lone value may also be the value of an earlier key.
    KeyValues,
    /// The pool is not searched, and nothing is shared.
    Never,
}

/// The values of one pool. An f32 holds an i16 exactly, so this serves pools of both. As in the writers, 0 equals -0.
pub struct Pool {
    values: Vec<f32>,
    encoding: Encoding,
    sharing: Sharing,
    /// Where each value occurs, by its [`hash_key`].
    occurrences: HashMap<u32, Occurrences>,
    /// For each index, the next one that has the same value.
    next_occurrence: Vec<Option<usize>>,
    /// Where each run that can be shared whole starts, by the [`hash_key`]s of its values.
    whole_runs: HashMap<Vec<u32>, usize>,
    /// How many values searches have compared since the budget was last charged.
    work: u64,
}

/// The indices that have one value, as a list linked through [`Pool::next_occurrence`].
#[derive(Clone, Copy)]
struct Occurrences {
    first: usize,
    last: usize,
    count: usize,
}

/// The value's bits, which are made the same for 0 and -0.
fn hash_key(value: f32) -> u32 {
    if value == 0.0 { 0 } else { value.to_bits() }
}

fn hash_keys(run: &[f32]) -> Vec<u32> {
    run.iter().copied().map(hash_key).collect()
}

impl Pool {
    pub fn new(encoding: Encoding, sharing: Sharing) -> Self {
        Self {
            values: Vec::new(),
            encoding,
            sharing,
            occurrences: HashMap::default(),
            next_occurrence: Vec::new(),
            whole_runs: HashMap::default(),
            work: 0,
        }
    }

    pub fn value_count(&self) -> u16 {
        self.values.len() as u16
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.values.len() * self.encoding.value_bytes());
        for &value in &self.values {
            self.encoding.write_value(value, &mut bytes);
        }
        bytes
    }

    /// Where the pool's way of sharing finds `run`, or else the pool's end.
    pub fn start_by_rule(&mut self, run: &Run, budget: &Budget) -> Result<usize> {
        let found = self.search(&run.values);
        budget.spend(std::mem::take(&mut self.work), "searching for equal tracks", "use fewer or shorter tracks")?;
        Ok(found.unwrap_or(self.values.len()))
    }

    /// Whether the pool has `run` at `start`, or ends there.
    pub fn can_start_at(&self, run: &Run, start: usize) -> bool {
        self.values.get(start..).is_some_and(|rest| rest.is_empty() || rest.starts_with(&run.values))
    }

    /// Adds `run` where it [can start](Pool::can_start_at).
    pub fn add_at(&mut self, run: &Run, start: usize) -> Result<Descriptor> {
        self.insert_at(&run.values, start, run.key_values());
        if self.values.len() > u16::MAX.into() {
            return Err(does_not_fit(
                "its keys bring the pool past 65,535 values; use fewer keys, or split the animations over several files",
            ));
        }
        let key_count = run.key_count as u16;
        Ok(Descriptor { key_count, first_value: start as u16, single_tangent: run.single_tangent })
    }

    /// Stores and indexes `run`. `key_values` are the positions in it of its keys' values.
    fn insert_at(&mut self, run: &[f32], start: usize, key_values: impl Iterator<Item = usize>) {
        let is_new = start == self.values.len();
        match self.sharing {
            Sharing::Nintendo | Sharing::BtkConv | Sharing::Lowest if is_new => {
                run.iter().for_each(|&value| self.push_indexed(value));
            }
            _ if is_new => self.values.extend_from_slice(run),
            _ => {}
        }
        if matches!(self.sharing, Sharing::WholeTracks | Sharing::KeyValues) {
            self.whole_runs.entry(hash_keys(run)).or_insert(start);
        }
        if self.sharing == Sharing::KeyValues && is_new {
            for position in key_values {
                self.whole_runs.entry(hash_keys(&run[position..=position])).or_insert(start + position);
            }
        }
    }

    fn push_indexed(&mut self, value: f32) {
        let index = self.values.len();
        self.values.push(value);
        self.next_occurrence.push(None);

        let none_yet = Occurrences { first: index, last: index, count: 0 };
        let occurrences = self.occurrences.entry(hash_key(value)).or_insert(none_yet);
        if occurrences.count > 0 {
            self.next_occurrence[occurrences.last] = Some(index);
        }
        occurrences.last = index;
        occurrences.count += 1;
    }

    fn search(&mut self, run: &[f32]) -> Option<usize> {
        match self.sharing {
            Sharing::Nintendo => {
                let first_match = self.first_match(run)?;
                let is_missed = first_match > 0 && first_match + run.len() == self.values.len();
                (!is_missed).then_some(first_match)
            }
            Sharing::BtkConv => {
                let first_match = self.first_match(run)?;
                self.scan_as_btk_conv(run, first_match)
            }
            Sharing::Lowest => self.first_match(run),
            Sharing::WholeTracks | Sharing::KeyValues => self.whole_runs.get(&hash_keys(run)).copied(),
            Sharing::Never => None,
        }
    }

    /// Where `run` first occurs. Only the places of its rarest value are tried, to spare a search of the whole pool.
    fn first_match(&mut self, run: &[f32]) -> Option<usize> {
        let Some(&first_value) = run.first() else { return Some(0) };
        let mut rarest = self.occurrences.get(&hash_key(first_value))?;
        let mut rarest_offset = 0;
        for (offset, &value) in run.iter().enumerate().skip(1) {
            let occurrences = self.occurrences.get(&hash_key(value))?;
            if occurrences.count < rarest.count {
                rarest = occurrences;
                rarest_offset = offset;
            }
        }
        let indices = std::iter::successors(Some(rarest.first), |&index| self.next_occurrence[index]);
        for start in indices.filter_map(|index| index.checked_sub(rarest_offset)) {
            let matched = self.values[start..].iter().zip(run).take_while(|(held, wanted)| held == wanted).count();
            self.work += matched as u64 + 1;
            if matched == run.len() {
                return Some(start);
            }
        }
        None
    }

    /// btk-conv counts matched values, and after a mismatch starts again at the value after it.
    fn scan_as_btk_conv(&mut self, run: &[f32], first_match: usize) -> Option<usize> {
        if run.len() < 2 {
            return Some(first_match);
        }
        // After a value that the run does not have, the count is 0 whatever came before. So the scan can start there.
        let in_run: HashSet<u32> = run.iter().copied().map(hash_key).collect();
        let last_reset = self.values[..first_match].iter().rposition(|&value| !in_run.contains(&hash_key(value)));
        let scan_start = last_reset.map_or(0, |index| index + 1);

        let mut matched = 0;
        for (index, &value) in self.values.iter().enumerate().skip(scan_start) {
            self.work += 1;
            matched = if value == run[matched] { matched + 1 } else { 0 };
            if matched == run.len() {
                return Some(index + 1 - matched);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{Encoding, Pool, Sharing};

    /// The searches as the format's description gives them, with no index.
    fn plain_search(sharing: Sharing, pool: &[f32], run: &[f32]) -> Option<usize> {
        let matches_at = |&start: &usize| pool[start..].starts_with(run);
        match sharing {
            Sharing::Nintendo => (0..pool.len().saturating_sub(run.len()).max(1)).find(matches_at),
            Sharing::BtkConv => forward_scan(pool, run),
            _ => (0..pool.len()).find(matches_at),
        }
    }

    fn forward_scan(pool: &[f32], run: &[f32]) -> Option<usize> {
        let mut matched = 0;
        for (index, &value) in pool.iter().enumerate() {
            matched = if value == run[matched] { matched + 1 } else { 0 };
            if matched == run.len() {
                return Some(index + 1 - matched);
            }
        }
        None
    }

    /// Few values, so that runs often match.
    fn run() -> impl Strategy<Value = Vec<f32>> {
        vec(prop::sample::select(vec![0.0, -0.0, 1.0, 2.0, 3.0]), 1..6)
    }

    fn seeded() -> ProptestConfig {
        ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_index_finds_what_the_plain_searches_find(runs in vec(run(), 1..60)) {
            for sharing in [Sharing::Nintendo, Sharing::BtkConv, Sharing::Lowest] {
                let mut pool = Pool::new(Encoding::Float, sharing);
                for run in &runs {
                    let expected = plain_search(sharing, &pool.values, run);
                    prop_assert_eq!(pool.search(run), expected);
                    pool.insert_at(run, expected.unwrap_or(pool.values.len()), std::iter::empty());
                }
            }
        }
    }
}
