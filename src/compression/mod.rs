//! Nintendo's Yaz0 and Yay0 compression.
//!
//! Both hold a sequence of items, each a literal byte or a copy of earlier output, and a flag bit for each item that
//! says which. Yaz0 interleaves the flags, the copies and the literals. Yay0 keeps them in three streams.

mod matcher;
mod read;
mod write;

pub use read::{leading_literals, unpack};
pub use write::pack_like;

const HEADER_BYTES: usize = 16;
const FIRST_FLAG: u8 = 0x80;
/// A copy is a u16: its length above these bits, and its distance in them.
const DISTANCE_BITS: u32 = 12;
const LONGEST_DISTANCE: usize = 1 << DISTANCE_BITS;
const SHORT_COPY_BIAS: usize = 2;
/// A length of 0 stands for a long copy, whose length is this much more than the next byte.
const LONG_COPY_BIAS: usize = 18;
const SHORTEST_COPY: usize = SHORT_COPY_BIAS + 1;
const LONGEST_COPY: usize = LONG_COPY_BIAS + u8::MAX as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Yaz0,
    Yay0,
}

/// The parts of the data, in Yay0's order.
#[derive(Clone, Copy)]
enum Stream {
    Flags,
    Copies,
    /// The literal bytes, with the length bytes of long copies among them.
    Literals,
}

impl Compression {
    /// The compression of a file, by its magic number. `None` if the file is not compressed.
    pub fn of(file: &[u8]) -> Option<Self> {
        [Self::Yaz0, Self::Yay0].into_iter().find(|compression| file.starts_with(compression.name().as_bytes()))
    }

    /// The compression's name, which is also its magic number.
    pub fn name(self) -> &'static str {
        match self {
            Self::Yaz0 => "Yaz0",
            Self::Yay0 => "Yay0",
        }
    }

    /// The index of `stream` in a file's list of streams. Yaz0 has only one.
    fn index_of(self, stream: Stream) -> usize {
        match self {
            Self::Yaz0 => 0,
            Self::Yay0 => stream as usize,
        }
    }
}

#[cfg(test)]
mod tests {
    use bytes::Bytes;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{Budget, Result};

    fn unpacked(file: &[u8]) -> Result<Bytes> {
        unpack(&Bytes::copy_from_slice(file), &Budget::default())
    }

    /// Two literals, a copy of 4 from 2 back, and a long copy of 19 from 1 back.
    #[test]
    fn both_layouts_of_the_same_items_are_read() {
        let expected = [b"ababab".as_slice(), &[b'b'; 19]].concat();
        let yaz0 = b"Yaz0\0\0\0\x19\0\0\0\0\0\0\0\0\xC0ab\x20\x01\0\0\x01";
        let yay0 = b"Yay0\0\0\0\x19\0\0\0\x14\0\0\0\x18\xC0\0\0\0\x20\x01\0\0ab\x01";
        assert_eq!(unpacked(yaz0).unwrap(), expected);
        assert_eq!(unpacked(yay0).unwrap(), expected);
    }

    /// Runs of few values, so that copies of all lengths occur.
    fn repetitive_bytes() -> impl Strategy<Value = Vec<u8>> {
        let run = (0..4_u8, prop_oneof![1..4_usize, 1..600_usize]).prop_map(|(byte, length)| vec![byte; length]);
        vec(run, 0..80).prop_map(|runs| runs.concat())
    }

    fn seeded() -> ProptestConfig {
        ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Default::default() }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn what_is_packed_unpacks_to_itself_and_is_refused_when_cut_short(content in repetitive_bytes()) {
            for magic in [b"Yaz0", b"Yay0"] {
                let packed = pack_like(magic, content.clone().into(), &Budget::default()).unwrap();
                prop_assert_eq!(unpacked(&packed).unwrap(), &content);
                prop_assert!(unpacked(&packed[..packed.len() - 1]).is_err());
            }
        }
    }

    #[test]
    fn copies_reach_across_the_pieces_that_threads_take() {
        let content: Vec<u8> = (0..3 * matcher::PIECE_BYTES).map(|index| (index % 251) as u8).collect();
        let packed = pack_like(b"Yaz0", content.clone().into(), &Budget::default()).unwrap();
        assert_eq!(unpacked(&packed).unwrap(), content);
        // Only the first 251 bytes are literals. A longest copy takes three bytes and a flag.
        let copies = content.len() / LONGEST_COPY + 3;
        assert!(packed.len() <= HEADER_BYTES + (251 * 9 + copies * 25).div_ceil(8));
    }
}
