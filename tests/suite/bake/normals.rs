//! Baked normals, which have a length of 127.

use serde_json::json;

use crate::support::model::*;
use crate::support::*;

fn first_normal(model: Model) -> [i32; 3] {
    normals(&model.bake_with(json!({"normals": true})), 0)[0]
}

/// A triangle whose stored normal lies on no axis.
fn slanted() -> Model {
    Model::triangle().attribute("NORMAL", &[[0.6, 0.8, 0.0]; 3])
}

#[test]
fn a_normal_turns_with_its_node() {
    assert_eq!(first_normal(slanted().set("nodes/0/rotation", QUARTER_TURN)), [-102, 76, 0]);
}

#[test]
fn a_normal_stays_perpendicular_under_a_non_uniform_scale() {
    assert_eq!(first_normal(slanted().set("nodes/0/scale", [-3, 4, 1])), [-90, 90, 0]);
}

#[test]
fn a_normal_is_morphed() {
    let model = slanted()
        .morph(&[CORNERS])
        .set_floats("~/targets/0/NORMAL", &[[-0.6, 0.0, 0.6]; 3])
        .set("nodes/0/weights", [1]);
    assert_eq!(first_normal(model), [0, 102, 76]);
}

#[test]
fn a_normal_is_skinned() {
    let model =
        slanted().skinned(&[[5.0; 3]]).weighted(0, &[[0; 4]; 3], &[[1.0; 4]; 3]).set("nodes/1/rotation", QUARTER_TURN);
    assert_eq!(first_normal(model), [-102, 76, 0]);
}

#[test]
fn missing_normals_come_from_the_faces_and_follow_morphs() {
    assert_eq!(first_normal(Model::triangle()), [0, 0, 127]);
    let folded = Model::triangle().morph(&[[[0.0; 3], [0.0; 3], [0.0, -1.0, 1.0]]]).set("nodes/0/weights", [1]);
    assert_eq!(first_normal(folded), [0, -127, 0]);
}
