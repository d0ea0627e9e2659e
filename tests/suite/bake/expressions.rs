//! The expressions of a `.vrma` on a VRM. Expected values are worked out from the VRMC_vrm 1.0 specification.

use framekiln::{BakeOptions, Budget};
use serde_json::{Value, json};

use super::added_clips::{bake_with, face, source_with};
use crate::support::model::*;
use crate::support::*;

const RISING: [f32; 2] = [0.0, 1.0];
const FALLING: [f32; 2] = [1.0, 0.0];
const FULL: [f32; 2] = [1.0, 1.0];
const X: usize = 0;
const Y: usize = 1;

/// A clip of one second, in which each expression goes from its first value to its second.
fn vrma(curves: &[(&str, [f32; 2])]) -> Model {
    let mut clip = Model::default().with("animations", json!({}));
    for (node, (name, values)) in curves.iter().enumerate() {
        let input = clip.floats(&[[0.0], [1.0]]);
        let output = clip.floats(&values.map(|value| [value, 0.0, 0.0]));
        clip = clip
            .with("nodes", json!({}))
            .set(&format!("extensions/VRMC_vrm_animation/expressions/preset/{name}/node"), node)
            .list("animations/0/samplers", json!({"input": input, "output": output}))
            .list("animations/0/channels", json!({"sampler": node, "target": {"node": node, "path": "translation"}}));
    }
    clip
}

/// An expression that moves the face along an axis, with these properties.
fn moving(axis: usize, mut properties: Value) -> Value {
    properties["morphTargetBinds"] = json!([{"node": 0, "index": axis, "weight": 1}]);
    properties
}

fn vrm(presets: Value) -> Model {
    face().set("extensions/VRMC_vrm/expressions/preset", presets)
}

/// How far the face has moved along an axis in each frame, in percent.
fn weights_at(fps: f64, model: &Model, clip: &Model, axis: usize) -> Vec<i32> {
    path(&bake_with(model, clip, json!({"fps": fps})), 0).iter().map(|position| position[axis]).collect()
}

fn weights(model: &Model, clip: &Model, axis: usize) -> Vec<i32> {
    weights_at(4.0, model, clip, axis)
}

#[test]
fn an_expression_goes_by_the_table_of_either_version_of_vrm() {
    let clip = vrma(&[("happy", RISING)]);
    for (is_binary, expected) in [(false, [0, 20, 40, 60, 80]), (true, [0, 0, 0, 80, 80])] {
        let group =
            json!({"presetName": "joy", "isBinary": is_binary, "binds": [{"mesh": 0, "index": Y, "weight": 80}]});
        let version_0 = face().set("extensions/VRM/blendShapeMaster/blendShapeGroups", json!([group]));
        let binds = json!([{"node": 0, "index": Y, "weight": 0.8}]);
        let version_1 = vrm(json!({"happy": {"isBinary": is_binary, "morphTargetBinds": binds}}));
        for model in [version_0, version_1] {
            assert_eq!(weights(&model, &clip, Y), expected);
            assert!(warning_codes(&bake_with(&model, &clip, json!({}))).is_empty());
        }
    }
}

#[test]
fn expressions_are_clamped_and_add_up_from_zero() {
    let model =
        vrm(json!({"happy": moving(X, json!({})), "sad": moving(X, json!({}))})).set("meshes/0/weights", [0.3, 0.0]);
    assert_eq!(weights(&model, &vrma(&[("happy", [-1.0, 3.0]), ("sad", RISING)]), X), [0, 25, 150, 175, 200]);
}

#[test]
fn an_override_blocks_or_blends_its_own_group_and_no_other() {
    let groups = [("overrideMouth", "oh"), ("overrideBlink", "blinkLeft"), ("overrideLookAt", "lookUp")];
    let modes = [("none", [100; 5]), ("block", [100, 0, 0, 0, 0]), ("blend", [100, 75, 50, 25, 0])];
    for (property, member) in groups {
        for (_, name) in groups {
            for (mode, overridden) in modes {
                let model = vrm(json!({"happy": {property: mode}, name: moving(X, json!({}))}));
                let expected = if name == member { overridden } else { [100; 5] };
                let clip = vrma(&[("happy", RISING), (name, FULL)]);
                assert_eq!(weights(&model, &clip, X), expected, "{property} {mode} on {name}");
            }
        }
    }
}

#[test]
fn blends_add_up_to_at_most_one() {
    let blend = json!({"overrideBlink": "blend"});
    let model = vrm(json!({"happy": blend, "sad": blend, "blink": moving(X, json!({}))}));
    assert_eq!(weights(&model, &vrma(&[("happy", RISING), ("sad", RISING), ("blink", FULL)]), X), [100, 50, 0, 0, 0]);
}

#[test]
fn an_override_of_the_expressions_own_group_is_ignored() {
    let model = vrm(json!({"blink": moving(X, json!({"overrideBlink": "block"}))}));
    assert_eq!(weights(&model, &vrma(&[("blink", RISING)]), X), [0, 25, 50, 75, 100]);
}

#[test]
fn a_binary_expression_overrides_only_while_it_shows() {
    for mode in ["block", "blend"] {
        let happy = moving(Y, json!({"isBinary": true, "overrideBlink": mode}));
        let model = vrm(json!({"happy": happy, "blink": moving(X, json!({}))}));
        let clip = vrma(&[("happy", RISING), ("blink", FULL)]);
        assert_eq!(weights(&model, &clip, Y), [0, 0, 0, 100, 100]);
        assert_eq!(weights(&model, &clip, X), [100, 100, 100, 0, 0]);
    }
}

#[test]
fn any_blend_turns_a_binary_expression_off() {
    let model = vrm(json!({"happy": {"overrideBlink": "blend"}, "blink": moving(X, json!({"isBinary": true}))}));
    assert_eq!(weights(&model, &vrma(&[("happy", FALLING), ("blink", FULL)]), X), [0, 0, 0, 0, 100]);
}

#[test]
fn a_jump_stays_sharp_at_any_frame_rate() {
    let binary = vrm(json!({"happy": moving(X, json!({"isBinary": true}))}));
    let clip = vrma(&[("happy", RISING)]);
    assert_eq!(weights_at(200.0, &binary, &clip, X), [vec![0; 101], vec![100; 100]].concat());

    let smooth = vrm(json!({"happy": moving(X, json!({}))}));
    let stepped = clip.set("animations/0/samplers/0/interpolation", "STEP");
    assert_eq!(weights_at(200.0, &smooth, &stepped, X), [vec![0; 200], vec![100]].concat());
}

#[test]
fn an_expression_of_a_node_that_is_not_baked_moves_no_other() {
    let model = vrm(json!({"happy": {"morphTargetBinds": [{"node": 1, "index": X, "weight": 1}]}}))
        .with("nodes", json!({"name": "Mask", "mesh": 0}));
    let document = bake_with(&model, &vrma(&[("happy", FULL)]), json!({"node": ["Body"]}));
    assert_eq!(path(&document, 0), [[0; 3]; 3]);
}

#[test]
fn inspect_tells_whether_the_expressions_end_as_they_start() {
    let budget = Budget::default();
    let model = vrm(json!({"happy": moving(X, json!({}))}));
    for (values, loops) in [(RISING, false), (FULL, true)] {
        let source = source_with(&model, &[("face.vrma", &vrma(&[("happy", values)]).glb())], &budget).unwrap();
        let info = json!(framekiln::inspect(&source, &BakeOptions::default(), &budget).unwrap());
        assert_eq!(info["clips"][0]["loops"], loops);
    }
}
