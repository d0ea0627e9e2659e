//! `speed`.

use serde_json::{Value, json};

use super::{binary, codes, frames, scroll};
use crate::btk::convert_with;
use crate::support::{assert_near, assert_refused, bytes_of, numbers, parse};

fn at_speed(json: &Value, speed: f64) -> Value {
    parse(&bytes_of(convert_with(&binary(json), json!({"speed": speed}))))
}

#[test]
fn frames_are_divided_and_tangents_multiplied() {
    let json =
        json!({"duration": 60, "animations": [{"material_name": "mat", "scale_u": [[0, 1, 0.25], [45, 3, -0.5]]}]});
    let faster = at_speed(&json, 2.0);
    assert_eq!(faster["duration"], 30);
    assert_eq!(faster["animations"][0]["scale_u"], json!([[0.0, 1.0, 0.5, 0.5], [22.5, 3.0, -1.0, -1.0]]));
}

#[test]
fn a_duration_that_does_not_divide_is_rounded_and_the_loop_still_closes() {
    let bytes = binary(&scroll("mat", 45));
    assert_eq!(codes(convert_with(&bytes, json!({"speed": 2}))), ["speed_rounded"]);
    assert!(codes(convert_with(&bytes, json!({"speed": 0.1}))).is_empty());
    let faster = at_speed(&scroll("mat", 45), 2.0);
    assert_eq!(faster["duration"], 23);
    assert_near(&numbers(&faster["animations"][0]["translation_u"][1])[..2], &[23.0, 1.0], 0.0);
}

#[test]
fn whole_tracks_keep_their_keys_if_they_can_and_else_their_values() {
    let with_red =
        |red| json!({"type": "bpk", "duration": 60, "material_colors": [{"material_name": "mat", "red": red}]});
    let even = at_speed(&with_red(json!([[0, 0, 3], [60, 200, 1]])), 2.0);
    assert_eq!(even["material_colors"][0]["red"], json!([[0, 0, 6], [30, 200, 2]]));

    let odd = with_red(json!([[0, 0, 3], [7, 250, 0], [7, 10, 1], [60, 200, 1]]));
    let reds = |json: &Value| numbers(&frames(&binary(json))["material_colors"][0]["red"]);
    let every_second: Vec<f64> = reds(&odd).into_iter().step_by(2).collect();
    assert_near(&reds(&at_speed(&odd, 2.0)), &every_second, 1.0);
    let slower: Vec<f64> = reds(&at_speed(&odd, 0.5)).into_iter().step_by(2).collect();
    assert_near(&slower, &reds(&odd), 1.0);
}

#[test]
fn a_swap_comes_at_the_first_frame_that_is_not_before_it() {
    let json = json!({"type": "bva", "duration": 10, "shapes": [{"visible": [[0, 1], [3, 0], [4, 1], [7, 0]]}]});
    let visible = |speed| frames(&binary(&at_speed(&json, speed)))["shapes"][0]["visible"].clone();
    assert_eq!(visible(2.0), json!([1, 1, 1, 1, 0, 0]));
    assert_eq!(numbers(&visible(0.5))[5..9], [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn sounds_move_with_the_joints() {
    let sound = |frame: f32| format!("00010c000000000000000001{:08x}bf800000{}", frame.to_bits(), "0".repeat(88));
    let json = json!({"type": "bck", "duration": 20, "joints": [], "sound": sound(10.0)});
    assert_eq!(at_speed(&json, 2.0)["sound"], sound(5.0));
}

#[test]
fn a_speed_that_cannot_be_had_is_refused() {
    let bytes = binary(&scroll("mat", 600));
    assert_refused(convert_with(&bytes, json!({"speed": 0})), &["`speed`", "from 0.001"]);
    assert_refused(convert_with(&bytes, json!({"speed": 0.01})), &["60000 frames", "32767"]);
}
