//! Interpolation, matrices and morph targets.

use serde_json::json;

use crate::support::model::*;
use crate::support::*;

#[test]
fn step_holds_a_key_until_the_next() {
    let model = Model::triangle().clip("translation", "STEP", &[0.0, 1.0], &[[1.0; 3], [2.0; 3]]);
    assert_eq!(path(&model.bake(), 0), [[100; 3], [100; 3], [200; 3]]);
}

#[test]
fn rotations_slerp_by_the_short_way_whatever_their_length() {
    // 22.5° steps. A plain lerp would give (93, 37) for the first, and the long way (38, -92).
    let model = Model::triangle().clip("rotation", "LINEAR", &[0.0, 2.0], &[NO_TURN, QUARTER_TURN.map(|x| -3.0 * x)]);
    assert_eq!(path(&model.bake(), 1), [[100, 0, 0], [92, 38, 0], [71, 71, 0], [38, 92, 0], [0, 100, 0]]);
}

#[test]
fn a_small_turn_is_as_even_as_a_large_one() {
    for key in [[0.0, 0.0, 0.1875, 1.0], [0.0, 0.0, 0.25, 1.0]] {
        let model = Model::triangle().clip("rotation", "LINEAR", &[0.0, 2.0], &[NO_TURN, key]);
        let whole_angle = 2.0 * f64::from(key[2]).atan();
        // The second of five frames is a quarter of the way.
        let (sin, cos) = (whole_angle / 4.0).sin_cos();
        let expected = [cos, sin, 0.0].map(|x| (x * 1e8).round() as i32);
        assert_eq!(path(&model.bake_with(json!({"scale": 1e8})), 1)[1], expected);
    }
}

#[test]
fn cubic_tangents_are_scaled_by_the_span() {
    // Over 2 s from 0 to 1, leaving at 4 and arriving at -2. Halfway: 1/2 + 2 × (4 + 2) / 8 = 2.
    let keys = [99.0, 0.0, 4.0, -2.0, 1.0, 99.0].map(|x| [x, 0.0, 0.0]);
    let model = Model::triangle().clip("translation", "CUBICSPLINE", &[0.0, 2.0], &keys);
    assert_eq!(path(&model.bake(), 0)[2], [200, 0, 0]);
}

#[test]
fn a_cubic_rotation_is_normalized() {
    let keys = [[0.0; 4], NO_TURN, [0.0; 4], [0.0; 4], QUARTER_TURN, [0.0; 4]];
    let model = Model::triangle().clip("rotation", "CUBICSPLINE", &[0.0, 1.0], &keys);
    assert_eq!(path(&model.bake(), 1)[1], [71, 71, 0]);
}

#[test]
fn a_matrix_keeps_its_shear() {
    let sheared = Model::triangle().set("nodes/0/matrix", [1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 3, 1]);
    assert_eq!(frames(&sheared.bake())[0], [[0, 0, 300], [100, 0, 300], [200, 100, 300]]);
}

#[test]
fn a_node_whose_matrix_is_singular_can_be_animated() {
    let flat = Model::triangle()
        .set("nodes/0/matrix", [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1])
        .slide(&[0.0], &[5.0]);
    assert_eq!(frames(&flat.bake())[0], [[500, 0, 0], [500, 100, 0], [400, 0, 0]]);
}

#[test]
fn a_child_moves_in_its_parents_space() {
    let parent = json!({"children": [0], "rotation": QUARTER_TURN, "scale": [2, 1, 1], "translation": [0, 0, 1]});
    let model = Model::triangle().set("nodes/0/translation", [1, 0, 0]).with("nodes", parent);
    assert_eq!(frames(&model.bake())[0], [[0, 200, 100], [0, 400, 100], [-100, 200, 100]]);
}

/// A triangle with one morph target along X and one along Z.
fn morphing() -> Model {
    Model::triangle().morph(&[[[1.0, 0.0, 0.0]; 3], [[0.0, 0.0, 1.0]; 3]])
}

#[test]
fn at_rest_a_nodes_weights_come_before_its_meshs() {
    assert_eq!(path(&morphing().bake(), 0), [[0; 3]]);
    let model = morphing().set("meshes/0/weights", [0.5, 0.25]);
    assert_eq!(path(&model.bake(), 0), [[50, 0, 25]]);
    assert_eq!(path(&model.set("nodes/0/weights", [-1, 2]).bake(), 0), [[-100, 0, 200]]);
}

#[test]
fn channels_and_pointers_reach_all_weights_or_one() {
    let model = morphing().set("meshes/0/weights", [0.5, 0.0]);
    for target in ["weights", "/nodes/0/weights"] {
        let all = model.clone().clip(target, "LINEAR", &[0.0, 1.0], &[[0.0], [1.0], [1.0], [0.0]]);
        assert_eq!(path(&all.bake(), 0), [[0, 0, 100], [50, 0, 50], [100, 0, 0]]);
    }
    let one = model.clip("/nodes/0/weights/1", "LINEAR", &[0.0, 0.5], &[[0.0], [1.0]]);
    assert_eq!(path(&one.bake(), 0), [[50, 0, 0], [50, 0, 100]]);
}

#[test]
fn vertices_at_one_place_are_not_welded_if_their_morphs_differ() {
    let model = Model::of(&[[0.0; 3]; 3]).morph(&[CORNERS]).set("nodes/0/weights", [1]);
    assert_eq!(frames(&model.bake_with(json!({"weld": true})))[0], [[0; 3], [100, 0, 0], [0, 100, 0]]);
}
