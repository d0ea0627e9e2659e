//! Values and matrices at each frame, and the recipes of the manual.

use serde_json::json;

use super::*;
use crate::support::*;

#[track_caller]
fn assert_near(got: &[f64], wanted: &[f64]) {
    assert!(
        got.len() == wanted.len() && got.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-3),
        "{got:?} is not {wanted:?}"
    );
}

fn sampled(json: &[u8]) -> Value {
    parse(&bytes_of(convert(json, json!({"format": "frames"}))))["animations"][0].take()
}

#[test]
fn a_track_holds_outside_its_keys_and_jumps_at_a_repeated_frame() {
    // Halfway from 1 to 2 over 2 frames, leaving at 4 and arriving at -2: 1.5 + 2 × (4 + 2) / 8.
    let animation = sampled(&typed(
        json!({"duration": 5}),
        json!({"translation_u": [[1, 1, 9, 4], [3, 2, -2, 0], [4, 2, 0], [4, 7, 0]], "scale_u": []}),
    ));
    assert_near(&numbers(&animation["translation_u"]), &[1.0, 1.0, 3.0, 2.0, 7.0, 7.0]);
    assert_near(&numbers(&animation["scale_u"]), &[1.0; 6]);
}

#[test]
fn the_basic_and_maya_matrices() {
    let animation = json!({"scale_u": 2, "scale_v": 3, "rotation_w": 90, "translation_u": 0.1, "translation_v": 0.2, "center": [0.5, 0.25, 0]});
    let matrix = |mode: &str| numbers(&sampled(&typed(json!({"unknown": mode}), animation.clone()))["matrices"][0]);
    assert_near(&matrix("0x801514a8"), &[0.0, -2.0, 1.1, 3.0, 0.0, -1.05]);
    assert_near(&matrix("0x1"), &[0.0, 3.0, -2.2, -2.0, 0.0, 0.9]);
}

#[test]
fn an_angle_is_cut_toward_zero_and_wrapped_and_lost_past_a_shift_of_15() {
    let angles = |scale: i8, keys: Value| {
        numbers(
            &sampled(&typed(json!({"duration": 2, "angle_scale": scale}), json!({"rotation_w": keys})))["rotation_w"],
        )
    };
    // At 14, a step is 90°. Halfway is -1.5 steps, which is cut to -1; -270° is 90°.
    assert_near(&angles(14, json!([[0, 0, 0], [2, -270, 0]])), &[0.0, -90.0, 90.0]);
    assert_near(&angles(-1, json!(45)), &[0.0; 3]);
}

/// The JSON block under a heading of the manual.
fn recipe(heading: &str) -> Value {
    let (_, section) = include_str!("../../../docs/btk.md").split_once(&format!("### {heading}\n")).unwrap();
    sampled(section.split("```").nth(1).unwrap().trim_start_matches("json").as_bytes())
}

#[test]
fn the_endless_scroll_moves_evenly_by_one_texture() {
    assert_near(
        &numbers(&recipe("Endless scroll")["translation_u"]),
        &(0..=60).map(|frame| f64::from(frame) / 60.0).collect::<Vec<_>>(),
    );
}

#[test]
fn the_endless_rotation_turns_evenly_and_meets_its_start() {
    for (frame, matrix) in recipe("Endless rotation")["matrices"].as_array().unwrap().iter().enumerate() {
        let (sin, cos) = (frame as f64 * 3.0).to_radians().sin_cos();
        assert_near(&numbers(matrix), &[cos, -sin, 0.5 * (1.0 - cos + sin), sin, cos, 0.5 * (1.0 - sin - cos)]);
    }
}

#[test]
fn the_pulse_eases_out_and_back() {
    let scale = numbers(&recipe("Pulse")["scale_v"]);
    assert_near(&[0, 5, 10, 20, 30, 40].map(|frame| scale[frame]), &[1.0, 1.078_125, 1.25, 1.5, 1.25, 1.0]);
}
