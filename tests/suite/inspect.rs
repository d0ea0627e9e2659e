//! What `inspect` says.

use framekiln::{Budget, Source};
use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

fn inspect(bytes: &[u8], options: Value) -> Value {
    let options = serde_json::from_value(options).unwrap();
    let budget = Budget::default();
    let source = Source::from_bytes("file", bytes.to_vec(), &budget).unwrap();
    json!(framekiln::inspect(&source, &options, &budget).unwrap())
}

#[test]
fn a_model_has_its_nodes_clips_size_and_warnings() {
    let model = Model::triangle()
        .set("nodes/0/name", "1")
        .set("nodes/0/scale", [2, 4, 1])
        .with("nodes", json!({"name": "1", "mesh": 0, "children": [0]}))
        .slide(&[0.0, 0.25, 0.5], &[0.0, 1.0, 0.0])
        .slide(&[0.0, 2.0], &[0.0, 1.0])
        .set("asset/minVersion", "2.1");
    let info = inspect(&model.glb(), json!({}));
    assert_eq!(info["kind"], "model");
    assert_eq!(info["size"], json!([2.0, 4.0, 0.0]));
    assert_eq!(info["frames"], 52);
    assert_eq!(warning_codes(&info), ["later_version"]);

    // Both nodes are named "1", so each needs a pattern that can only be its index.
    let first_node = json!({
        "index": 0, "name": "1", "pattern": "0", "under": 1,
        "vertices": 3, "faces": 1, "skinned": false, "morphs": 0,
    });
    assert_eq!(info["nodes"][0], first_node);
    assert_eq!(info["nodes"][1]["pattern"], "01");

    let first_clip = json!({
        "index": 0, "name": "clip_0", "pattern": "clip_0",
        "durationSeconds": 0.5, "firstKeySeconds": 0.0, "frames": 11, "keyRate": 4.0, "loops": true,
    });
    assert_eq!(info["clips"][0], first_clip);
    assert_eq!(info["clips"][1]["loops"], false);
}

#[test]
fn a_late_first_key_is_shown_until_it_is_trimmed() {
    let glb = Model::triangle().slide(&[4.0, 5.0], &[0.0, 1.0]).glb();
    let info = inspect(&glb, json!({}));
    assert_eq!(info["clips"][0]["firstKeySeconds"], 4.0);
    assert_eq!(warning_codes(&info), ["late_first_key"]);
    assert_mentions(&info["warnings"][0]["message"], &["`trim`"]);
    assert!(warning_codes(&inspect(&glb, json!({"trim": true}))).is_empty());
}

#[test]
fn a_skin_block_that_cannot_rebuild_the_frames_is_pointed_out() {
    let skinned = Model::triangle().skinned(&[[0.0; 3]; 5]).weighted(0, &[[0, 1, 2, 3]; 3], &[[0.2; 4]; 3]);
    assert!(warning_codes(&inspect(&skinned.glb(), json!({}))).is_empty());

    let five_joints = skinned.clone().weighted(1, &[[4, 0, 0, 0]; 3], &[[0.2, 0.0, 0.0, 0.0]; 3]);
    let morphed = skinned.morph(&[CORNERS]).clip("weights", "LINEAR", &[0.0, 1.0], &[[0.0], [1.0]]);
    for model in [five_joints, morphed] {
        assert_eq!(warning_codes(&inspect(&model.glb(), json!({}))), ["skin_block_incomplete"]);
        assert!(warning_codes(&inspect(&model.glb(), json!({"skin": false}))).is_empty());
    }
}

#[test]
fn the_expected_size_is_within_a_fifth_for_each_format() {
    for options in
        [json!({}), json!({"pretty": true, "normals": true}), json!({"format": "raw"}), json!({"format": "pc2"})]
    {
        let expected = inspect(EMBER, options.clone())["expectedBytes"].as_f64().unwrap();
        let written = bytes_of(prepare(EMBER, options.clone())).len();
        let ratio = expected / written as f64;
        assert!((0.8..1.2).contains(&ratio), "{options}: {ratio}");
    }
}

#[test]
fn the_expected_size_of_a_compressed_format_is_that_before_compression() {
    for (format, bytes_per_texel) in [("vat", 6), ("bones", 8)] {
        let options = json!({"format": format});
        let expected = inspect(EMBER, options.clone())["expectedBytes"].as_f64().unwrap();
        let mut unpacked = 0;
        for (name, bytes) in unzip(&bytes_of(prepare(EMBER, options))) {
            let headers = || exr::meta::MetaData::read_from_buffered(&bytes[..], true).unwrap().headers;
            unpacked +=
                if name.ends_with(".exr") { headers()[0].layer_size.area() * bytes_per_texel } else { bytes.len() };
        }
        let ratio = expected / unpacked as f64;
        assert!((0.8..1.2).contains(&ratio), "{format}: {ratio}");
    }
}

#[test]
fn the_joints_are_listed_parents_first() {
    let model = Model::triangle().skinned(&[[0.0; 3]; 2]).set("nodes/2/children", [1]).set("nodes/1/name", "Hand");
    let expected = json!([
        {"index": 2, "name": "node_2", "pattern": "node_2", "parent": null},
        {"index": 1, "name": "Hand", "pattern": "Hand", "parent": 2},
    ]);
    assert_eq!(inspect(&model.glb(), json!({}))["joints"], expected);
}

#[test]
fn a_btk_has_its_animations() {
    let info = inspect(LAVA, json!({}));
    assert_eq!(info["kind"], "btk");
    assert_eq!(info["duration"], 120);
    assert_eq!(info["animations"][2], json!({"material": "glow", "slot": 1, "keys": {"scale_u": 3, "scale_v": 3}}));
}
