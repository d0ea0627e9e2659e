//! Finds the bytes that can be copied from earlier ones, through chains of the positions that start alike.

use std::ops::Range;

use super::{LONGEST_COPY, LONGEST_DISTANCE, SHORTEST_COPY};
use crate::{Budget, Result, parallel};

/// The bytes that one thread searches at a time. The size is fixed, so that the result is the same with any number of
/// threads.
pub const PIECE_BYTES: usize = 128 << 10;
const HASH_BITS: u32 = 14;
/// 2³² divided by the golden ratio, which spreads similar numbers well.
const HASH_MULTIPLIER: u32 = 0x9E37_79B1;
/// How many earlier positions are tried for one match. It bounds the time for any input.
const MOST_CANDIDATES: usize = 256;
const NO_POSITION: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Match {
    pub position: u32,
    /// How far back the same bytes are.
    pub distance: u16,
    pub length: u16,
}

impl Match {
    pub fn end(self) -> usize {
        self.position as usize + usize::from(self.length)
    }
}

/// For each piece of `content`, its matches in order. None overlaps another.
pub fn find_matches(content: &[u8], budget: &Budget) -> Result<Vec<Vec<Match>>> {
    let pieces: Vec<Range<usize>> = parallel::pieces(0..content.len(), PIECE_BYTES).collect();
    parallel::try_map(&pieces, |piece| {
        budget.check_cancelled()?;
        Ok(matches_from(&content[..piece.end], piece.start))
    })
}

fn matches_from(content: &[u8], start: usize) -> Vec<Match> {
    let mut chains = Chains::new(content, start.saturating_sub(LONGEST_DISTANCE));
    let mut matches = Vec::new();
    let mut position = start;
    while position + SHORTEST_COPY <= content.len() {
        let Some(first) = chains.longest_match(position, SHORTEST_COPY) else {
            position += 1;
            continue;
        };
        // A longer match after one more literal is better.
        let chosen = chains.longest_match(position + 1, usize::from(first.length) + 1).unwrap_or(first);
        matches.push(chosen);
        position = chosen.end();
    }
    matches
}

/// Links each position to the last one before it whose first three bytes have the same hash.
struct Chains<'a> {
    content: &'a [u8],
    /// The first position that is not linked yet.
    next_unlinked: usize,
    /// For each hash, the latest position that has it.
    latest: Box<[u32; 1 << HASH_BITS]>,
    /// For each position, modulo the longest distance, the position before it that has the same hash.
    previous: Box<[u32; LONGEST_DISTANCE]>,
}

impl<'a> Chains<'a> {
    fn new(content: &'a [u8], start: usize) -> Self {
        Self { content, next_unlinked: start, latest: Box::new([NO_POSITION; _]), previous: Box::new([NO_POSITION; _]) }
    }

    fn hash(&self, position: usize) -> usize {
        let bytes = &self.content[position..position + SHORTEST_COPY];
        let number = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0]);
        (number.wrapping_mul(HASH_MULTIPLIER) >> (u32::BITS - HASH_BITS)) as usize
    }

    fn link_up_to(&mut self, end: usize) {
        for position in self.next_unlinked..end {
            let hash = self.hash(position);
            self.previous[position % LONGEST_DISTANCE] = self.latest[hash];
            self.latest[hash] = position as u32;
        }
        self.next_unlinked = end;
    }

    /// The longest match at `position`, if there is one of `least_length` or more. Positions must ascend.
    fn longest_match(&mut self, position: usize, mut least_length: usize) -> Option<Match> {
        let wanted = &self.content[position..self.content.len().min(position + LONGEST_COPY)];
        if wanted.len() < least_length {
            return None;
        }
        self.link_up_to(position);

        let reachable = position.saturating_sub(LONGEST_DISTANCE)..position;
        let mut best = None;
        // The chain that is followed is that of the three bytes at this offset in `wanted`.
        let mut offset = 0;
        let mut link = self.latest[self.hash(position)] as usize;
        for _ in 0..MOST_CANDIDATES {
            let candidate = link.wrapping_sub(offset);
            if link == NO_POSITION as usize || !reachable.contains(&candidate) {
                break;
            }
            let distance = position - candidate;
            let length = common_length(&self.content[candidate..], wanted);
            if length >= least_length {
                best = Some(Match { position: position as u32, distance: distance as u16, length: length as u16 });
                if length == wanted.len() {
                    break;
                }
                least_length = length + 1;
            }
            // A better match must also have the last three bytes that it needs, and far fewer positions have those.
            // Their chain lacks the candidates that overlap `wanted`, so it is taken only once those have been tried.
            let last_offset = least_length - SHORTEST_COPY;
            if offset < last_offset && distance >= last_offset {
                offset = last_offset;
                link = self.latest[self.hash(position + offset)] as usize;
            } else {
                link = self.previous[link % LONGEST_DISTANCE] as usize;
            }
        }
        best
    }
}

/// How many bytes `a` and `b` have in common at their start. It compares eight at a time.
fn common_length(a: &[u8], b: &[u8]) -> usize {
    let mut length = 0;
    for (&a_word, &b_word) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        let difference = u64::from_le_bytes(a_word) ^ u64::from_le_bytes(b_word);
        if difference != 0 {
            return length + (difference.trailing_zeros() / u8::BITS) as usize;
        }
        length += size_of::<u64>();
    }
    length + a[length..].iter().zip(&b[length..]).take_while(|(a_byte, b_byte)| a_byte == b_byte).count()
}
