//! A damaged file is refused, or converted to one that means the same. It causes no panic and no large allocation.

use framekiln::btk::{Btk, Key};
use framekiln::{BtkOptions, Budget, Error, Limits, Prepared, Source};
use proptest::prelude::*;

use super::strategies::any_btk;
use crate::support::bytes_of;
use crate::support::damage::check_damaged_files;

const MEMORY_LIMIT: u64 = 1 << 20;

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

/// Whether it is converted. If so, it has the same keys afterwards.
fn converts(file: &[u8]) -> bool {
    let Ok(prepared) = convert_within_limit(file) else { return false };
    let output = bytes_of(Ok(prepared));
    assert!((output.len() as u64) < MEMORY_LIMIT);
    assert_eq!(all_keys(&output), all_keys(file));
    true
}

#[test]
fn a_damaged_btk_is_refused_or_converted_within_a_small_limit() {
    check_damaged_files(any_btk().prop_map(|btk| btk.to_bytes().unwrap()), converts);
}

#[test]
fn damaged_json_is_refused_or_converted_within_a_small_limit() {
    check_damaged_files(any_btk().prop_map(|btk| unindented_json(&btk)), converts);
}
