//! Works out the [`Layout`] with which the writer gives back a file's bytes.

use super::header::Header;
use super::pools::{FilledPools, Runs};
use super::{END_MARKER, FILLER};
use crate::j3d::animation::Record;
use crate::j3d::animation::json::{Hex, Whole};
use crate::j3d::animation::layout::Layout;
use crate::j3d::animation::table::{PoolRule, Section, Table};
use crate::j3d::container::{Block, FILE_ALIGNMENT, HEADER_FILLER, PADDING_RESTART};
use crate::j3d::track::Descriptor;
use crate::{Budget, ErrorCode, Result};

/// Finding the order of the records is quadratic. No real model has a tenth as many joints.
const MOST_REORDERED_RECORDS: usize = 2048;

/// What a file shows of its writer.
pub struct Stored<'a> {
    pub table: &'a Table,
    pub file: &'a [u8],
    pub header: &'a Header,
    /// A descriptor for each track of the file.
    pub descriptors: &'a [Descriptor],
    pub has_sound: bool,
}

/// Tells from the end of a BTK's block whether Nintendo's exporter or btk-conv wrote it.
pub fn btk_layout(block: Block, header: &Header) -> Layout {
    // Both writers put a list's translation pool last.
    const TRANSLATION: usize = 2;
    let end_of_list = |list: usize| {
        let offset = header.offsets[&Section::Pools(list)][TRANSLATION] as usize;
        offset.saturating_add(usize::from(header.pool_sizes[list][TRANSLATION]) * size_of::<f32>())
    };
    let end_of_pools = end_of_list(0).max(end_of_list(1));
    let Some(after_marker) = block.rest(end_of_pools).strip_prefix(&END_MARKER) else {
        // Nintendo's exporter counts the marker in the block's size even when the file ends before it.
        return Layout::of_btk(block.overruns_file().then(Vec::new));
    };
    let mut padding = &after_marker[..after_marker.len().min(FILE_ALIGNMENT)];
    while let Some(shorter) = padding.strip_suffix(&[0]) {
        padding = shorter;
    }
    Layout::of_btk(Some(padding.to_vec()))
}

impl Stored<'_> {
    pub fn layout(&self, records: &[Record], budget: &Budget) -> Result<Layout> {
        let runs = Runs::new(self.table, self.header.angle_scale, records);
        let pools = self.best_pool_layout(&runs, budget)?;
        let (constant_tangent_type, other_tangent_type) = self.constant_tangent_types(records);
        Ok(Layout {
            constant_tangent_type,
            other_tangent_type,
            places_empty_sections: self.places_empty_sections(),
            short_padding: memchr::memmem::find(self.file, PADDING_RESTART).is_some(),
            filler: (self.header.filler != FILLER).then_some(Whole(self.header.filler)),
            header: self.unusual_header_filler(),
            ..pools.unwrap_or_default()
        })
    }

    /// The layout by that one of the table's rules which needs the fewest exceptions. `None` if the file follows none.
    fn best_pool_layout(&self, runs: &Runs, budget: &Budget) -> Result<Option<Layout>> {
        let mut best: Option<Layout> = None;
        for &rule in self.table.pool_rules {
            let Some(order) = self.record_order(runs, rule) else { continue };
            let fill = |list_index| runs.fill(list_index, rule, &order, |track| Some(self.start_of(track)), budget);
            let lists: Vec<FilledPools> = match (0..self.table.lists.len()).map(fill).collect::<Result<_>>() {
                Err(error) if error.code() == ErrorCode::DoesNotFit => continue,
                lists => lists?,
            };
            let exceptions: Vec<usize> = lists.iter().flat_map(|list| &list.exceptions).copied().collect();
            let is_better = best.as_ref().is_none_or(|best| exceptions.len() < best.starts.len());
            if is_better && self.has_same_starts(&lists) {
                best = Some(self.pool_layout(rule, &order, &exceptions));
            }
            if best.as_ref().is_some_and(|best| best.starts.is_empty()) {
                break;
            }
        }
        Ok(best)
    }

    fn start_of(&self, track: usize) -> usize {
        self.descriptors[track].first_value.into()
    }

    fn has_same_starts(&self, lists: &[FilledPools]) -> bool {
        let descriptors = lists.iter().flat_map(|list| &list.descriptors);
        descriptors.zip(self.descriptors).all(|(new, old)| new.first_value == old.first_value)
    }

    /// The order in which the records filled the pools: always the first that leaves no gap. `None` if there is none.
    fn record_order(&self, runs: &Runs, rule: PoolRule) -> Option<Vec<usize>> {
        let mut waiting: Vec<usize> = (0..runs.records.len()).collect();
        if waiting.len() > MOST_REORDERED_RECORDS {
            return Some(waiting);
        }
        let seeds = usize::from(rule.is_seeded);
        let mut pool_ends: Vec<Vec<usize>> =
            self.header.pool_sizes.iter().map(|sizes| vec![seeds; sizes.len()]).collect();
        let mut order = Vec::new();
        while !waiting.is_empty() {
            let list_of = |record: usize| runs.records[record].list_index;
            let ends_after = |record: usize| self.pool_ends_after(runs, record, &pool_ends[list_of(record)]);
            let mut fitting = waiting.iter().enumerate().filter_map(|(at, &record)| Some((at, ends_after(record)?)));
            let (position, ends) = fitting.next()?;
            let record = waiting.remove(position);
            pool_ends[list_of(record)] = ends;
            order.push(record);
        }
        Some(order)
    }

    /// Where the pools end once `record` is in them. `None` if a track would leave a gap or cross a pool's end.
    fn pool_ends_after(&self, runs: &Runs, record: usize, pool_ends: &[usize]) -> Option<Vec<usize>> {
        let mut pool_ends = pool_ends.to_vec();
        for (track, channel, run) in runs.tracks_of(record) {
            let pool_end = &mut pool_ends[channel.pool];
            let start = self.start_of(track);
            let end = start + run.values.len();
            if start == *pool_end {
                *pool_end = end;
            } else if end > *pool_end {
                return None;
            }
        }
        Some(pool_ends)
    }

    /// The layout that fills the pools by `rule`, but for the tracks in `exceptions`. Defaults are left unset.
    fn pool_layout(&self, rule: PoolRule, order: &[usize], exceptions: &[usize]) -> Layout {
        let usual = self.table.pool_rules[0];
        let with_start = |&track: &usize| [track, self.start_of(track)].map(whole);
        Layout {
            sharing: (rule.sharing != usual.sharing).then_some(rule.sharing),
            seeded: (rule.is_seeded != usual.is_seeded).then_some(rule.is_seeded),
            order: if order.is_sorted() { Vec::new() } else { order.iter().copied().map(whole).collect() },
            starts: exceptions.iter().map(with_start).collect(),
            ..Layout::default()
        }
    }

    /// The layout's `constant_tangent_type`, which most tracks without a curve have, and its `other_tangent_type`.
    fn constant_tangent_types(&self, records: &[Record]) -> (Option<Whole<u8>>, Vec<Whole<u32>>) {
        let channels = records.iter().flat_map(Record::channels).enumerate();
        let constants = channels.filter(|(_, (channel, track))| !channel.quantity.is_stepped() && track.keys.len() < 2);
        let Some(usual) = self.table.constant_tangent_type else { return (None, Vec::new()) };
        let is_usual = |&track: &usize| self.descriptors[track].single_tangent == (usual == 0);
        let (with_usual, with_other): (Vec<_>, Vec<_>) = constants.map(|(track, _)| track).partition(is_usual);
        if with_other.len() > with_usual.len() {
            (Some(Whole(1 - usual)), with_usual.into_iter().map(whole).collect())
        } else {
            (None, with_other.into_iter().map(whole).collect())
        }
    }

    fn places_empty_sections(&self) -> bool {
        let Header { record_counts, offsets, .. } = self.header;
        let empty_lists = (0..record_counts.len()).filter(|&list| record_counts[list] == 0);
        empty_lists.map(Section::Records).any(|section| offsets[&section][0] != 0)
    }

    fn unusual_header_filler(&self) -> Option<Hex> {
        let usual = self.table.file_type.header_filler;
        let stored = &self.file[HEADER_FILLER];
        // The last four bytes are then the position of the sounds.
        let compared = if self.has_sound { usual.len() - size_of::<u32>() } else { usual.len() };
        (stored[..compared] != usual[..compared]).then(|| Hex(stored.to_vec()))
    }
}

fn whole(number: usize) -> Whole<u32> {
    Whole(number as u32)
}
