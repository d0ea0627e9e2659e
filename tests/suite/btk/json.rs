//! The JSON as people write it.

use framekiln::btk::{Key, Track};
use serde_json::json;

use super::{animation_with, btk_of, convert, convert_with, converted, degrees_per_step, file_with, json_with};
use crate::support::{LAVA, assert_mentions, assert_refused, bytes_of};

fn warning_codes(input: &[u8]) -> Vec<&'static str> {
    let prepared = convert(input).unwrap();
    prepared.warnings().iter().map(|warning| warning.code).collect()
}

#[track_caller]
fn assert_input_refused(input: &[u8], words: &[&str]) {
    assert_refused(convert(input), words);
}

#[test]
fn all_but_three_keys_have_defaults() {
    let btk = btk_of(&file_with(json!({"$schema": "anywhere"})));
    assert_eq!(btk.loop_mode, 2);
    assert_eq!(btk.angle_scale, 1);
    assert_eq!(btk.matrix_mode, 0);
    let animation = &btk.animations[0];
    assert_eq!(animation.slot, 0);
    assert_eq!(animation.center, [0.5; 3]);
    assert_eq!(animation.scale[2], Track::constant(1.0));
    assert_eq!(animation.rotation[0], Track::constant(0.0));

    assert_input_refused(br#"{"duration": 1, "animations": [{}]}"#, &["animations[0].material_name", "missing"]);
    assert_input_refused(br#"{"animations": []}"#, &["duration", "missing"]);
    assert_input_refused(br#"{"duration": 1}"#, &["animations", "missing"]);
}

#[test]
fn short_keys_get_their_tangents() {
    let btk = btk_of(&animation_with(json!({
        "scale_u": 3,
        "scale_v": [[0, 1, 0.5], [4, 2, 0.25]],
        "translation_u": [[0, 0], [4, 1], [6, 0], [6, 9]],
    })));
    let animation = &btk.animations[0];
    assert_eq!(animation.scale[0], Track::constant(3.0));
    assert_eq!(animation.scale[1], Track::new([Key::new(0.0, 1.0, 0.5), Key::new(4.0, 2.0, 0.25)]));
    let straight_lines = [
        Key::new(0.0, 0.0, 0.25),
        Key { frame: 4.0, value: 1.0, tangent_in: 0.25, tangent_out: -0.5 },
        Key::new(6.0, 0.0, -0.5),
        Key::new(6.0, 9.0, 0.0),
    ];
    assert_eq!(animation.translation[0].keys, straight_lines);
}

#[test]
fn the_angle_scale_is_the_smallest_that_fits() {
    for (degrees, angle_scale) in [(10.0, 1), (-360.0, 1), (359.99, 1), (360.0, 2), (720.0, 3)] {
        let btk = btk_of(&animation_with(json!({"rotation_w": degrees})));
        assert_eq!(btk.angle_scale, angle_scale, "{degrees} degrees");
    }
}

#[test]
fn an_angle_goes_to_the_nearest_step() {
    // Four steps are 0.0439453125. Cutting the fraction off would give three.
    let btk = btk_of(&animation_with(json!({"rotation_w": 0.043945})));
    assert_eq!(btk.animations[0].rotation[2], Track::constant(0.043_945_312_5));
}

#[test]
fn a_straight_rotation_stays_within_two_steps_of_its_line() {
    for (frames, degrees) in [(60, 360.0), (7, 1.0), (1000, 359.0), (32_000, -10.3), (777, 0.01)] {
        let btk = btk_of(&animation_with(json!({"rotation_w": [[0, 0], [frames, degrees]]})));
        let tolerance = 2.0 * degrees_per_step(btk.angle_scale);
        for frame in (0..=frames).map(f64::from) {
            let played = btk.sample(&btk.animations[0], frame).rotation;
            let on_line = degrees * frame / f64::from(frames);
            let error_within_a_turn = (played - on_line + 180.0).rem_euclid(360.0) - 180.0;
            assert!(error_within_a_turn.abs() <= tolerance, "{degrees} over {frames}, at {frame}");
        }
    }
}

#[test]
fn text_from_any_editor_is_read() {
    let with_crlf = String::from_utf8_lossy(LAVA).replace('\n', "\r\n");
    let with_float_duration = with_crlf.replace("120,\r", "120.0,\r");
    let utf8 = format!("\u{feff}{with_float_duration}");
    let utf16_le: Vec<u8> = utf8.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let utf16_be: Vec<u8> = utf8.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for saved in [utf8.as_bytes(), &utf16_le, &utf16_be] {
        assert_eq!(converted(saved), converted(LAVA));
    }
}

#[test]
fn a_kana_and_its_mark_typed_apart_are_one_character() {
    let btk = btk_of(&animation_with(json!({"material_name": "か\u{3099}"})));
    assert_eq!(btk.animations[0].material_name, "が");
}

#[test]
fn a_syntax_error_gives_its_line_and_column() {
    assert_input_refused(b"// water\n{}", &["starts with a comment"]);
    assert_input_refused(b"{\"duration\": NaN}", &["line 1 column 14", "no NaN"]);
    assert_input_refused(b"{\"duration\": 1,\n  // slow\n}", &["line 2 column 3", "no comments"]);
    assert_input_refused(b"{\"duration\": 1,\n\"animations\": [],\n}", &["trailing comma", "line 3"]);
    assert_input_refused(b"{\"duration\": 1, \"duration\": 2}", &["duplicate", "duration"]);
}

#[test]
fn json_that_was_saved_as_shift_jis_is_refused() {
    let json = b"{\"duration\": 1, \"animations\": [{\"material_name\": \"\x90\x85\"}]}";
    assert_input_refused(json, &["save the file as UTF-8"]);
}

#[test]
fn a_track_that_a_btk_cannot_hold_is_refused_with_its_place_and_the_remedy() {
    let past_the_range = json_with(json!({"angle_scale": 0}), json!({"rotation_w": [[0, 0], [9, 400]]}));
    assert_input_refused(&past_the_range, &["animations[0].rotation_w[1]", "`angle_scale` to 2"]);

    let between_frames = animation_with(json!({"rotation_w": [[0, 0], [1.5, 9]]}));
    assert_input_refused(&between_frames, &["animations[0].rotation_w[1]", "whole number"]);

    let without_a_value = animation_with(json!({"scale_u": [[0, 1], [1]]}));
    assert_input_refused(&without_a_value, &["animations[0].scale_u[1]", "[frame, value]"]);

    let too_large = animation_with(json!({"scale_u": 1e39}));
    assert_input_refused(&too_large, &["animations[0].scale_u[0]", "32-bit"]);

    let keys: Vec<_> = (0..17_000).map(|frame| [frame, frame % 7]).collect();
    let too_long = animation_with(json!({"translation_v": keys}));
    assert_input_refused(&too_long, &["animations[0].translation_v", "65,535"]);
}

#[test]
fn a_field_that_a_btk_cannot_hold_is_refused_with_its_place_and_the_remedy() {
    let accented = animation_with(json!({"material_name": "é"}));
    assert_input_refused(&accented, &["animations[0].material_name", "Shift-JIS lacks the 'é'"]);
    assert_input_refused(&animation_with(json!({"center": [0, 0]})), &["animations[0].center", "three"]);
    assert_input_refused(&file_with(json!({"duration": 65_536})), &["duration", "0 to 65535"]);
    assert_input_refused(&file_with(json!({"angle_scale": 128})), &["angle_scale", "-128 to 127"]);
}

#[test]
fn what_a_game_would_play_wrongly_converts_with_a_warning_both_ways() {
    let json = file_with(json!({
        "loop_mode": 5,
        "duration": 40_000,
        "angle_scale": -1,
        "animations": [{"material_name": "a", "scale_u": [[5, 1], [0, 2]]}, {"material_name": "a"}],
    }));
    let expected = ["loop_mode", "duration", "angle_scale", "keys_out_of_order", "same_material_and_slot"];
    assert_eq!(warning_codes(&json), expected);
    assert_eq!(warning_codes(&converted(&json)), expected);
    assert_refused(convert_with(&json, json!({"strict": true})), &["loop_mode", "strict"]);
}

#[test]
fn an_unknown_key_is_a_warning() {
    let json = json_with(json!({"comment": 1}), json!({"centre": 1, "center": [0, 0, 0]}));
    assert_eq!(warning_codes(&json), ["unknown_key"; 2]);
}

#[test]
fn a_users_own_key_may_be_repeated_or_near_to_one_that_only_keeps_bytes() {
    let repeated = br#"{"//": "slow", "//": "blue", "duration": 1, "animations": []}"#;
    assert_eq!(warning_codes(repeated), ["unknown_key"]);
    let near = json_with(json!({"schema": 1}), json!({"material_name_jp": "a"}));
    assert_eq!(warning_codes(&near), ["unknown_key"; 2]);
}

#[test]
fn a_misspelling_of_a_key_that_is_left_out_is_refused() {
    let misspellings =
        [("centre", "center"), ("translate_v", "translation_v"), ("Scale-U", "scale_u"), ("rotation", "rotation_")];
    for (misspelt, meant) in misspellings {
        let json = animation_with(json!({misspelt: 1}));
        assert_input_refused(&json, &[&format!("animations[0].{misspelt}"), &format!("`{meant}")]);
    }
    assert_input_refused(&file_with(json!({"loopMode": 0})), &["loopMode", "`loop_mode`"]);
}

fn json_text(btk: &[u8], ndigits: i32) -> String {
    String::from_utf8(bytes_of(convert_with(btk, json!({"ndigits": ndigits})))).unwrap()
}

#[test]
fn floats_are_short_rotations_are_full_and_ndigits_rounds_both() {
    // The shortest text of this f32 gives its neighbour when it is read as a double and narrowed.
    let double_rounded = 7.038_530_691_851_209e-26;
    let json = animation_with(json!({"scale_u": 0.123_456_78, "scale_v": double_rounded, "rotation_w": 100}));
    let btk = converted(&json);

    let exact = json_text(&btk, -1);
    assert_mentions(&exact, &["\n                [0.0, 0.12345678, 0.0, 0.0]\n", "[0.0, 99.99755859375, 0.0, 0.0]"]);
    assert_eq!(converted(exact.as_bytes()), btk);
    assert_mentions(json_text(&btk, 3), &["[0.0, 0.123, 0.0, 0.0]", "[0.0, 99.998, 0.0, 0.0]"]);
}
