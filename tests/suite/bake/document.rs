//! The text of the document, and its scale.

use serde_json::json;

use crate::support::model::*;
use crate::support::*;

#[test]
fn a_triangle_gives_exactly_this_text() {
    let expected = concat!(
        r#"{"frames":[{"vx":[0,2048,0],"vy":[0,0,2048],"vz":[0,0,0]}],"faces":{"a":[0],"b":[1],"c":[2]},"#,
        r#""vcol":{"r":[255,255,255],"g":[255,255,255],"b":[255,255,255]},"baseX":[0,2048,0],"baseY":[0,0,2048],"baseZ":[0,0,0],"#,
        r#""framesX":[[0,2048,0]],"framesY":[[0,0,2048]],"framesZ":[[0,0,0]],"faceA":[0],"faceB":[1],"faceC":[2],"#,
        r#""vR":[255,255,255],"vG":[255,255,255],"vB":[255,255,255],"fps":20,"animationClips":[],"qscale":2048.0,"#,
        r#""parts":[{"name":"node_0","node":0,"material":null,"firstVertex":0,"vertexCount":3,"firstFace":0,"faceCount":1,"#,
        r#""alphaMode":"OPAQUE","doubleSided":false}]}"#,
        "\n"
    );
    let bytes = bytes_of(prepare(&Model::triangle().glb(), json!({})));
    assert_eq!(String::from_utf8(bytes).unwrap(), expected);
}

#[test]
fn pretty_has_the_same_values_and_keeps_each_list_of_numbers_on_a_line() {
    let options =
        |pretty| json!({"pretty": pretty, "clip": ["Dodge"], "bounds": true, "normals": true, "root_motion": "auto"});
    let text = String::from_utf8(bytes_of(prepare(EMBER, options(true)))).unwrap();
    assert_eq!(parse(text.as_bytes()), bake(EMBER, options(false)));
    assert!(text.starts_with("{\n  \"frames\": [\n    {\n      \"vx\": ["));
    assert!(text.contains("\n        \"bindLocal\": {\n          \"translation\": [0.0,0.3,0.0],\n"));
    let starts_with_number = |line: &str| line.trim().starts_with(|c: char| c.is_ascii_digit() || c == '-');
    assert!(!text.lines().any(starts_with_number));
}

#[test]
fn legacy_and_skin_can_be_left_out() {
    let document = bake(EMBER, json!({"legacy": false, "skin": false, "fps": 1}));
    let keys: Vec<_> = document.as_object().unwrap().keys().collect();
    assert_eq!(keys, ["animationClips", "faces", "fps", "frames", "parts", "qscale", "vcol"]);
}

#[test]
fn halves_round_to_even() {
    let model = Model::of(&[[0.5, 1.5, 2.5], [-0.5, -1.5, -2.5], [0.0; 3]]);
    assert_eq!(frames(&model.bake_with(json!({"scale": 1})))[0], [[0, 2, 2], [0, -2, -2], [0; 3]]);
}

#[test]
fn the_scale_comes_from_the_height_unless_the_model_is_flat_or_a_point() {
    let qscale = |model: Model| model.bake_with(json!({"target": 1000}))["qscale"].as_f64().unwrap();
    assert_eq!(qscale(Model::triangle().set("nodes/0/scale", [9, 4, 1])), 250.0);
    assert_eq!(qscale(Model::triangle().set("nodes/0/scale", [8.0, 0.001, 1.0])), 125.0);
    assert_eq!(qscale(Model::of(&[[5.0; 3]; 3])), 128.0);
}

#[test]
fn a_model_far_from_its_origin_loses_no_precision() {
    let far = Model::of(&CORNERS.map(|[x, y, z]| [x + 8e6, y, z]))
        .set("nodes/0/scale", [0.1; 3])
        .set("nodes/0/translation", [-8e5, 0.0, 0.0]);
    assert_eq!(frames(&far.bake_with(json!({"scale": 1e6})))[0], [[0; 3], [100_000, 0, 0], [0, 100_000, 0]]);
}

#[test]
fn a_large_scale_loses_no_precision() {
    let model = Model::triangle().set("nodes/0/translation", [0.123_456_789, -2.0, 0.0]);
    assert_eq!(path(&model.bake_with(json!({"scale": 1e9})), 1), [[1_123_456_789, -2_000_000_000, 0]]);
}
