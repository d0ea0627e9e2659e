//! Puts the tracks of a file into its pools.

use crate::error::At;
use crate::j3d::tabled::Record;
use crate::j3d::tabled::table::{PoolRule, Table};
use crate::j3d::track::{Descriptor, PoolWriter, Run, Track};
use crate::{Budget, Result};

/// A file's tracks as the values that pools hold.
pub struct Runs<'a> {
    table: &'a Table,
    angle_scale: i8,
    pub records: &'a [Record],
    /// By track, in the numbering of the layout.
    runs: Vec<Run>,
}

pub struct FilledPools {
    /// By list and pool.
    pub pools: Vec<Vec<PoolWriter>>,
    /// By track.
    pub descriptors: Vec<Descriptor>,
    /// The tracks that start where they were wanted, and not where the rule says.
    pub exceptions: Vec<usize>,
}

/// One track of a record.
pub struct PooledTrack<'a> {
    pub number: usize,
    /// An index into its list's pools.
    pub pool: usize,
    pub run: &'a Run,
}

impl<'a> Runs<'a> {
    pub fn new(table: &'a Table, angle_scale: i8, records: &'a [Record]) -> Self {
        let channels = records.iter().flat_map(Record::channels);
        let runs = channels.map(|(channel, track)| Run::new(track, channel.quantity.encoding(angle_scale))).collect();
        Self { table, angle_scale, records, runs }
    }

    /// All the lists of a table have the same number of channels.
    pub fn tracks_of(&self, record_number: usize) -> impl Iterator<Item = PooledTrack<'_>> {
        let channels = self.records[record_number].list.channels;
        let numbers = record_number * channels.len()..;
        numbers.zip(channels).map(|(number, channel)| PooledTrack {
            number,
            pool: channel.pool,
            run: &self.runs[number],
        })
    }

    /// Fills the pools with the records in `order`, which lists each once.
    ///
    /// A track starts at its `wanted_start` if the pool has its values there, or ends there.
    pub fn fill(
        &self,
        rule: PoolRule,
        order: &[usize],
        wanted_start: impl Fn(usize) -> Option<usize>,
        budget: &Budget,
    ) -> Result<FilledPools> {
        let mut pools = self.empty_pools(rule)?;
        let mut descriptors = vec![Descriptor::default(); self.runs.len()];
        let mut exceptions = Vec::new();
        for &record_number in order {
            let record = &self.records[record_number];
            for (track, channel) in self.tracks_of(record_number).zip(record.list.channels) {
                let pool = &mut pools[record.list_index][track.pool];
                let by_rule = pool.start_by_rule(track.run, budget)?;
                let wanted = wanted_start(track.number).filter(|&start| pool.can_start_at(track.run, start));
                let start = wanted.unwrap_or(by_rule);
                if start != by_rule {
                    exceptions.push(track.number);
                }
                let descriptor = pool.add_at(track.run, start);
                descriptors[track.number] = descriptor.at(format_args!("{}.{}", record.place(), channel.name))?;
            }
        }
        Ok(FilledPools { pools, descriptors, exceptions })
    }

    fn empty_pools(&self, rule: PoolRule) -> Result<Vec<Vec<PoolWriter>>> {
        let mut all_pools = Vec::new();
        for list in self.table.lists {
            let mut pools = Vec::new();
            for quantity in list.pools() {
                let encoding = quantity.encoding(self.angle_scale);
                let mut pool = PoolWriter::new(encoding, rule.sharing);
                if rule.is_seeded {
                    pool.add_at(&Run::new(&Track::constant(quantity.neutral()), encoding), 0)?;
                }
                pools.push(pool);
            }
            all_pools.push(pools);
        }
        Ok(all_pools)
    }
}
