//! Patterns, and what they choose.

use serde_json::json;

use crate::support::model::*;
use crate::support::*;

fn names(document: &serde_json::Value, list: &str) -> Vec<String> {
    document[list].as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap().into()).collect()
}

#[test]
fn a_pattern_is_a_name_else_an_index_else_a_glob() {
    let all = ["Idle", "Sit_Idle", "0", "Run[1]", "Run1"];
    let model = (0..5)
        .fold(Model::triangle(), |model, k| model.slide(&[0.0], &[0.0]).set(&format!("animations/{k}/name"), all[k]));
    let chosen = |patterns: &[&str]| names(&model.bake_with(json!({"clip": patterns})), "animationClips");
    assert_eq!(chosen(&["Idle"]), ["Idle"]);
    assert_eq!(chosen(&["0", "1"]), ["0", "Sit_Idle"]);
    assert_eq!(chosen(&["Run[1]"]), ["Run[1]"]);
    assert_eq!(chosen(&["Run?", "*Idle", "Idle"]), ["Run1", "Idle", "Sit_Idle"]);
    assert_refused(model.prepare(json!({"clip": ["Sit"]})), &["`clip` \"Sit\"", "nearest names are \"Sit_Idle\""]);
}

#[test]
fn a_chosen_clip_or_node_has_the_numbers_of_the_whole_bake() {
    let whole = bake(EMBER, json!({"scale": 500}));
    let chosen = bake(EMBER, json!({"scale": 500, "clip": ["Run"], "node": ["arm.l"]}));
    let (first_frame, first_vertex) = (
        whole["animationClips"][2]["startFrame"].as_u64().unwrap(),
        whole["parts"][2]["firstVertex"].as_u64().unwrap(),
    );
    assert_eq!(names(&chosen, "parts"), ["Lid"]);
    for (own, all) in frames(&chosen).iter().zip(&frames(&whole)[first_frame as usize..]) {
        assert_eq!(own[..], all[first_vertex as usize..][..own.len()]);
    }
}

#[test]
fn exclude_takes_out_what_node_took_in() {
    assert_eq!(
        names(&bake(EMBER, json!({"fps": 1, "node": ["chest"], "exclude": ["arm.r"]})), "parts"),
        ["Lid", "Shovel"]
    );
}

#[test]
fn another_scene_can_be_chosen() {
    let model = Model::triangle()
        .with("nodes", json!({"mesh": 0}))
        .set("scenes", json!([{"nodes": [0]}, {"name": "Far", "nodes": [1]}]));
    assert_eq!(names(&model.bake_with(json!({"scene": "Far"})), "parts"), ["node_1"]);
    assert_refused(model.prepare(json!({"scene": "*"})), &["more than one scene"]);
}

#[test]
fn a_pattern_that_would_do_nothing_is_refused() {
    assert_refused(prepare(EMBER, json!({"clip": ["Run"], "loop": ["Walk"]})), &["`loop`", "`clip`"]);
    assert_refused(prepare(EMBER, json!({"exclude": ["flame"]})), &["`exclude`", "no mesh"]);
    assert_refused(prepare(EMBER, json!({"exclude": ["*"]})), &["leaves no mesh"]);
    assert_refused(prepare(EMBER, json!({"root_motion": "rot"})), &["`root_motion`", "\"root\""]);
}
