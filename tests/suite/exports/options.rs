//! No format ignores an option in silence.

use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

/// A model on which each of [`every_option`] has an effect.
fn model() -> Model {
    Model::of(&[CORNERS, CORNERS].concat())
        .skinned(&[[0.0; 3]])
        .weighted(0, &[[0; 4]; 6], &[[1.0; 4]; 6])
        .attribute("COLOR_0", &[[0.5; 3]; 6])
        .attribute("NORMAL", &[[0.0, 0.0, 1.0]; 6])
        .material(json!({"doubleSided": true}))
        .set("nodes/0/translation", [0, 1, 0])
        .with("nodes", json!({"mesh": 0}))
        .clip("/nodes/1/translation", "LINEAR", &[0.5, 1.0], &[[0.0; 3], [1.0; 3]])
        .slide(&[0.0], &[0.0])
        .set("scenes", json!([{"nodes": [0, 1, 2]}, {"nodes": [2]}]))
}

/// Each with a value that is not its default.
fn every_option() -> Value {
    json!({
        "fps": 7, "target": 9, "scale": 9, "bits": 32, "pretty": true, "legacy": false, "skin": false,
        "color_space": "linear",
        "scene": "1", "clip": ["0"], "node": ["0"], "exclude": ["0"], "densest": true,
        "loop": ["0"], "trim": true, "axes": "x,z,y", "root_motion": "auto", "weld": true, "apply_mesh_transform": true,
        "normals": true, "uvs": true, "face_colors": true, "bounds": true, "split": true,
        "materials": false, "max_width": 2, "socket": ["1"], "max_faces": 2, "back_faces": true, "size": 40, "view": "side",
    })
}

/// The options that a format does not simply follow.
#[derive(Debug, Default)]
struct Exceptions {
    refused: Vec<String>,
    without_effect: Vec<String>,
}

/// Tries each option alone. A refusal must name the option and the format.
fn exceptions(format: &str) -> Exceptions {
    let glb = model().glb();
    let mut usual = json!({"format": format});
    if ["png", "gif"].contains(&format) {
        // A large picture is slow to draw in a debug build.
        usual["size"] = 32.into();
    }
    let plain = bytes_of(prepare(&glb, usual.clone()));
    let mut exceptions = Exceptions::default();
    for (name, value) in every_option().as_object().unwrap() {
        let mut options = usual.clone();
        options[name] = value.clone();
        match prepare(&glb, options) {
            Err(refusal) => {
                assert_mentions(refusal, &[&format!("`{name}`"), format]);
                exceptions.refused.push(name.clone());
            }
            prepared => {
                if bytes_of(prepared) == plain {
                    exceptions.without_effect.push(name.clone());
                }
            }
        }
    }
    exceptions
}

#[test]
fn json_follows_every_option_but_those_of_other_formats() {
    let exceptions = exceptions("json");
    assert_eq!(exceptions.refused, ["bits", "materials", "max_width", "size", "view"]);
    assert!(exceptions.without_effect.is_empty(), "{exceptions:?}");
}

#[test]
fn raw_follows_every_option_but_those_of_engines_and_pictures() {
    let exceptions = exceptions("raw");
    assert_eq!(exceptions.refused, ["materials", "max_width", "size", "view"]);
    assert!(exceptions.without_effect.is_empty(), "{exceptions:?}");
}

#[test]
fn vat_refuses_what_it_has_no_place_for_and_always_has_normals_and_uvs() {
    let exceptions = exceptions("vat");
    assert_eq!(exceptions.refused.join(" "), "bounds color_space face_colors legacy size skin view");
    assert_eq!(exceptions.without_effect, ["normals", "uvs"]);
}

#[test]
fn bones_refuses_what_it_has_no_place_for() {
    let exceptions = exceptions("bones");
    assert_eq!(
        exceptions.refused.join(" "),
        "bounds color_space face_colors legacy max_width normals size skin uvs view"
    );
    assert!(exceptions.without_effect.is_empty(), "{exceptions:?}");
}

#[test]
fn pictures_refuse_what_cannot_be_seen() {
    for format in ["png", "gif"] {
        let refused = exceptions(format).refused;
        assert_eq!(
            refused.join(" "),
            "axes bits bounds color_space legacy materials max_width normals pretty skin socket split uvs"
        );
    }
}

#[test]
fn pc2_refuses_what_it_has_no_place_for() {
    let exceptions = exceptions("pc2");
    let refused = "bits bounds color_space face_colors legacy materials max_width normals pretty root_motion scale \
                   size skin socket split target view";
    assert_eq!(exceptions.refused.join(" "), refused);
    assert!(exceptions.without_effect.is_empty(), "{exceptions:?}");
}
