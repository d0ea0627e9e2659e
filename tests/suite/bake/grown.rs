//! The grown pose, which sets the scale of a model that is collapsed at rest, and the winding of every model.

use serde_json::json;

use crate::support::model::*;
use crate::support::*;

/// Adds a clip in which a node grows from `rest` to 1.
fn growing(model: Model, node: usize, rest: f32) -> Model {
    let pointer = format!("/nodes/{node}/scale");
    model.set(&pointer[1..], [rest; 3]).clip(&pointer, "LINEAR", &[0.0, 1.0], &[[rest; 3], [1.0; 3]])
}

#[test]
fn a_model_that_grows_from_nothing_is_measured_grown() {
    for rest in [0.0, 1e-7] {
        let document = growing(Model::triangle(), 0, rest).bake_with(json!({"target": 2048}));
        assert_eq!(path(&document, 2)[2], [0, 2048, 0], "from {rest}");
    }
}

#[test]
fn the_grown_pose_counts_the_clips_that_are_not_chosen() {
    let model = growing(Model::triangle(), 0, 0.0).slide(&[0.0], &[0.0]);
    assert_eq!(model.bake_with(json!({"target": 2048, "clip": ["1"]}))["qscale"], 2048.0);
}

#[test]
fn a_model_that_can_be_seen_at_rest_is_measured_at_rest() {
    let options = json!({"target": 100});
    assert_eq!(growing(Model::triangle(), 0, 0.5).bake_with(options.clone())["qscale"], 200.0);

    let with_effect = Model::triangle().with("nodes", json!({"mesh": 0, "translation": [0, 0.5, 0]}));
    assert_eq!(growing(with_effect, 1, 0.0).bake_with(options)["qscale"], 100.0);
}

#[test]
fn a_mirror_under_a_collapsed_node_turns_its_faces() {
    let model = Model::triangle().set("nodes/0/scale", [-1, 1, 1]).with("nodes", json!({"children": [0]}));
    assert_eq!(faces(&growing(model, 1, 0.0).bake()), [[0, 2, 1]]);
}

#[test]
fn a_skinned_face_is_turned_by_its_strongest_joint_and_not_by_its_node() {
    let skinned = Model::triangle().skinned(&[[0.0; 3]; 2]).weighted(0, &[[0, 1, 0, 0]; 3], &[[0.1, 0.9, 0.0, 0.0]; 3]);
    let with_mirror = |node: usize| faces(&skinned.clone().set(&format!("nodes/{node}/scale"), [-1, 1, 1]).bake());
    assert_eq!(with_mirror(0), [[0, 1, 2]]);
    assert_eq!(with_mirror(1), [[0, 1, 2]]);
    assert_eq!(with_mirror(2), [[0, 2, 1]]);
}

#[test]
fn a_clip_that_mirrors_gives_a_warning() {
    let model = Model::triangle().clip("scale", "STEP", &[0.0, 1.0], &[[1.0; 3], [-1.0, 1.0, 1.0]]);
    assert_eq!(warning_codes(&model.bake()), ["animated_mirror"]);
}
