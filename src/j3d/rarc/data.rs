//! Puts new bytes into an archive's data, and works out where the old ones move.

use std::ops::Range;

use super::tables::Header;
use super::{ALIGNMENT, Rarc};

/// Where the members and the parts of the old data lie.
pub struct OldData {
    /// The ranges of all the files that are not empty, sorted.
    ranges: Vec<Range<usize>>,
    /// For each of `ranges`, the furthest end of any range before it.
    furthest_before: Vec<usize>,
    /// The ends of the data for main memory, for ARAM and for the disc. Each is aligned, and lies within no member.
    part_ends: [usize; 3],
}

/// New bytes, in place of a range of the old data, which may be empty.
pub struct Splice<'a> {
    pub replaced: Range<usize>,
    /// The part of the data that the bytes go into: main memory, ARAM or the disc.
    pub part: usize,
    pub bytes: &'a [u8],
}

impl OldData {
    pub fn of(archive: &Rarc) -> Self {
        let entries = archive.nodes.iter().flat_map(|node| &node.entries);
        let files = entries.filter(|entry| entry.is_file() && entry.length > 0);
        let mut ranges: Vec<_> = files.map(|entry| entry.range()).collect();
        ranges.sort_by_key(|range| range.start);
        let mut furthest_before = vec![0];
        for (index, range) in ranges.iter().enumerate() {
            furthest_before.push(range.end.max(furthest_before[index]));
        }
        let part_ends = part_ends(&archive.header, archive.data.len().next_multiple_of(ALIGNMENT), &ranges);
        Self { ranges, furthest_before, part_ends }
    }

    /// Puts new bytes in the place of the member at `range`. If another member shares that place, they go to the end of
    /// its part.
    pub fn replace<'a>(&self, range: Range<usize>, bytes: &'a [u8]) -> Splice<'a> {
        // An empty member at the end of a part stays in that part.
        let part = self.part_ends.iter().position(|&end| range.end <= end).unwrap_or(0);
        match self.own_space(&range, self.part_ends[part]) {
            Some(replaced) => Splice { replaced, part, bytes },
            None => self.append(part, bytes),
        }
    }

    pub fn append<'a>(&self, part: usize, bytes: &'a [u8]) -> Splice<'a> {
        let end = self.part_ends[part];
        Splice { replaced: end..end, part, bytes }
    }

    /// The range from a member's start to the next member, if it is aligned and no other member has any of it.
    fn own_space(&self, range: &Range<usize>, part_end: usize) -> Option<Range<usize>> {
        if range.is_empty() {
            return None;
        }
        let index = self.ranges.partition_point(|other| other.start < range.start);
        let end = self.ranges.get(index + 1).map_or(part_end, |next| next.start.min(part_end));
        let is_shared = self.furthest_before[index] > range.start || end < range.end;
        let is_aligned = range.start.is_multiple_of(ALIGNMENT) && end.is_multiple_of(ALIGNMENT);
        (!is_shared && is_aligned).then_some(range.start..end)
    }
}

/// Finds the end of each part of the data. One that is stated inside a member, or past the data, becomes the data's
/// end.
fn part_ends(header: &Header, data_end: usize, ranges: &[Range<usize>]) -> [usize; 3] {
    let sound_end = |stated: usize| {
        let end = stated.min(data_end).next_multiple_of(ALIGNMENT);
        let is_inside_a_member = ranges.iter().any(|range| range.start < end && end < range.end);
        if is_inside_a_member { data_end } else { end }
    };
    let main_memory_end = sound_end(header.main_memory_length as usize);
    let aram_end = sound_end(main_memory_end.saturating_add(header.aram_length as usize));
    [main_memory_end, aram_end, data_end]
}

/// The data with its splices.
pub struct NewData {
    pub bytes: Vec<u8>,
    /// Where the bytes of each splice start, in the order given.
    pub starts: Vec<usize>,
    /// The lengths of the data for main memory, for ARAM and for the disc.
    pub part_lengths: [usize; 3],
    /// After each splice, the old offset and the new offset at which the old data goes on.
    resumptions: Vec<(usize, usize)>,
}

impl NewData {
    pub fn new(old_bytes: &[u8], old: &OldData, splices: &[Splice]) -> Self {
        let [main_memory_end, aram_end, data_end] = old.part_ends;
        let mut part_lengths = [main_memory_end, aram_end - main_memory_end, data_end - aram_end];
        let mut order: Vec<usize> = (0..splices.len()).collect();
        order.sort_by_key(|&index| (splices[index].part, splices[index].replaced.start));

        let mut bytes = Vec::with_capacity(old_bytes.len());
        let mut starts = vec![0; splices.len()];
        let mut resumptions = vec![(0, 0)];
        let mut copied_to = 0;
        for index in order {
            let Splice { replaced, part, bytes: new_bytes } = &splices[index];
            append_padded(&mut bytes, clipped(old_bytes, copied_to..replaced.start));
            starts[index] = bytes.len();
            append_padded(&mut bytes, new_bytes);
            part_lengths[*part] += bytes.len() - starts[index];
            part_lengths[*part] -= replaced.len();
            copied_to = replaced.end;
            resumptions.push((copied_to, bytes.len()));
        }
        append_padded(&mut bytes, clipped(old_bytes, copied_to..data_end));
        Self { bytes, starts, part_lengths, resumptions }
    }

    /// Where a member that was not replaced is now.
    pub fn moved(&self, old_offset: usize) -> usize {
        let passed = self.resumptions.partition_point(|&(old, _)| old <= old_offset);
        let (old, new) = self.resumptions[passed - 1];
        // An empty member may have been inside what was replaced.
        (new + old_offset - old).min(self.bytes.len())
    }
}

/// The part of `range` that `bytes` has, since the old data may lack its last padding.
fn clipped(bytes: &[u8], range: Range<usize>) -> &[u8] {
    &bytes[range.start.min(bytes.len())..range.end.min(bytes.len())]
}

pub fn append_padded(file: &mut Vec<u8>, bytes: &[u8]) {
    file.extend_from_slice(bytes);
    file.resize(file.len().next_multiple_of(ALIGNMENT), 0);
}
