//! The JSON as people write it.

use serde_json::json;

use super::*;
use crate::support::*;

use framekiln::btk::{Animation, Key, Track};

fn warning_codes(json: &[u8]) -> Vec<&'static str> {
    convert(json, json!({})).unwrap().warnings().iter().map(|warning| warning.code).collect()
}

#[test]
fn all_but_three_keys_have_defaults() {
    let btk = stored(json!({"$schema": "anywhere"}), json!({}));
    assert_eq!((btk.loop_mode, btk.angle_scale, btk.matrix_mode), (2, 1, 0));
    let Animation { slot, center, scale, rotation, .. } = &btk.animations[0];
    assert_eq!((slot, center, &scale[2], &rotation[0]), (&0, &[0.5; 3], &Track::constant(1.0), &Track::constant(0.0)));
    assert_refused(
        convert(br#"{"duration": 1, "animations": [{}]}"#, json!({})),
        &["animations[0].material_name", "missing"],
    );
    assert_refused(convert(br#"{"animations": []}"#, json!({})), &["duration", "missing"]);
}

#[test]
fn short_keys_get_their_tangents() {
    let btk = stored(
        json!({}),
        json!({"scale_u": 3, "scale_v": [[0, 1, 0.5], [4, 2, 0.25]], "translation_u": [[0, 0], [4, 1], [6, 0], [6, 9]]}),
    );
    let keys = |track: &Track| {
        track.keys.iter().map(|key| [key.frame, key.value, key.tangent_in, key.tangent_out]).collect::<Vec<_>>()
    };
    assert_eq!(
        btk.animations[0].scale[..2],
        [Track::constant(3.0), Track::new([Key::new(0.0, 1.0, 0.5), Key::new(4.0, 2.0, 0.25)])]
    );
    assert_eq!(
        keys(&btk.animations[0].translation[0]),
        [[0.0, 0.0, 0.25, 0.25], [4.0, 1.0, 0.25, -0.5], [6.0, 0.0, -0.5, -0.5], [6.0, 9.0, 0.0, 0.0]]
    );
}

#[test]
fn the_angle_scale_is_the_smallest_that_fits_and_angles_go_to_the_nearest_step() {
    let scale = |degrees: f64| stored(json!({}), json!({"rotation_w": degrees})).angle_scale;
    assert_eq!([10.0, -360.0, 359.99, 360.0, 720.0].map(scale), [1, 1, 1, 2, 3]);
    // Four steps are 0.0439453125. Cutting the fraction off would give three.
    assert_eq!(
        stored(json!({}), json!({"rotation_w": 0.043945})).animations[0].rotation[2],
        Track::constant(0.043_945_312_5)
    );
}

#[test]
fn a_straight_rotation_stays_within_two_steps_of_its_line() {
    for (frames, degrees) in [(60, 360.0), (7, 1.0), (1000, 359.0), (32_000, -10.3), (777, 0.01)] {
        let btk = stored(json!({}), json!({"rotation_w": [[0, 0], [frames, degrees]]}));
        let step = 180.0 / 32768.0 * 2_f64.powi(btk.angle_scale.into());
        for frame in (0..=frames).map(f64::from) {
            let off = btk.sample(&btk.animations[0], frame).rotation - degrees * frame / f64::from(frames);
            assert!(
                ((off + 180.0).rem_euclid(360.0) - 180.0).abs() <= 2.0 * step,
                "{degrees} over {frames}, at {frame}"
            );
        }
    }
}

#[test]
fn text_from_any_editor_is_read() {
    let text = format!("\u{feff}{}", String::from_utf8_lossy(LAVA).replace('\n', "\r\n").replace("120,\r", "120.0,\r"));
    let [little, big] =
        [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>());
    for saved in [text.as_bytes(), &little, &big] {
        assert_eq!(bytes_of(convert(saved, json!({}))), bytes_of(convert(LAVA, json!({}))));
    }
}

#[test]
fn a_kana_and_its_mark_typed_apart_are_one_character() {
    assert_eq!(stored(json!({}), json!({"material_name": "か\u{3099}"})).animations[0].material_name, "が");
}

#[test]
fn a_syntax_error_gives_its_line_and_column() {
    assert_refused(convert(b"// water\n{}", json!({})), &["starts with a comment"]);
    assert_refused(convert(b"{\"duration\": NaN}", json!({})), &["line 1 column 14", "no NaN"]);
    assert_refused(convert(b"{\"duration\": 1,\n  // slow\n}", json!({})), &["line 2 column 3", "no comments"]);
    assert_refused(convert(b"{\"duration\": 1,\n\"animations\": [],\n}", json!({})), &["trailing comma", "line 3"]);
    assert_refused(convert(b"{\"duration\": 1, \"duration\": 2}", json!({})), &["duplicate", "duration"]);
    assert_refused(
        convert(b"{\"duration\": 1, \"animations\": [{\"material_name\": \"\x90\x85\"}]}", json!({})),
        &["save the file as UTF-8"],
    );
}

#[test]
fn what_a_btk_cannot_hold_is_refused_with_its_place_and_the_remedy() {
    let long: Vec<_> = (0..17_000).map(|frame| [frame, frame % 7]).collect();
    for (file, animation, words) in [
        (
            json!({"angle_scale": 0}),
            json!({"rotation_w": [[0, 0], [9, 400]]}),
            ["animations[0].rotation_w[1]", "`angle_scale` to 2"],
        ),
        (json!({}), json!({"rotation_w": [[0, 0], [1.5, 9]]}), ["animations[0].rotation_w[1]", "whole number"]),
        (json!({}), json!({"scale_u": [[0, 1], [1]]}), ["animations[0].scale_u[1]", "[frame, value]"]),
        (json!({}), json!({"scale_u": 1e39}), ["animations[0].scale_u[0]", "32-bit"]),
        (json!({}), json!({"translation_v": long}), ["animations[0].translation_v", "65,535"]),
        (json!({}), json!({"material_name": "é"}), ["animations[0].material_name", "Shift-JIS lacks the 'é'"]),
        (json!({}), json!({"center": [0, 0]}), ["animations[0].center", "three"]),
        (json!({"duration": 65_536}), json!({}), ["duration", "0 to 65535"]),
        (json!({"angle_scale": 128}), json!({}), ["angle_scale", "-128 to 127"]),
    ] {
        assert_refused(convert(&typed(file, animation), json!({})), &words);
    }
}

#[test]
fn what_a_game_would_play_wrongly_converts_with_a_warning_both_ways() {
    let twins = json!([{"material_name": "a", "scale_u": [[5, 1], [0, 2]]}, {"material_name": "a"}]);
    let json = typed(json!({"loop_mode": 5, "duration": 40_000, "angle_scale": -1, "animations": twins}), json!({}));
    let expected = ["loop_mode", "duration", "angle_scale", "keys_out_of_order", "same_material_and_slot"];
    assert_eq!([warning_codes(&json), warning_codes(&bytes_of(convert(&json, json!({}))))], [expected; 2]);
    assert_refused(convert(&json, json!({"strict": true})), &["loop_mode", "strict"]);
}

#[test]
fn an_unknown_key_is_a_warning_unless_it_is_a_slip_for_one_that_is_left_out() {
    assert_eq!(
        warning_codes(&typed(json!({"comment": 1}), json!({"centre": 1, "center": [0, 0, 0]}))),
        ["unknown_key"; 2]
    );
    for (slip, meant) in
        [("centre", "center"), ("translate_v", "translation_v"), ("Scale-U", "scale_u"), ("rotation", "rotation_")]
    {
        assert_refused(
            convert(&typed(json!({}), json!({slip: 1})), json!({})),
            &[&format!("animations[0].{slip}"), &format!("`{meant}")],
        );
    }
    assert_refused(convert(&typed(json!({"loopMode": 0}), json!({})), json!({})), &["loopMode", "`loop_mode`"]);
}

#[test]
fn floats_are_short_rotations_are_full_and_ndigits_rounds_both() {
    let btk = bytes_of(convert(
        &typed(json!({}), json!({"scale_u": 0.123_456_78, "scale_v": 7.038_530_691_851_209e-26, "rotation_w": 100})),
        json!({}),
    ));
    let text = |ndigits: i32| String::from_utf8(bytes_of(convert(&btk, json!({"ndigits": ndigits})))).unwrap();
    assert_mentions(text(-1), &["\n                [0.0, 0.12345678, 0.0, 0.0]\n", "[0.0, 99.99755859375, 0.0, 0.0]"]);
    assert_mentions(text(3), &["[0.0, 0.123, 0.0, 0.0]", "[0.0, 99.998, 0.0, 0.0]"]);
    assert_eq!(bytes_of(convert(text(-1).as_bytes(), json!({}))), btk);
}

#[test]
fn an_option_for_gltf_is_refused_without_one() {
    for name in ["fps", "slot"] {
        assert_refused(convert(LAVA, json!({name: 1})), &[name, "glTF"]);
    }
}
