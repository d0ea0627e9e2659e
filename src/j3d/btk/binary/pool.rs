//! A pool of values that tracks share. To give back a writer's bytes, it must miss the matches that the writer missed.

use foldhash::{HashMap, HashSet};

/// Whose search is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    Nintendo,
    BtkConv,
    /// Misses nothing. For a file that would not fit otherwise.
    Thorough,
}

/// The places of one value, as a chain through [`Pool::next`].
#[derive(Clone, Copy)]
struct Places {
    first: usize,
    last: usize,
    count: usize,
}

/// An f32 holds a rotation's i16 exactly, so one type serves all three pools. As in the writers, 0 equals -0.
pub struct Pool {
    pub values: Vec<f32>,
    sharing: Sharing,
    places: HashMap<u32, Places>,
    /// For each place, the next one with the same value.
    next: Vec<Option<usize>>,
}

fn identity(value: f32) -> u32 {
    (value + 0.0).to_bits()
}

impl Pool {
    pub fn new(sharing: Sharing) -> Self {
        Self { values: Vec::new(), sharing, places: HashMap::default(), next: Vec::new() }
    }

    /// Where `run` starts in the pool, which takes it in unless the search finds it there.
    pub fn place(&mut self, run: &[f32]) -> usize {
        let found = self.first_match(run).and_then(|start| match self.sharing {
            Sharing::Nintendo => Some(start).filter(|&start| start == 0 || start + run.len() < self.values.len()),
            Sharing::BtkConv => self.scan_as_btk_conv(run, start),
            Sharing::Thorough => Some(start),
        });
        found.unwrap_or_else(|| {
            run.iter().for_each(|&value| self.push(value));
            self.values.len() - run.len()
        })
    }

    fn push(&mut self, value: f32) {
        let at = self.values.len();
        let places = self.places.entry(identity(value)).or_insert(Places { first: at, last: at, count: 0 });
        if places.count > 0 {
            self.next[places.last] = Some(at);
        }
        (places.last, places.count) = (at, places.count + 1);
        self.values.push(value);
        self.next.push(None);
    }

    /// Looks only where the run's rarest value is, so that a pool is not searched from end to end for each track.
    fn first_match(&self, run: &[f32]) -> Option<usize> {
        let mut rarest: Option<(usize, Places)> = None;
        for (offset, &value) in run.iter().enumerate() {
            let places = *self.places.get(&identity(value))?;
            rarest = rarest.filter(|(_, known)| known.count <= places.count).or(Some((offset, places)));
        }
        let Some((offset, places)) = rarest else { return Some(0) };
        let mut starts =
            std::iter::successors(Some(places.first), |&at| self.next[at]).filter_map(|at| at.checked_sub(offset));
        starts.find(|&start| self.values[start..].starts_with(run))
    }

    /// btk-conv counts matched values, and after a mismatch starts again at the value after it.
    fn scan_as_btk_conv(&self, run: &[f32], first_match: usize) -> Option<usize> {
        if run.len() < 2 {
            return Some(first_match);
        }
        // After a value that the run does not have, the count is 0 whatever came before.
        let own: HashSet<_> = run.iter().copied().map(identity).collect();
        let start = self.values[..first_match]
            .iter()
            .rposition(|&value| !own.contains(&identity(value)))
            .map_or(0, |at| at + 1);
        let mut matched = 0;
        let end = self.values[start..].iter().position(|&value| {
            matched = if value == run[matched] { matched + 1 } else { 0 };
            matched == run.len()
        })?;
        Some(start + end + 1 - run.len())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Pool, Sharing};

    /// The two searches as the format's description gives them, with no index.
    fn plain_search(sharing: Sharing, pool: &[f32], run: &[f32]) -> Option<usize> {
        if sharing == Sharing::Nintendo {
            return (0..pool.len().saturating_sub(run.len()).max(1)).find(|&at| pool[at..].starts_with(run));
        }
        let mut matched = 0;
        for (at, &value) in pool.iter().enumerate() {
            matched = if value == run[matched] { matched + 1 } else { 0 };
            if matched == run.len() {
                return Some(at + 1 - matched);
            }
        }
        None
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_index_finds_what_the_plain_searches_find(runs in prop::collection::vec(prop::collection::vec(0..4_u8, 1..6), 1..60)) {
            for sharing in [Sharing::Nintendo, Sharing::BtkConv] {
                let mut pool = Pool::new(sharing);
                for run in &runs {
                    let run: Vec<_> = run.iter().map(|&value| f32::from(value)).collect();
                    let expected = plain_search(sharing, &pool.values, &run).unwrap_or(pool.values.len());
                    prop_assert_eq!(pool.place(&run), expected);
                }
            }
        }
    }
}
