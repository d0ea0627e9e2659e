//! Values and matrices at each frame, and the recipes of the manual.

use serde_json::{Value, json};

use super::{convert_with, json_with};
use crate::support::{bytes_of, numbers, parse};

const MANUAL: &str = include_str!("../../../docs/btk.md");

#[track_caller]
fn assert_near(actual: &[f64], expected: &[f64]) {
    let same_length = actual.len() == expected.len();
    let is_near = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(same_length && is_near, "{actual:?} is not {expected:?}");
}

/// The first animation, as `format=frames` gives it.
fn sampled(json: &[u8]) -> Value {
    let frames = bytes_of(convert_with(json, json!({"format": "frames"})));
    parse(&frames)["animations"][0].take()
}

#[test]
fn a_track_holds_outside_its_keys_and_jumps_at_a_repeated_frame() {
    let tracks = json!({"translation_u": [[1, 1, 9, 4], [3, 2, -2, 0], [4, 2, 0], [4, 7, 0]], "scale_u": []});
    let animation = sampled(&json_with(json!({"duration": 5}), tracks));
    // Frame 2 is halfway from 1 to 2 over 2 frames, leaving at 4 and arriving at -2: 1.5 + 2 × (4 + 2) / 8.
    assert_near(&numbers(&animation["translation_u"]), &[1.0, 1.0, 3.0, 2.0, 7.0, 7.0]);
    assert_near(&numbers(&animation["scale_u"]), &[1.0; 6]);
}

/// The matrix of one fixed scale, rotation, translation and centre.
fn matrix_in_mode(matrix_mode: &str) -> Vec<f64> {
    let animation = json!({
        "scale_u": 2,
        "scale_v": 3,
        "rotation_w": 90,
        "translation_u": 0.1,
        "translation_v": 0.2,
        "center": [0.5, 0.25, 0],
    });
    let animation = sampled(&json_with(json!({"unknown": matrix_mode}), animation));
    numbers(&animation["matrices"][0])
}

#[test]
fn the_basic_and_maya_matrices() {
    assert_near(&matrix_in_mode("0x801514a8"), &[0.0, -2.0, 1.1, 3.0, 0.0, -1.05]);
    assert_near(&matrix_in_mode("0x1"), &[0.0, 3.0, -2.2, -2.0, 0.0, 0.9]);
}

/// The angles at frames 0, 1 and 2.
fn played_angles(angle_scale: i8, track: Value) -> Vec<f64> {
    let json = json_with(json!({"duration": 2, "angle_scale": angle_scale}), json!({"rotation_w": track}));
    numbers(&sampled(&json)["rotation_w"])
}

#[test]
fn an_angle_is_cut_toward_zero_and_wrapped_and_lost_past_a_shift_of_15() {
    // At 14, a step is 90°. Halfway is -1.5 steps, which is cut to -1; -270° is 90°.
    assert_near(&played_angles(14, json!([[0, 0, 0], [2, -270, 0]])), &[0.0, -90.0, 90.0]);
    assert_near(&played_angles(-1, json!(45)), &[0.0; 3]);
}

/// The JSON block under a heading of the manual, sampled.
fn recipe(heading: &str) -> Value {
    let (_, section) = MANUAL.split_once(&format!("### {heading}\n")).unwrap();
    let (_, from_block) = section.split_once("```json").unwrap();
    let (block, _) = from_block.split_once("```").unwrap();
    sampled(block.as_bytes())
}

#[test]
fn the_endless_scroll_moves_evenly_by_one_texture() {
    let expected: Vec<f64> = (0..=60).map(|frame| f64::from(frame) / 60.0).collect();
    assert_near(&numbers(&recipe("Endless scroll")["translation_u"]), &expected);
}

#[test]
fn the_endless_rotation_turns_evenly_and_meets_its_start() {
    let animation = recipe("Endless rotation");
    for frame in 0..=120 {
        let (sin, cos) = (frame as f64 * 3.0).to_radians().sin_cos();
        let expected = [cos, -sin, 0.5 * (1.0 - cos + sin), sin, cos, 0.5 * (1.0 - sin - cos)];
        assert_near(&numbers(&animation["matrices"][frame]), &expected);
    }
}

#[test]
fn the_pulse_eases_out_and_back() {
    let scale = numbers(&recipe("Pulse")["scale_v"]);
    assert_near(&[0, 5, 10, 20, 30, 40].map(|frame| scale[frame]), &[1.0, 1.078_125, 1.25, 1.5, 1.25, 1.0]);
}
