//! Puts the tracks of a file into its pools.

use crate::error::At;
use crate::j3d::animation::table::{Channel, List, PoolRule, Table};
use crate::j3d::animation::{Record, list_range};
use crate::j3d::track::{Descriptor, Pool, Run, Track};
use crate::{Budget, Result};

/// A file's tracks as the values that pools hold.
pub struct Runs<'a> {
    table: &'a Table,
    angle_scale: i8,
    pub records: &'a [Record],
    /// A run for each track, in the numbering of the layout.
    runs: Vec<Run>,
}

/// The pools of one list, with its tracks in them.
pub struct FilledPools {
    pub pools: Vec<Pool>,
    /// A descriptor for each of the list's tracks.
    pub descriptors: Vec<Descriptor>,
    /// The tracks that start where they were wanted, and not where the rule says.
    pub exceptions: Vec<usize>,
}

impl<'a> Runs<'a> {
    pub fn new(table: &'a Table, angle_scale: i8, records: &'a [Record]) -> Self {
        let channels = records.iter().flat_map(Record::channels);
        let runs = channels.map(|(channel, track)| Run::new(track, channel.quantity.encoding(angle_scale))).collect();
        Self { table, angle_scale, records, runs }
    }

    /// The number, channel and run of each track of a record.
    ///
    /// The numbers rely on all the lists of a table having the same number of channels.
    pub fn tracks_of(&self, record_number: usize) -> impl Iterator<Item = (usize, &Channel, &Run)> {
        let channels = self.records[record_number].list.channels;
        let numbers = record_number * channels.len()..;
        numbers.zip(channels).map(|(number, channel)| (number, channel, &self.runs[number]))
    }

    /// Fills the pools of one list with its records. They go in `order`, which has each of the file's records once.
    ///
    /// A track starts at its `wanted_start` if the pool has its values there, or ends there.
    pub fn fill(
        &self,
        list_index: usize,
        rule: PoolRule,
        order: &[usize],
        wanted_start: impl Fn(usize) -> Option<usize>,
        budget: &Budget,
    ) -> Result<FilledPools> {
        let list = &self.table.lists[list_index];
        let in_list = list_range(self.records, list_index);
        let first_track = in_list.start * list.channels.len();
        let mut pools = self.empty_pools(list, rule)?;
        let mut descriptors = vec![Descriptor::default(); in_list.len() * list.channels.len()];
        let mut exceptions = Vec::new();
        for &record_number in order.iter().filter(|number| in_list.contains(number)) {
            let place = self.records[record_number].place();
            for (track, channel, run) in self.tracks_of(record_number) {
                let pool = &mut pools[channel.pool];
                let by_rule = pool.start_by_rule(run, budget)?;
                let wanted = wanted_start(track).filter(|&start| pool.can_start_at(run, start));
                let start = wanted.unwrap_or(by_rule);
                if start != by_rule {
                    exceptions.push(track);
                }
                let descriptor = pool.add_at(run, start);
                descriptors[track - first_track] = descriptor.at(format_args!("{place}.{}", channel.name))?;
            }
        }
        Ok(FilledPools { pools, descriptors, exceptions })
    }

    fn empty_pools(&self, list: &List, rule: PoolRule) -> Result<Vec<Pool>> {
        let mut pools = Vec::new();
        for quantity in list.pools() {
            let encoding = quantity.encoding(self.angle_scale);
            let mut pool = Pool::new(encoding, rule.sharing);
            if rule.is_seeded {
                pool.add_at(&Run::new(&Track::constant(quantity.neutral()), encoding), 0)?;
            }
            pools.push(pool);
        }
        Ok(pools)
    }
}
