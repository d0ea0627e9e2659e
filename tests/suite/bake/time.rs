//! Clips, and the times of their frames.

use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

/// The X of the first vertex in each frame.
fn xs(model: Model, options: Value) -> Vec<i32> {
    path(&model.bake_with(options), 0).iter().map(|&[x, ..]| x).collect()
}

#[test]
fn the_frame_count_rounds_half_to_even_and_the_last_frame_is_at_the_end() {
    let sliding = |seconds| xs(Model::triangle().slide(&[0.0, seconds], &[0.0, seconds]), json!({}));
    assert_eq!(sliding(1.25), [0, 50, 125]);
    assert_eq!(sliding(1.75), [0, 50, 100, 150, 175]);
    assert_eq!(sliding(0.0), [0]);
}

#[test]
fn clips_follow_each_other_each_from_the_rest_pose() {
    let model = Model::triangle().slide(&[0.0, 1.0], &[1.0, 2.0]).clip("scale", "LINEAR", &[0.5], &[[3.0; 3]]);
    let document = model.set("animations/0/name", "Slide").bake();
    assert_eq!(path(&document, 1), [[200, 0, 0], [250, 0, 0], [300, 0, 0], [300, 0, 0], [300, 0, 0]]);
    let expected = json!([
        {"name": "Slide", "startFrame": 0, "endFrame": 2, "frameCount": 3, "durationSeconds": 1.0, "fps": 2},
        {"name": "clip_1", "startFrame": 3, "endFrame": 4, "frameCount": 2, "durationSeconds": 0.5, "fps": 2},
    ]);
    assert_eq!(document["animationClips"], expected);
}

#[test]
fn a_fractional_fps_is_kept() {
    let document = Model::triangle().slide(&[0.0, 10.0], &[0.0; 2]).bake_with(json!({"fps": 29.97}));
    assert_eq!(document["fps"], 29.97);
    assert_eq!(frames(&document).len(), 301);
}

#[test]
fn a_late_first_key_holds_from_the_start() {
    assert_eq!(xs(Model::triangle().slide(&[1.0, 1.5], &[4.0, 5.0]), json!({})), [400, 400, 400, 500]);
}

#[test]
fn time_before_zero_is_not_baked() {
    assert_eq!(xs(Model::triangle().slide(&[-1.0, 1.0], &[0.0, 2.0]), json!({})), [100, 150, 200]);
    assert_eq!(xs(Model::triangle().slide(&[-2.0, -1.0], &[0.0, 2.0]), json!({})), [200]);
}

#[test]
fn at_a_repeated_time_the_last_key_holds() {
    let model = Model::triangle().slide(&[0.0, 0.0, 1.0, 1.0, 1.5], &[9.0, 0.0, 1.0, 5.0, 6.0]);
    assert_eq!(xs(model, json!({})), [0, 50, 500, 600]);
}

#[test]
fn trim_starts_at_the_first_key() {
    assert_eq!(xs(Model::triangle().slide(&[10.0, 11.0], &[4.0, 5.0]), json!({"trim": true})), [400, 450, 500]);
}

#[test]
fn a_looped_clip_is_evenly_spaced_and_leaves_its_end_out() {
    let model = Model::triangle().slide(&[0.0, 1.4], &[0.0, 3.0]);
    let looped = json!({"loop": ["*"]});
    assert_eq!(model.bake_with(looped.clone())["animationClips"][0]["loop"], true);
    assert_eq!(xs(model, looped.clone()), [0, 100, 200]);
    assert_eq!(xs(Model::triangle().slide(&[0.0, 0.1], &[1.0, 3.0]), looped), [100]);
}

#[test]
fn a_clip_that_moves_no_node_is_left_out_with_a_warning() {
    let model = Model::triangle().clip("/nodes/9/translation", "LINEAR", &[9.0], &[[1.0; 3]]).slide(&[0.0], &[1.0]);
    let document = model.bake();
    assert_eq!(warning_codes(&document), ["empty_clip"]);
    assert_eq!(document["animationClips"][0]["name"], "clip_1");
    assert_refused(model.prepare(json!({"strict": true})), &["animations[0]", "strict"]);
}

#[test]
fn a_channel_with_a_misspelt_path_is_not_skipped_in_silence() {
    let document = Model::triangle().clip("Rotation", "LINEAR", &[0.0], &[NO_TURN]).bake();
    assert_eq!(warning_codes(&document), ["unknown_path", "empty_clip"]);
}
