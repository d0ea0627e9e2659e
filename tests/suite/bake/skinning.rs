//! Skins, and the skin block.

use serde_json::json;

use crate::support::model::*;
use crate::support::*;

/// All the weight in the first slot.
const FIRST_SLOT: [f32; 4] = [1.0, 0.0, 0.0, 0.0];
/// Where a matrix that is written row by row has its translation.
const TRANSLATION_X: usize = 3;
const TRANSLATION_Z: usize = 11;

/// Three vertices at the origin, skinned to a joint at x = 1 (node 1) and a joint at y = 2 (node 2).
fn two_joints(joints: [[u8; 4]; 3], weights: [[f32; 4]; 3]) -> Model {
    Model::of(&[[0.0; 3]; 3]).skinned(&[[1.0, 0.0, 0.0], [0.0, 2.0, 0.0]]).weighted(0, &joints, &weights)
}

#[test]
fn weights_are_divided_by_their_sum_and_bad_ones_count_as_zero() {
    let joints = [[0, 1, 0, 0], [200, 1, 201, 202], [1, 0, 0, 0]];
    let weights = [[3.0, 1.0, 0.0, 0.0], [f32::NAN, 0.5, -1.0, 0.0], [0.0; 4]];
    let document = two_joints(joints, weights).bake();
    assert_eq!(frames(&document)[0], [[75, 50, 0], [0, 200, 0], [0, 200, 0]]);
    assert_eq!(warning_codes(&document), ["unweighted_vertices"]);
    assert_eq!(document["skin"]["weights"]["weights"], json!([[0.75, 0.25, 0.0, 0.0], FIRST_SLOT, FIRST_SLOT]));
}

#[test]
fn every_set_counts_and_the_block_keeps_the_strongest_four() {
    let model = Model::of(&[[0.0; 3]]).skinned(&[1.0, 2.0, 3.0, 4.0, 5.0].map(|x| [x, 0.0, 0.0]));
    let document = model
        .weighted(0, &[[0, 1, 2, 3]], &[[2.0, 1.0, 4.0, 6.0]])
        .weighted(1, &[[4, 0, 0, 0]], &[[8.0, 0.0, 0.0, 0.0]])
        .bake();
    // (2 + 2 + 12 + 24 + 40) / 21
    assert_eq!(path(&document, 0), [[381, 0, 0]]);
    assert_eq!(document["skin"]["weights"], json!({"joints": [[4, 3, 2, 0]], "weights": [[0.4, 0.3, 0.2, 0.1]]}));
}

#[test]
fn a_joint_is_its_world_matrix_times_its_inverse_bind_and_morphs_come_first() {
    let inverse_bind = glam::Mat4::from_translation([-1.0, 0.0, 0.0].into()).to_cols_array();
    let model = Model::triangle()
        .skinned(&[[1.0, 0.0, 0.0]])
        .weighted(0, &[[0; 4]; 3], &[FIRST_SLOT; 3])
        .set_floats("skins/0/inverseBindMatrices", &[inverse_bind])
        .set("nodes/1/rotation", [0, 0, 1, 0])
        .with("nodes", json!({"children": [1], "translation": [0, 0, 3]}))
        .morph(&[[[0.0, 1.0, 0.0]; 3]])
        .set("nodes/0/weights", [1]);
    let document = model.bake();
    assert_eq!(path(&document, 0), [[200, -100, 300]]);
    let expected = json!({
        "index": 0,
        "node": 1,
        "name": "joint_0",
        "parent": -1,
        "inverseBindMatrix": [1.0, 0.0, 0.0, -1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0],
        "bindLocal": {"translation": [1.0, 0.0, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0], "scale": [1.0, 1.0, 1.0]},
    });
    assert_eq!(document["skin"]["joints"][0], expected);
    assert_eq!(
        numbers(&document["skin"]["jointMatrices"][0][0])[..12],
        [-1.0, 0.0, 0.0, 2.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 3.0]
    );
}

#[test]
fn the_meshs_own_transform_counts_only_if_asked_or_if_it_has_no_joints() {
    let model = two_joints([[0; 4]; 3], [FIRST_SLOT; 3]).set("nodes/0/translation", [0, 0, 7]);
    assert_eq!(path(&model.bake(), 0), [[100, 0, 0]]);

    let applied = model.bake_with(json!({"apply_mesh_transform": true}));
    assert_eq!(path(&applied, 0), [[100, 0, 700]]);
    assert_eq!(applied["skin"]["jointMatrices"][0][0][TRANSLATION_Z], json!(7.0));

    let unskinned = model.set("~/attributes", json!({"POSITION": 0})).bake();
    assert_eq!(path(&unskinned, 0), [[0, 0, 700]]);
    assert_eq!(unskinned.get("skin"), None);
}

#[test]
fn skins_are_joined_in_order_of_use_and_then_come_unskinned_nodes() {
    let model = two_joints([[0; 4]; 3], [FIRST_SLOT; 3])
        .set("nodes/1/children", [2])
        .with("skins", json!({"joints": [2, 1]}))
        .set("nodes/0/skin", 1)
        .with("nodes", json!({"mesh": 0}))
        .with("nodes", json!({"mesh": 0, "skin": 0}));
    let skin = &model.bake()["skin"];
    assert_eq!(skin["jointNodes"], json!([2, 1, 1, 2, 3]));
    let parents = [0, 1, 2, 3, 4].map(|joint| &skin["joints"][joint]["parent"]);
    assert_eq!(json!(parents), json!([1, -1, -1, 2, -1]));
    let first_joint_of_each_part = [0, 3, 6].map(|vertex| &skin["weights"]["joints"][vertex][0]);
    assert_eq!(json!(first_joint_of_each_part), json!([0, 4, 2]));
}

#[test]
fn a_file_with_only_a_skeleton_has_a_skin_block() {
    let document = Model::default()
        .with("nodes", json!({"name": "hip"}))
        .with("skins", json!({"joints": [0]}))
        .slide(&[0.0, 0.5], &[0.0, 2.0])
        .bake();
    assert_eq!(document["skin"]["joints"][0]["name"], "hip");
    assert_eq!(document["skin"]["jointMatrices"][1][0][TRANSLATION_X], json!(2.0));
}

#[test]
fn a_skinned_node_with_instances_is_baked_once_with_a_warning() {
    let document = two_joints([[0; 4]; 3], [FIRST_SLOT; 3]).instanced(0, "TRANSLATION", &CORNERS).bake();
    assert_eq!(frames(&document)[0].len(), 3);
    assert_eq!(warning_codes(&document), ["skinned_instances"]);
}
