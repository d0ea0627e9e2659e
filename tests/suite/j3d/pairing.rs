//! Which model an animation in an archive is checked against.

use serde_json::{Value, json};

use super::{binary, codes, inspect, pack, scroll, source};
use crate::support::archive::rarc;
use crate::support::j3d_model::Model;
use crate::support::{assert_mentions, assert_refused, warning_codes};

fn skeleton(joints: usize) -> Vec<u8> {
    Model { materials: &[], textures: &[], joints: &vec!["joint"; joints] }.to_bytes()
}

fn bck(joints: usize, duration: u16) -> Vec<u8> {
    binary(&json!({"type": "bck", "duration": duration, "joints": vec![json!({}); joints]}))
}

/// The model of `boss/head.bck` lies beside it under another name, and one of its name lies elsewhere.
fn stage() -> Vec<u8> {
    rarc(&[
        ("boss/head.bck", &bck(9, 5)),
        ("boss/body.bmd", &skeleton(9)),
        ("boss/eye.bmd", &skeleton(1)),
        ("other/head.bmd", &skeleton(3)),
        ("anims/walk.bck", &bck(3, 5)),
        ("anims/camera.bck", &bck(2, 5)),
        ("anims/sea.btk", &binary(&scroll("water", 5))),
    ])
}

fn strictly(files: &[(&str, &[u8])]) -> framekiln::Result<framekiln::Prepared> {
    pack(&stage(), files, json!({"strict": true, "add": true}))
}

#[test]
fn a_member_is_listed_with_the_nearest_model_that_it_fits_or_in_a_note() {
    let archive = inspect(&source("stage.arc", &stage()));
    let members = archive["members"].as_array().unwrap();
    let model_of = |path: &str| &members.iter().find(|member| member["path"] == path).unwrap()["model"];
    assert_eq!(model_of("boss/head.bck"), "boss/body.bmd");
    assert_eq!(model_of("anims/walk.bck"), "other/head.bmd");
    assert_eq!(model_of("anims/camera.bck"), &Value::Null);
    assert!(warning_codes(&archive).is_empty());
    assert_mentions(&archive["notes"][0], &["2 animations", "anims/camera.bck", "anims/sea.btk"]);
}

#[test]
fn a_replacement_must_fit_the_model_that_the_original_fits() {
    assert!(strictly(&[("boss/head.bck", &bck(9, 6))]).unwrap().notes().is_empty());
    for joints in [1, 3] {
        assert_refused(strictly(&[("boss/head.bck", &bck(joints, 6))]), &["boss/body.bmd has 9 joints"]);
    }
    assert!(codes(strictly(&[("boss/head.bck", &bck(12, 6)), ("boss/body.bmd", &skeleton(12))])).is_empty());
}

#[test]
fn without_a_model_a_replacement_is_compared_with_its_original() {
    assert_refused(strictly(&[("anims/camera.bck", &bck(1, 6))]), &["the member that it replaces has 2 joints"]);
    let alike = strictly(&[("anims/camera.bck", &bck(2, 6))]).unwrap();
    assert_mentions(&alike.notes()[0], &["only compared", "\"anims/camera.bck\""]);
    let renamed = strictly(&[("anims/sea.btk", &binary(&scroll("lava", 5)))]).unwrap();
    assert_mentions(&renamed.notes()[1], &["not checked", "slot 0 of material \"lava\""]);
}

#[test]
fn an_addition_is_not_paired_with_a_far_model_that_it_happens_to_fit() {
    let added = strictly(&[("anims/run.bck", &bck(3, 5))]).unwrap();
    assert_mentions(&added.notes()[0], &["no model", "\"anims/run.bck\""]);
    assert!(strictly(&[("boss/run.bck", &bck(9, 5))]).unwrap().notes().is_empty());
    assert_refused(strictly(&[("boss/body.bck", &bck(1, 5))]), &["boss/body.bmd has 9 joints"]);
}

#[test]
fn a_loose_file_finds_its_original_in_the_archive_that_is_its_model() {
    let checked = |joints| {
        let mut animation = source("mod/head.bck", &bck(joints, 6));
        animation.set_model(source("stage.arc", &stage()));
        inspect(&animation)
    };
    assert!(warning_codes(&checked(9)).is_empty());
    assert_eq!(warning_codes(&checked(3)), ["joint_count"]);
}
