//! Will it play? Animations against their models.

use framekiln::{BakeOptions, Budget};
use serde_json::{Value, json};

use super::{binary, codes, inspect, pack, scroll, source};
use crate::support::archive::{rarc, yaz0};
use crate::support::j3d_model::Model;
use crate::support::{assert_mentions, assert_refused, warning_codes};

fn sea() -> Vec<u8> {
    Model { materials: &[("water", &[0, 2]), ("sand", &[])], textures: &["a", "b"], joints: &["root"] }.to_bytes()
}

fn with_material(name: &str) -> Vec<u8> {
    Model { materials: &[(name, &[0])], textures: &[], joints: &[] }.to_bytes()
}

fn checked(json: &Value, model: &[u8]) -> Value {
    let mut animation = source("sea.btk.json", json.to_string().as_bytes());
    animation.set_model(source("sea.bmd", model));
    inspect(&animation)
}

#[test]
fn a_model_lists_its_materials_textures_and_joints_compressed_or_not() {
    for bytes in [sea(), yaz0(&sea())] {
        let model = inspect(&source("sea.bmd", &bytes));
        assert_eq!(model["kind"], "j3d_model");
        assert_eq!(
            model["materials"],
            json!([{"name": "water", "matrixSlots": [0, 2]}, {"name": "sand", "matrixSlots": []}])
        );
        assert_eq!(model["textures"][1], json!({"name": "b", "width": 64, "height": 64}));
        assert_eq!(model["joints"], json!(["root"]));
        assert_eq!(model["shapes"], 2);
    }
}

#[test]
fn a_model_may_count_a_block_too_many_or_state_a_wrong_length() {
    for (offset, byte) in [(0x0F, 5), (0x09, 1)] {
        let mut model = sea();
        model[offset] = byte;
        assert_eq!(inspect(&source("sea.bmd", &model))["joints"], json!(["root"]));
    }
}

#[test]
fn each_thing_that_the_model_lacks_has_its_warning() {
    let in_slot =
        |slot| json!({"duration": 1, "animations": [{"material_name": "water", "material_texture_index": slot}]});
    let showing = |index| json!({"type": "btp", "duration": 1, "texture_swaps": [{"material_name": "sand", "texture_index": index}]});
    let cases = [
        (in_slot(2), vec![]),
        (in_slot(1), vec!["missing_matrix"]),
        (in_slot(255), vec![]),
        (showing(1), vec![]),
        (showing(2), vec!["texture_index"]),
        (
            json!({"type": "bpk", "duration": 1, "material_colors": [{"material_name": "Sand"}]}),
            vec!["missing_material"],
        ),
        (json!({"type": "bck", "duration": 1, "joints": [{}]}), vec![]),
        (json!({"type": "bck", "duration": 1, "joints": [{}, {}]}), vec!["joint_count"]),
        (json!({"type": "bva", "duration": 1, "shapes": [{}, {}]}), vec![]),
        (json!({"type": "bva", "duration": 1, "shapes": [{}]}), vec!["shape_count"]),
    ];
    for (json, expected) in cases {
        assert_eq!(warning_codes(&checked(&json, &sea())), expected, "{json}");
    }
    let misspelt = checked(&scroll("wate", 5), &sea());
    assert_mentions(misspelt["warnings"][0]["message"].as_str().unwrap(), &["\"wate\"", "nearest: \"water\""]);
}

#[test]
fn a_model_that_is_none_or_is_cut_off_is_refused() {
    let refusal = |model: &[u8]| {
        let mut animation = source("sea.btk", &binary(&scroll("water", 5)));
        animation.set_model(source("wrong.bmd", model));
        framekiln::inspect(&animation, &BakeOptions::default(), &Budget::default())
    };
    assert_refused(refusal(b"\x89PNG"), &["wrong.bmd", "PNG", "not a BMD"]);
    assert_refused(refusal(&sea()[..200]), &["wrong.bmd", "cut off"]);
    assert_refused(refusal(&rarc(&[("a.txt", b"a")])), &["wrong.bmd", "has none"]);
}

#[test]
fn in_an_archive_the_model_is_that_of_the_stem_the_only_one_or_one_that_fits() {
    let btk = binary(&scroll("water", 5));
    let model_of = |members: &[(&str, &[u8])]| {
        let archive = inspect(&source("stage.arc", &rarc(&[&[("btk/sea.btk", btk.as_slice())], members].concat())));
        archive["members"].as_array().unwrap().iter().find(|member| member["type"] == "btk").unwrap()["model"].clone()
    };
    let fitting = with_material("water");
    let other = with_material("rock");
    assert_eq!(model_of(&[("bdl/cliff.bmd", &other)]), "bdl/cliff.bmd");
    assert_eq!(model_of(&[("btk/cliff.bmd", &other), ("bdl/Sea.bdl", &other)]), "bdl/Sea.bdl");
    assert_eq!(model_of(&[("a/sea.bmd", &fitting), ("btk/sea.bmd", &other)]), "btk/sea.bmd");
    assert_eq!(model_of(&[("a/sea.bmd", &other), ("b/sea.bmd", &fitting)]), "b/sea.bmd");
    assert_eq!(model_of(&[("cliff.bmd", &other), ("lake.bmd", &fitting)]), "lake.bmd");
    assert_eq!(model_of(&[("cliff.bmd", &other), ("lake.bmd", &other)]), Value::Null);
}

#[test]
fn pack_warns_only_of_what_it_changes_and_against_the_new_model() {
    let unfit = binary(&scroll("lava", 5));
    let archive = rarc(&[("sea.bmd", &sea()), ("old.btk", &unfit), ("sea.btk", &binary(&scroll("water", 5)))]);
    assert_eq!(warning_codes(&inspect(&source("stage.arc", &archive))), ["missing_material"]);

    for broken in [&sea()[..500], b""] {
        assert_eq!(codes(pack(&archive, &[("sea.bmd", broken)], json!({}))), ["broken_member"]);
    }

    let fit = binary(&scroll("water", 9));
    assert!(codes(pack(&archive, &[("old.btk", &unfit), ("sea.btk", &fit)], json!({}))).is_empty());
    assert_refused(
        pack(&archive, &[("sea.btk", &unfit)], json!({"strict": true})),
        &["sea.btk: animations[0]", "\"lava\""],
    );
    assert!(codes(pack(&archive, &[("sea.btk", &unfit), ("sea.bmd", &with_material("lava"))], json!({}))).is_empty());
}
