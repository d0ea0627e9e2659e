//! A damaged file is refused, or converted to one that means the same. It causes no panic and no large allocation.

use std::cell::Cell;

use framekiln::btk::{Btk, Key};
use framekiln::{BtkOptions, Budget, Error, Limits, Prepared, Source};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use super::strategies::any_btk;
use crate::support::{bytes_of, seeded};

const CASES: u32 = 400;
const MEMORY_LIMIT: u64 = 1 << 20;
/// At least this many of the damaged files must be converted, and as many refused.
const LEAST_OF_EACH_OUTCOME: u32 = CASES / 20;

#[derive(Debug)]
struct Damage {
    overwritten_bytes: Vec<(Index, u8)>,
    cut_at: Option<Index>,
}

impl Damage {
    fn apply(&self, file: &mut Vec<u8>) {
        for (position, byte) in &self.overwritten_bytes {
            *position.get_mut(file) = *byte;
        }
        if let Some(position) = self.cut_at {
            file.truncate(position.index(file.len()));
        }
    }
}

/// Any byte; but often a digit, since JSON survives few others.
fn byte() -> impl Strategy<Value = u8> {
    prop_oneof![any::<u8>(), b'0'..=b'9']
}

prop_compose! {
    fn any_damage()(
        overwritten_bytes in vec((any::<Index>(), byte()), 1..4),
        cut_at in option::weighted(0.25, any::<Index>()),
    ) -> Damage {
        Damage { overwritten_bytes, cut_at }
    }
}

fn convert_within_limit(file: &[u8]) -> Result<Prepared, Error> {
    let budget = Budget::new(Limits { max_decoded: MEMORY_LIMIT, ..Limits::default() });
    let source = Source::from_bytes("file", file.to_vec(), &budget)?;
    framekiln::convert_btk(&source, &BtkOptions::default(), &budget)
}

/// The keys of every track of a BTK or its JSON.
fn all_keys(file: &[u8]) -> Vec<Vec<Key>> {
    let btk = if file.starts_with(b"J3D1") { Btk::from_bytes(file).unwrap() } else { Btk::from_json(file).unwrap().0 };
    let mut keys = Vec::new();
    for animation in btk.animations.into_iter().chain(btk.post_animations) {
        let tracks = [animation.scale, animation.rotation, animation.translation].concat();
        keys.extend(tracks.into_iter().map(|track| track.keys));
    }
    keys
}

/// Most of the JSON is indentation, where damage would never get past the syntax.
fn unindented_json(btk: &Btk) -> Vec<u8> {
    let json = btk.to_json(None).unwrap();
    json.lines().flat_map(|line| line.trim_start().bytes()).collect()
}

/// Damages the files that `write` gives.
fn check_damaged_files(write: impl Fn(&Btk) -> Vec<u8>) {
    let converted = Cell::new(0);
    let check = |(btk, damage): (Btk, Damage)| {
        let mut file = write(&btk);
        prop_assert!(convert_within_limit(&file).is_ok(), "the file is refused before it is damaged");

        damage.apply(&mut file);
        if let Ok(prepared) = convert_within_limit(&file) {
            let output = bytes_of(Ok(prepared));
            prop_assert!((output.len() as u64) < MEMORY_LIMIT);
            prop_assert_eq!(all_keys(&output), all_keys(&file));
            converted.set(converted.get() + 1);
        }
        Ok(())
    };
    TestRunner::new(seeded(CASES)).run(&(any_btk(), any_damage()), check).unwrap();

    let converted = converted.get();
    let refused = CASES - converted;
    assert!(converted.min(refused) >= LEAST_OF_EACH_OUTCOME, "{converted} were converted and {refused} refused");
}

#[test]
fn a_damaged_btk_is_refused_or_converted_within_a_small_limit() {
    check_damaged_files(|btk| btk.to_bytes().unwrap());
}

#[test]
fn damaged_json_is_refused_or_converted_within_a_small_limit() {
    check_damaged_files(unindented_json);
}
