//! A damaged file is refused or read. It causes no panic and no large allocation.

use framekiln::{BakeOptions, BtkOptions, Budget, Inspection, Limits, Prepared, Result, Source, UnpackOptions};
use proptest::prelude::*;
use serde_json::json;

use super::strategies::{any_animation, any_members, borrowed};
use super::{binary, frames, pack};
use crate::support::archive::{rarc, yaz0};
use crate::support::bytes_of;
use crate::support::damage::check_damaged_files;
use crate::support::j3d_model::Model;

const MEMORY_LIMIT: u64 = 1 << 20;

fn within_limit(file: &[u8], job: impl Fn(&Source, &Budget) -> Result<Prepared>) -> Option<Vec<u8>> {
    let budget = Budget::new(Limits { max_decoded: MEMORY_LIMIT, max_output: MEMORY_LIMIT, ..Limits::default() });
    let prepared = Source::from_bytes("file", file.to_vec(), &budget).and_then(|source| job(&source, &budget));
    prepared.is_ok().then(|| bytes_of(prepared))
}

/// Whether it is converted. If so, it plays the same afterwards.
fn converts(file: &[u8]) -> bool {
    let converted = within_limit(file, |source, budget| framekiln::convert_btk(source, &BtkOptions::default(), budget));
    converted.inspect(|converted| assert_eq!(frames(converted), frames(file))).is_some()
}

fn is_described(file: &[u8]) -> bool {
    let describe = |source: &Source, budget: &Budget| framekiln::inspect(source, &BakeOptions::default(), budget);
    within_limit(file, |source, budget| describe(source, budget).map(Inspection::into_prepared)).is_some()
}

/// Whether it is unpacked. If so, it takes its own members back unchanged, and another beside them.
fn unpacks(archive: &[u8]) -> bool {
    let all = UnpackOptions { all: true, ..UnpackOptions::default() };
    let Some(zip) = within_limit(archive, |source, budget| framekiln::unpack(source, &all, budget)) else {
        return false;
    };
    assert_eq!(bytes_of(pack(archive, &[("all.zip", &zip)], json!({}))), archive);
    if let Ok(larger) = pack(archive, &[("new/file", b"new")], json!({"add": true})) {
        assert!(is_described(&bytes_of(Ok(larger))));
    }
    true
}

#[test]
fn a_damaged_animation_is_refused_or_plays_the_same_as_json() {
    check_damaged_files(any_animation().prop_map(|json| binary(&json)), converts);
}

#[test]
fn damaged_json_is_refused_or_plays_the_same_as_a_binary_file() {
    check_damaged_files(any_animation().prop_map(|json| json.to_string().into_bytes()), converts);
}

#[test]
fn a_damaged_archive_is_refused_or_can_be_edited() {
    check_damaged_files(any_members().prop_map(|members| rarc(&borrowed(&members))), unpacks);
    check_damaged_files(any_members().prop_map(|members| yaz0(&rarc(&borrowed(&members)))), unpacks);
}

#[test]
fn a_damaged_model_is_refused_or_described() {
    let model = Model { materials: &[("water", &[0]), ("sand", &[])], textures: &["a", "b"], joints: &["root"] };
    check_damaged_files(Just(model.to_bytes()), is_described);
}
