//! Puts the tracks of a file into its pools.

use crate::error::At;
use crate::j3d::animation::table::{List, PoolRule, Table};
use crate::j3d::animation::{Record, list_range};
use crate::j3d::track::{Descriptor, PoolWriter, Run, Track};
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
    pub pools: Vec<PoolWriter>,
    /// A descriptor for each of the list's tracks.
    pub descriptors: Vec<Descriptor>,
    /// The tracks that start where they were wanted, and not where the rule says.
    pub exceptions: Vec<usize>,
}

/// One track of a record.
pub struct PooledTrack<'a> {
    pub number: usize,
    /// An index into the list's pools.
    pub pool: usize,
    pub run: &'a Run,
}

impl<'a> Runs<'a> {
    pub fn new(table: &'a Table, angle_scale: i8, records: &'a [Record]) -> Self {
        let channels = records.iter().flat_map(Record::channels);
        let runs = channels.map(|(channel, track)| Run::new(track, channel.quantity.encoding(angle_scale))).collect();
        Self { table, angle_scale, records, runs }
    }

    /// The tracks of one record. Their numbers rely on all the lists of a table having the same number of channels.
    pub fn tracks_of(&self, record_number: usize) -> impl Iterator<Item = PooledTrack<'_>> {
        let channels = self.records[record_number].list.channels;
        let numbers = record_number * channels.len()..;
        numbers.zip(channels).map(|(number, channel)| PooledTrack {
            number,
            pool: channel.pool,
            run: &self.runs[number],
        })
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
            for (track, channel) in self.tracks_of(record_number).zip(list.channels) {
                let pool = &mut pools[track.pool];
                let by_rule = pool.start_by_rule(track.run, budget)?;
                let wanted = wanted_start(track.number).filter(|&start| pool.can_start_at(track.run, start));
                let start = wanted.unwrap_or(by_rule);
                if start != by_rule {
                    exceptions.push(track.number);
                }
                let descriptor = pool.add_at(track.run, start);
                descriptors[track.number - first_track] = descriptor.at(format_args!("{place}.{}", channel.name))?;
            }
        }
        Ok(FilledPools { pools, descriptors, exceptions })
    }

    fn empty_pools(&self, list: &List, rule: PoolRule) -> Result<Vec<PoolWriter>> {
        let mut pools = Vec::new();
        for quantity in list.pools() {
            let encoding = quantity.encoding(self.angle_scale);
            let mut pool = PoolWriter::new(encoding, rule.sharing);
            if rule.is_seeded {
                pool.add_at(&Run::new(&Track::constant(quantity.neutral()), encoding), 0)?;
            }
            pools.push(pool);
        }
        Ok(pools)
    }
}
