//! Patterns, and what they choose.

use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

fn names(document: &Value, list: &str) -> Vec<String> {
    document[list].as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap().into()).collect()
}

#[test]
fn a_pattern_is_a_name_else_an_index_else_a_glob() {
    let model = Model::triangle().named_clips(&["Idle", "Sit_Idle", "0", "Run[1]", "Run1"]);
    let chosen = |patterns: &[&str]| names(&model.bake_with(json!({"clip": patterns})), "animationClips");
    assert_eq!(chosen(&["Idle"]), ["Idle"]);
    assert_eq!(chosen(&["0", "1"]), ["0", "Sit_Idle"]);
    assert_eq!(chosen(&["Run[1]"]), ["Run[1]"]);
    assert_eq!(chosen(&["Run?", "*Idle", "Idle"]), ["Run1", "Idle", "Sit_Idle"]);
    assert_eq!(chosen(&["{Run1,Idle}"]), ["Run1", "Idle"]);
    assert_refused(model.prepare(json!({"clip": ["Sit"]})), &["`clip` \"Sit\"", "nearest names are \"Sit_Idle\""]);
}

#[test]
fn a_chosen_clip_or_node_has_the_numbers_of_the_whole_bake() {
    let whole = bake(EMBER, json!({"scale": 500}));
    let chosen = bake(EMBER, json!({"scale": 500, "clip": ["Run"], "node": ["arm.l"]}));
    assert_eq!(names(&chosen, "parts"), ["Lid"]);

    let run = &whole["animationClips"][2];
    let lid = &whole["parts"][2];
    let range = |item: &Value, start: &str, count: &str| {
        let start = item[start].as_u64().unwrap() as usize;
        start..start + item[count].as_u64().unwrap() as usize
    };
    let run_frames = &frames(&whole)[range(run, "startFrame", "frameCount")];
    let expected: Vec<_> = run_frames.iter().map(|frame| &frame[range(lid, "firstVertex", "vertexCount")]).collect();
    assert_eq!(frames(&chosen), expected);
}

#[test]
fn exclude_takes_out_what_node_took_in() {
    let document = bake(EMBER, json!({"fps": 1, "node": ["chest"], "exclude": ["arm.r"]}));
    assert_eq!(names(&document, "parts"), ["Lid", "Shovel"]);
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
