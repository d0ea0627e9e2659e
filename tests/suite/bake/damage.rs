//! A damaged model is either refused or baked to a consistent output. It never causes a panic.

use std::cell::Cell;

use framekiln::{BakeOptions, Budget, Error, Limits, Source};
use image::ImageFormat;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::added_clips::source_with;
use crate::exports::consistency::assert_is_consistent;
use crate::support::constants::UNSIGNED_BYTE;
use crate::support::model::*;
use crate::support::*;

/// What is done with a damaged model.
#[derive(Clone, Copy, Debug)]
enum Job {
    Bake(&'static str),
    Simplify,
    /// Its clips are added to the undamaged model.
    AddClips,
}

const JOBS: [Job; 9] = [
    Job::Bake("json"),
    Job::Bake("raw"),
    Job::Bake("vat"),
    Job::Bake("bones"),
    Job::Bake("pc2"),
    Job::Bake("png"),
    Job::Bake("gif"),
    Job::Simplify,
    Job::AddClips,
];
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
fn bake_and_check(model: &Model, job: Job) -> Result<(), Error> {
    let mut options = match job {
        Job::Bake("bones") => json!({"format": "bones", "clip": ["1"], "socket": ["2"]}),
        Job::Bake(picture @ ("png" | "gif")) => json!({"format": picture, "size": 16}),
        Job::Bake(format) => json!({"format": format, "uvs": true}),
        Job::Simplify => json!({"max_faces": 3}),
        Job::AddClips => json!({}),
    };
    options["weld"] = true.into();
    options["trim"] = true.into();
    options["fps"] = 4.into();
    let options: BakeOptions = serde_json::from_value(options).unwrap();
    let budget = Budget::new(LIMITS);
    let source = match job {
        Job::AddClips => source_with(&every_feature(), &[("clips.glb", &model.glb())], &budget)?,
        _ => Source::from_bytes("model.glb", model.glb(), &budget)?,
    };
    let bytes = bytes_of(Ok(framekiln::bake(&source, &options, &budget)?));
    assert_is_consistent(options.format, &bytes);
    Ok(())
}

/// Bakes `cases` models, each damaged by `apply` with a value from `damages`.
fn check_damaged<S: Strategy>(job: Job, cases: u32, damages: S, apply: impl Fn(&mut Model, S::Value)) {
    let baked = Cell::new(0);
    let result = TestRunner::new(seeded(cases)).run(&damages, |damage| {
        let mut model = every_feature();
        apply(&mut model, damage);
        if bake_and_check(&model, job).is_ok() {
            baked.set(baked.get() + 1);
        }
        Ok(())
    });
    result.unwrap();

    let baked_share = f64::from(baked.get()) / f64::from(cases);
    assert!(baked_share >= LEAST_SHARE, "{job:?}: only {baked_share} of the models were baked");
    assert!(1.0 - baked_share >= LEAST_SHARE, "{job:?}: as many as {baked_share} of the models were baked");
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
    for job in JOBS {
        bake_and_check(&every_feature(), job).unwrap();
    }
}

#[test]
fn a_model_with_changed_json_values_is_baked_or_refused() {
    let replacements = json!([0, 1, 2, 5, UNSIGNED_BYTE, -1, 1e30, u32::MAX, u64::MAX, "MAT4", null]);
    let change = (any::<Index>(), select(replacements.as_array().unwrap().clone()));
    for job in JOBS {
        check_damaged(job, 400, vec(change.clone(), 1..3), |model, changes| {
            for (place, replacement) in changes {
                let mut leaves = leaves(&mut model.json);
                **place.get_mut(&mut leaves) = replacement;
            }
        });
    }
}

#[test]
fn a_model_with_changed_bytes_is_baked_or_refused() {
    check_damaged(Job::Bake("json"), 1500, vec(any::<(Index, u8)>(), 1..6), |model, changes| {
        for (place, byte) in changes {
            *place.get_mut(&mut model.binary) = byte;
        }
    });
}
