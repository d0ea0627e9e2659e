//! A damaged model is either refused or baked to a consistent output. It never causes a panic.

use std::cell::Cell;

use framekiln::{Bake, BakeOptions, Budget, Error, Limits, Source};
use image::ImageFormat;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::constants::UNSIGNED_BYTE;
use crate::support::model::*;
use crate::support::*;

const FORMATS: [&str; 4] = ["json", "raw", "vat", "pc2"];
/// Small, so that a damaged count or time is refused quickly.
const LIMITS: Limits = Limits { max_decoded: 8 << 20, max_output: 1 << 20, max_work: 1 << 20 };
/// At least this share of the damaged models must be baked, and as many refused, or one of the two goes untested.
const LEAST_SHARE: f64 = 0.1;

/// A model with a skin, a morph target, a texture, instances and two kinds of channel.
fn every_feature() -> Model {
    Model::triangle()
        .indexed(&[0, 1, 2])
        .skinned(&CORNERS)
        .weighted(0, &[[0, 1, 2, 0]; 3], &[[0.25; 4]; 3])
        .morph(&[CORNERS])
        .textured(picture(1, &[[9; 3]], ImageFormat::Png), &[[0.5; 2]; 3])
        .with("nodes", json!({"mesh": 0, "children": [1]}))
        .instanced(4, "TRANSLATION", &CORNERS)
        .clip("weights", "CUBICSPLINE", &[0.0, 1.0], &[[0.5]; 6])
        .clip("/nodes/1/rotation", "LINEAR", &[0.0, 1.0], &[NO_TURN, QUARTER_TURN])
        .with("scenes", json!({"nodes": [0, 4]}))
}

/// Bakes the model and checks the output, unless it is refused.
fn bake_and_check(model: &Model, format: &str) -> Result<(), Error> {
    let options = json!({"format": format, "uvs": true, "weld": true, "trim": true});
    let options: BakeOptions = serde_json::from_value(options).unwrap();
    let budget = Budget::new(LIMITS);
    let source = Source::from_bytes("model.glb", model.glb(), &budget)?;
    let bake = Bake::new(&source, &options, &budget)?;

    let bytes = bytes_of(Ok(bake.into_prepared()));
    if format == "json" {
        assert_is_consistent(&parse(&bytes));
    } else {
        assert!(!unzip(&bytes).is_empty());
    }
    Ok(())
}

fn assert_is_consistent(document: &Value) {
    assert!(document["qscale"].is_number());
    let vertex_count = colors(document).len();
    assert!(frames(document).iter().all(|frame| frame.len() == vertex_count));
    assert!(faces(document).concat().iter().all(|&vertex| (vertex as usize) < vertex_count));
}

/// Bakes `cases` models, each damaged by `apply` with a value from `damages`.
fn check_damaged<S: Strategy>(format: &str, cases: u32, damages: S, apply: impl Fn(&mut Model, S::Value)) {
    let baked = Cell::new(0);
    let result = TestRunner::new(seeded(cases)).run(&damages, |damage| {
        let mut model = every_feature();
        apply(&mut model, damage);
        if bake_and_check(&model, format).is_ok() {
            baked.set(baked.get() + 1);
        }
        Ok(())
    });
    result.unwrap();

    let baked_share = f64::from(baked.get()) / f64::from(cases);
    assert!(baked_share >= LEAST_SHARE, "{format}: only {baked_share} of the models were baked");
    assert!(1.0 - baked_share >= LEAST_SHARE, "{format}: as many as {baked_share} of the models were baked");
}

/// Every number, string, boolean and null in a JSON value.
fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(members) => members.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

#[test]
fn the_undamaged_model_is_baked_in_every_format() {
    for format in FORMATS {
        bake_and_check(&every_feature(), format).unwrap();
    }
}

#[test]
fn a_model_with_changed_json_values_is_baked_or_refused() {
    let replacements = json!([0, 1, 2, 5, UNSIGNED_BYTE, -1, 1e30, u32::MAX, u64::MAX, "MAT4", null]);
    let change = (any::<Index>(), select(replacements.as_array().unwrap().clone()));
    for format in FORMATS {
        check_damaged(format, 400, vec(change.clone(), 1..3), |model, changes| {
            for (place, replacement) in changes {
                let mut leaves = leaves(&mut model.json);
                **place.get_mut(&mut leaves) = replacement;
            }
        });
    }
}

#[test]
fn a_model_with_changed_bytes_is_baked_or_refused() {
    check_damaged("json", 1500, vec(any::<(Index, u8)>(), 1..6), |model, changes| {
        for (place, byte) in changes {
            *place.get_mut(&mut model.binary) = byte;
        }
    });
}
