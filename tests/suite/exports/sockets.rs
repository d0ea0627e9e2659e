//! `socket`.

use serde_json::json;

use super::bundle;
use crate::support::model::*;
use crate::support::*;

/// A hand, turned a quarter about Z and 1 above the triangle's node, which slides 2 along X.
fn with_hand() -> Model {
    Model::triangle()
        .with("nodes", json!({"name": "Hand", "translation": [0, 1, 0], "rotation": QUARTER_TURN}))
        .set("nodes/0/children", [1])
        .slide(&[0.0, 1.0], &[0.0, 2.0])
}

#[test]
fn a_socket_has_its_world_matrix_in_each_frame_of_every_format() {
    let last = [0.0, -1.0, 0.0, 2.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0];
    let mut documents = vec![with_hand().bake_with(json!({"socket": ["Hand"], "pretty": true}))];
    for (format, file) in [("raw", "model.json"), ("vat", "model-remap_info.json"), ("bones", "model_bones.json")] {
        let files = bundle(&with_hand().glb(), json!({"format": format, "fps": 2, "socket": ["Hand"]}));
        documents.push(parse(&files[file]));
    }
    for document in documents {
        let socket = &document["sockets"][0];
        assert_eq!(socket["name"], "Hand");
        assert_eq!(socket["node"], 1);
        assert_eq!(socket["matrices"].as_array().unwrap().len(), 3);
        assert_near(&numbers(&socket["matrices"][2]), &last, 1e-6);
    }
}

#[test]
fn a_socket_follows_the_axes_and_loses_the_root_motion() {
    let document = with_hand().bake_with(json!({"socket": ["Hand"], "axes": "x,-y,-z", "root_motion": "0"}));
    let last = [0.0, 1.0, 0.0, 0.0, -1.0, 0.0, 0.0, -1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0];
    assert_near(&numbers(&document["sockets"][0]["matrices"][2]), &last, 1e-6);
}

#[test]
fn a_socket_that_matches_nothing_is_refused() {
    assert_refused(with_hand().prepare(json!({"socket": ["hand"]})), &["`socket`", "\"Hand\""]);
}
