//! The JSON as people write and save it.

use framekiln::{AnimationType, Kind};
use serde_json::{Value, json};

use super::{binary, codes, frames, inspect, scroll, source, try_binary};
use crate::btk::{convert, convert_with, converted};
use crate::support::{assert_refused, bytes_of, numbers, warning_codes};

fn bpk(mut record: Value) -> Value {
    record["material_name"] = "mat".into();
    json!({"type": "bpk", "duration": 100, "material_colors": [record]})
}

fn btp(track: Value) -> Value {
    json!({"type": "btp", "duration": 9, "texture_swaps": [{"material_name": "mat", "texture_index": track}]})
}

fn btk(mut animation: Value) -> Value {
    animation["material_name"] = animation.get("material_name").cloned().unwrap_or("mat".into());
    json!({"duration": 9, "animations": [animation]})
}

#[test]
fn the_type_is_found_however_the_file_is_saved() {
    let body = r#""duration": 5.0, "material_colors": [{"red": 9.0, "material_name": "mat"}]"#;
    let clean = converted(format!(r#"{{"type": "bpk", {body}}}"#).as_bytes());
    assert!(clean.starts_with(b"J3D1bpk1"));
    let type_last = format!("{{\r\n\t{body},\r\n\t\"type\": \"BPK\"\r\n}}\r\n");
    let utf16 = format!("\u{feff}{type_last}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let without_type = format!("{{{body}}}");
    for text in
        [type_last.clone().into_bytes(), format!("\u{feff}{type_last}").into_bytes(), utf16, without_type.into()]
    {
        assert_eq!(converted(&text), clean);
    }
}

#[test]
fn a_wrong_or_misspelt_type_is_never_read_as_another() {
    let with = |key: &str, value: &str| json!({key: value, "duration": 5, "joints": []});
    assert_refused(try_binary(&with("type", "bkc")), &["type", "\"bkc\"", "\"bck\""]);
    assert_refused(try_binary(&with("typ", "bck")), &["typ", "`type`"]);
    assert_refused(try_binary(&with("type", "brk")), &["register_colors", "missing"]);
    assert_refused(try_binary(&with("type", "btk")), &["animations", "missing"]);
}

#[test]
fn a_btk_may_name_its_type_and_have_keys_of_other_types() {
    let mut json = scroll("mat", 5);
    let plain = binary(&json);
    json["type"] = "btk".into();
    assert!(codes(try_binary(&json)).is_empty());
    json["type"] = "water".into();
    json["joints"] = json!([]);
    assert_eq!(codes(try_binary(&json)), ["unknown_key", "unknown_key"]);
    assert_eq!(binary(&json), plain);
}

#[test]
fn json_with_a_misspelt_duration_is_not_taken_for_a_model() {
    let texts = [r#"{"duraton": 5, "animations": []}"#, r#"{"length": 5, "animations": [{"material_name": "a"}]}"#];
    for text in texts {
        assert_eq!(Kind::of(text.as_bytes()), Kind::BtkJson);
    }
    assert_refused(convert(texts[0].as_bytes()), &["duraton", "`duration`"]);
    assert_eq!(Kind::of(br#"{"Duration": 5, "shapes": []}"#), Kind::AnimationJson(AnimationType::Bva));
    assert_eq!(Kind::of(br#"{"animations": [{"channels": []}], "asset": {}}"#), Kind::Gltf);
}

#[test]
fn a_key_typed_as_rotation_is_told_the_one_that_games_play() {
    for key in ["rotation", "rotation_z", "rotate_w"] {
        assert_refused(try_binary(&btk(json!({key: 5}))), &["`rotation_w`"]);
    }
    assert_refused(try_binary(&btk(json!({"rotationU": 5}))), &["`rotation_u`"]);
}

#[test]
fn a_refusal_has_the_place_and_the_remedy() {
    let cases = [
        (bpk(json!({"red": 0.5})), "material_colors[0].red[0]: the value 0.5", "0 to 255"),
        (bpk(json!({"red": [[0, 0], [1.5, 9]]})), "material_colors[0].red[1]: frame 1.5", "whole"),
        (bpk(json!({"red": [[0, 0], [1]]})), "material_colors[0].red[1]: invalid length", "[frame, value]"),
        (bpk(json!({"gren": 1})), "material_colors[0].gren", "`green`"),
        (btp(json!([[5, 1], [2, 0]])), "texture_swaps[0].texture_index[1]", "sort the keys"),
        (btp(json!([1, 2, 3])), "texture_swaps[0].texture_index: item 0", "[frame, value]"),
        (btp(json!(70000)), "texture_index[0]", "0 to 65535"),
        (btp(Value::Null), "texture_swaps[0].texture_index", "missing"),
        (json!({"type": "bva", "duration": 1, "shapes": [{}, {"index": 2}]}), "shapes[1].index", "shape 1"),
        (json!({"type": "bva", "duration": 1, "shapes": [], "layout": {"order": 1}}), "layout.order", "can be deleted"),
        (
            json!({"type": "bck", "duration": 1, "angle_scale": 0, "joints": [{"rotation_x": 200}]}),
            "rotation_x",
            "to 1",
        ),
    ];
    for (json, place, remedy) in cases {
        let message = try_binary(&json).err().unwrap().to_string();
        assert!(message.contains(place) && message.contains(remedy), "{message}");
    }
    let twice = br#"{"type": "bva", "duration": 1, "shapes": [{"visible": 0, "visible": 1}]}"#;
    assert_refused(convert(twice), &["shapes[0]", "\"visible\" is there twice"]);
}

#[test]
fn a_refusal_has_the_line_and_the_column_in_characters() {
    let position = |text: &str| convert(text.as_bytes()).err().unwrap().position().map(|at| [at.line, at.column]);
    let bpk = |red: &str| {
        format!(
            "{{\"type\": \"bpk\", \"duration\": 1,\r\n\"material_colors\": [\n{{\"material_name\": \"水\", {red}}}]}}"
        )
    };
    // The record's second key starts at character 24 of line 3.
    assert_eq!(position(&bpk("'red': 1")), Some([3, 24]));
    assert_eq!(position(&bpk("\"red\": \"x\"")), Some([3, 31]));
    assert_eq!(position(&bpk("\"red\": [[0, 0], [1, 0.5]]")), Some([3, 40]));
    assert_eq!(position(&bpk("\"rde\": 1")), Some([3, 31]));
    assert_eq!(position("{\"duration\": 1, \"animations\": [\n {}]}"), Some([2, 2]));
    assert_eq!(position("{\"animations\": [],\n\"duration\": 1.5}"), Some([2, 13]));
}

#[test]
fn sampled_frames_and_gltf_are_refused_with_the_reason() {
    let bytes = binary(&btp(json!(1)));
    assert_refused(convert(frames(&bytes).to_string().as_bytes()), &["sampled frames"]);
    assert_refused(convert_with(&bytes, json!({"format": "gltf"})), &["gltf is for a BTK", "BTP"]);
}

#[test]
fn a_fade_of_short_keys_stays_straight_although_tangents_are_whole() {
    let sampled = frames(&binary(&bpk(json!({"red": [[0, 0], [100, 255]]}))));
    for (frame, red) in numbers(&sampled["material_colors"][0]["red"]).into_iter().enumerate() {
        assert!((red - 2.55 * frame as f64).abs() <= 2.0, "{red} at frame {frame}");
    }
}

#[test]
fn what_a_game_would_play_wrongly_gets_a_warning_without_a_model() {
    let moving = json!([[0, 0], [9, 1]]);
    let with_no_frames = |mut json: Value| {
        json["duration"] = 0.into();
        json
    };
    let cases = [
        (btk(json!({"material_texture_index": 8})), vec!["slot"]),
        (btk(json!({"material_texture_index": 254})), vec!["slot"]),
        (btk(json!({"material_texture_index": 7})), vec![]),
        (btk(json!({"material_texture_index": 255})), vec![]),
        (btk(json!({"material_name": ""})), vec!["material_name"]),
        (btk(json!({"material_name": "water "})), vec!["material_name"]),
        (btk(json!({"rotation_u": moving})), vec!["unplayed_tracks"]),
        (btk(json!({"rotation_u": moving, "scale_u": moving})), vec![]),
        (with_no_frames(btk(json!({"scale_u": moving}))), vec!["zero_duration"]),
        (with_no_frames(btk(json!({"scale_u": [[0, 2], [9, 2]]}))), vec![]),
        (with_no_frames(btp(moving)), vec!["zero_duration"]),
        (bpk(json!({"red": 256})), vec!["color_range"]),
        (bpk(json!({"red": [[0, 0], [100, 300]]})), vec![]),
        (btp(json!([])), vec!["empty_track"]),
        (
            json!({"type": "brk", "duration": 1, "register_colors": [{"material_name": "a", "color_index": 3}]}),
            vec!["slot"],
        ),
        (json!({"type": "brk", "duration": 1, "constant_colors": [{"material_name": "a", "color_index": 3}]}), vec![]),
    ];
    for (json, expected) in cases {
        assert_eq!(warning_codes(&inspect(&source("file", &binary(&json)))), expected, "{json}");
    }
}

#[test]
fn a_glb_records_its_rate_for_the_way_back() {
    let glb = bytes_of(convert_with(scroll("mat", 120).to_string().as_bytes(), json!({"format": "gltf", "fps": 60})));
    assert_eq!(frames(&converted(&glb))["duration"], 120);
    assert_eq!(frames(&bytes_of(convert_with(&glb, json!({"fps": 30}))))["duration"], 60);
}

#[test]
fn the_json_of_bark_conv_is_refused_as_what_it_is() {
    let record = r#"{"material_name": "mat", "tevcolor": 0, "red": [[0, 255, 0, 0]]}"#;
    let lists = format!(r#""register_color_animations": [{record}], "constant_color_animations": []"#);
    let playback = r#""loop_mode": 2, "duration": 60"#;
    for text in [format!("{{{playback}, {lists}}}"), format!("{{{lists}, {playback}}}")] {
        assert_eq!(Kind::of(text.as_bytes()), Kind::AnimationJson(AnimationType::Brk));
        assert_refused(convert(text.as_bytes()), &["bark-conv's JSON of a BRK", "convert the .brk itself"]);
    }
}
