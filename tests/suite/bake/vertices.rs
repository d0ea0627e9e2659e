//! Which vertices and faces are written, and in what order.

use serde_json::json;

use crate::support::constants::*;
use crate::support::model::*;
use crate::support::*;

#[test]
fn parts_go_by_node_then_instance_then_primitive() {
    let primitives = json!([
        {"attributes": {"POSITION": 0}},
        {"attributes": {}},
        {"attributes": {"POSITION": 0}, "mode": POINTS, "material": 0},
    ]);
    let model = Model::triangle()
        .set("meshes/0/primitives", primitives)
        .with("materials", json!({"name": "Dots"}))
        .with("nodes", json!({"name": "Row", "mesh": 0, "translation": [0, 0, 1]}))
        .instanced(1, "TRANSLATION", &[[2.0, 0.0, 0.0], [4.0, 0.0, 0.0]])
        .with("scenes", json!({"nodes": [1, 0]}));
    let document = model.bake();
    let first_vertices: Vec<_> = frames(&document)[0].iter().step_by(3).copied().collect();
    assert_eq!(first_vertices, [[0; 3], [0; 3], [200, 0, 100], [200, 0, 100], [400, 0, 100], [400, 0, 100]]);
    assert_eq!(faces(&document), [[0, 1, 2], [6, 7, 8], [12, 13, 14]]);
    let expected = json!({
        "name": "Row", "node": 1, "material": "Dots",
        "firstVertex": 9, "vertexCount": 3, "firstFace": 2, "faceCount": 0,
        "alphaMode": "OPAQUE", "doubleSided": false,
    });
    assert_eq!(document["parts"][3], expected);
}

#[test]
fn strips_and_fans_become_triangles_and_lines_bring_no_faces() {
    let with_mode = |mode: u32| faces(&Model::of(&[[0.0; 3]; 5]).set("~/mode", mode).bake());
    assert_eq!(with_mode(TRIANGLE_STRIP), [[0, 1, 2], [1, 3, 2], [2, 3, 4]]);
    assert_eq!(with_mode(TRIANGLE_FAN), [[1, 2, 0], [2, 3, 0], [3, 4, 0]]);
    assert_eq!(with_mode(TRIANGLES), [[0, 1, 2]]);
    for mode in [POINTS, LINES, LINE_LOOP, LINE_STRIP] {
        assert!(with_mode(mode).is_empty(), "mode {mode}");
    }
}

#[test]
fn a_mirror_swaps_b_and_c_and_two_mirrors_do_not() {
    let mirrored = Model::triangle().set("nodes/0/scale", [-1, 1, 1]);
    assert_eq!(faces(&mirrored.bake()), [[0, 2, 1]]);
    let twice = mirrored.instanced(0, "SCALE", &[[1.0, -1.0, 1.0]]);
    assert_eq!(faces(&twice.bake()), [[0, 1, 2]]);
}

#[test]
fn only_the_default_scene_is_baked() {
    let model =
        Model::triangle().with("nodes", json!({"mesh": 0})).set("scenes", json!([{"nodes": [0]}, {"nodes": [1]}, {}]));
    assert_eq!(model.bake()["parts"][0]["node"], 0);
    assert_eq!(model.clone().set("scene", 1).bake()["parts"][0]["node"], 1);
    model.set("scene", 2).is_refused(&["nothing to bake"]);
}

#[test]
fn a_hidden_node_hides_all_under_it() {
    let hidden = json!({"children": [0], "extensions": {"KHR_node_visibility": {"visible": false}}});
    let document = Model::triangle().with("nodes", hidden).with("nodes", json!({"mesh": 0})).bake();
    assert_eq!(document["parts"].as_array().unwrap().len(), 1);
    assert_eq!(document["parts"][0]["node"], 2);
}

#[test]
fn densest_takes_the_first_node_of_the_largest_mesh_at_its_stored_height() {
    let mut model = Model::triangle();
    let twice_as_large = CORNERS.map(|corner| corner.map(|x| 2.0 * x));
    let positions = model.floats(&[CORNERS, twice_as_large].concat());
    let model = model
        .with("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}))
        .with("nodes", json!({"mesh": 1, "scale": [5, 5, 5]}))
        .with("nodes", json!({"mesh": 1}));
    let document = model.bake_with(json!({"densest": true, "target": 100}));
    assert_eq!(document["qscale"], json!(50.0));
    assert_eq!(document["parts"][0]["node"], 1);
    assert_eq!(frames(&document)[0][3..], [[0; 3], [500, 0, 0], [0, 500, 0]]);
}
