//! Clips from another rig.

use framekiln::{BakeOptions, Budget};
use glam::{DQuat, DVec3};
use serde_json::{Value, json};

use super::added_clips::{bake_with, source_with};
use crate::support::model::*;
use crate::support::*;

/// The hips and the chest; then an upper arm, a lower arm, a hand, a thigh, a shin and a foot, where {} is the side.
const MIXAMO: [&str; 8] = ["Hips", "Spine", "{}Arm", "{}ForeArm", "{}Hand", "{}UpLeg", "{}Leg", "{}Foot"];
const UNREAL: [&str; 8] =
    ["pelvis", "spine_01", "upperarm_{}", "lowerarm_{}", "hand_{}", "thigh_{}", "calf_{}", "foot_{}"];
const HIPS: usize = 0;
const LEFT_UPPER_ARM: usize = 2;

/// It stands on the ground with every bone `size` long, and its left arm points along `arm`.
fn humanoid(names: [&str; 8], sides: [&str; 2], size: f64, arm: DVec3) -> Model {
    let mut model = Model::default()
        .with("nodes", json!({"name": names[0], "translation": [0.0, 2.0 * size, 0.0], "children": [1, 5, 11]}))
        .with("nodes", json!({"name": names[1], "translation": [0.0, size, 0.0], "children": [2, 8]}));
    for (side, sign) in sides.into_iter().zip([1.0, -1.0]) {
        let out = DVec3::X * sign;
        let arm = arm * DVec3::new(sign, 1.0, 1.0);
        for (bone, offset) in [out, arm, arm, out, DVec3::NEG_Y, DVec3::NEG_Y].into_iter().enumerate() {
            let name = names[2 + bone].replace("{}", side);
            let node = model.add("nodes", json!({"name": name, "translation": (offset * size).to_array()}));
            if bone % 3 < 2 {
                model.json["nodes"][node]["children"] = json!([node + 1]);
            }
        }
    }
    model
}

fn t_pose() -> Model {
    humanoid(MIXAMO, ["Left", "Right"], 1.0, DVec3::X)
}

/// Twice as large, with other names, and with its arms hanging down.
fn a_pose() -> Model {
    humanoid(UNREAL, ["l", "r"], 2.0, DVec3::new(0.6, -0.8, 0.0)).with("skins", json!({"joints": [0]}))
}

fn raising_its_arm(model: Model) -> Model {
    model.clip(&format!("/nodes/{LEFT_UPPER_ARM}/rotation"), "LINEAR", &[0.0, 1.0], &[NO_TURN, QUARTER_TURN])
}

/// Where a node is in each frame.
fn places(model: &Model, clips: &Model, node: &str) -> Vec<f64> {
    let document = bake_with(model, clips, json!({"socket": [node]}));
    let matrices = document["sockets"][0]["matrices"].as_array().unwrap().iter().map(numbers);
    matrices.flat_map(|matrix| [matrix[3], matrix[7], matrix[11]]).collect()
}

#[test]
fn an_a_pose_takes_the_directions_of_a_t_pose_and_keeps_its_lengths() {
    // The shoulder is at (2, 6), and the arm is 4 long.
    let diagonal = 8.0_f64.sqrt();
    let expected = [6.0, 6.0, 0.0, 2.0 + diagonal, 6.0 + diagonal, 0.0, 2.0, 10.0, 0.0];
    assert_near(&places(&a_pose(), &raising_its_arm(t_pose()), "hand_l"), &expected, 1e-4);
}

#[test]
fn the_hips_travel_by_the_size_of_the_legs_in_the_way_that_the_model_faces() {
    let step = t_pose().clip(&format!("/nodes/{HIPS}/translation"), "LINEAR", &[0.0], &[[0.0, 1.5, 3.0]]);
    assert_near(&places(&a_pose(), &step, "pelvis"), &[0.0, 3.0, 6.0], 1e-4);

    let about_turn = DQuat::from_rotation_y(std::f64::consts::PI).to_array();
    let facing_back = a_pose().with("nodes", json!({"rotation": about_turn, "children": [HIPS]}));
    assert_near(&places(&facing_back, &step, "pelvis"), &[0.0, 3.0, -6.0], 1e-4);
}

#[test]
fn a_file_that_was_left_posed_takes_the_models_rest() {
    let larger = humanoid(MIXAMO, ["Left", "Right"], 2.0, DVec3::X).with("skins", json!({"joints": [0]}));
    let bowing = |model: Model| model.clip("/nodes/1/rotation", "STEP", &[0.0], &[QUARTER_TURN]);
    let posed = bowing(t_pose().set("nodes/1/rotation", QUARTER_TURN).set("nodes/0/translation", [0, 2, 0]));
    // A quarter turn of the chest lifts the left shoulder to right above it.
    assert_near(&places(&larger, &posed, "LeftArm"), &[0.0, 8.0, 0.0], 1e-4);
}

#[test]
fn a_name_does_not_match_another_bone_and_inspect_says_how_each_matched() {
    let mut model =
        humanoid(["Hips", "spine", "a{}", "b{}", "c{}", "{} leg", "{} knee", "d{}"], ["Left", "Right"], 1.0, DVec3::X);
    let table = json!([{"bone": "leftUpperLeg", "node": 5}, {"bone": "leftLowerLeg", "node": 6}]);
    model = model.set("extensions/VRM/humanoid/humanBones", table);
    let budget = Budget::default();
    let clips = t_pose().clip("/nodes/6/rotation", "STEP", &[0.0], &[QUARTER_TURN]).glb();
    let source = source_with(&model, &[("walk.glb", &clips)], &budget).unwrap();
    let info = json!(framekiln::inspect(&source, &BakeOptions::default(), &budget).unwrap());

    let file = &info["clipFiles"][0];
    assert_eq!(file["retargeted"], true);
    let match_of =
        |from: &str| -> &Value { file["bones"].as_array().unwrap().iter().find(|bone| bone["from"] == from).unwrap() };
    assert_eq!(match_of("Hips")["by"], "name");
    assert_eq!(match_of("Spine")["by"], "similar_name");
    assert_eq!(*match_of("LeftLeg"), json!({"from": "LeftLeg", "to": "Left knee", "by": "role"}));
}
