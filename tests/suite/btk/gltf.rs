//! To and from glTF.

use framekiln::btk::Btk;
use serde_json::{Value, json};

use super::{animation_with, btk_of, convert, convert_with, json_with};
use crate::support::model::{Model, picture};
use crate::support::{LAVA, assert_refused, bytes_of, parse};

const TRANSFORM: &str = "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform";

fn to_glb(json: &[u8]) -> Vec<u8> {
    bytes_of(convert_with(json, json!({"format": "gltf"})))
}

fn from_glb(glb: &[u8], options: Value) -> Btk {
    Btk::from_bytes(&bytes_of(convert_with(glb, options))).unwrap()
}

/// The JSON chunk follows the file's header of 12 bytes, and its own length and tag.
fn json_chunk(glb: &[u8]) -> Value {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap());
    parse(&glb[20..][..length as usize])
}

fn textured_triangle() -> Model {
    let black_pixel = picture(1, &[[0; 3]], image::ImageFormat::Png);
    Model::triangle().textured(black_pixel, &[[0.0; 2]; 3])
}

/// The first animation has the `expected` matrix at every frame.
#[track_caller]
fn assert_plays(btk: &Btk, expected: impl Fn(f64) -> [f64; 6]) {
    for frame in (0..=btk.duration).map(f64::from) {
        let actual = btk.sample(&btk.animations[0], frame).matrix;
        let expected = expected(frame);
        let is_near = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-3);
        assert!(is_near, "frame {frame}: {actual:?} is not {expected:?}");
    }
}

#[test]
fn a_moving_texture_that_is_not_the_base_colour_is_named() {
    let emissive_offset = "/materials/0/emissiveTexture/extensions/KHR_texture_transform/offset";
    let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": emissive_offset}}});
    let model = textured_triangle()
        .set("materials/0/emissiveTexture/index", 0)
        .clip(&format!("{TRANSFORM}/offset"), "LINEAR", &[0.0, 1.0], &[[0.0, 0.0], [1.0, 0.0]])
        .list("animations/0/channels", json!({"sampler": 0, "target": target}));
    assert_refused(convert_with(&model.glb(), json!({"strict": true})), &["emissiveTexture", "only base colour"]);
}

#[test]
fn an_endless_scroll_stays_two_keys_and_the_extras_come_back() {
    let scroll = json!({"translation_u": [[0, 0], [60, 1]], "material_texture_index": 3, "center": [0, 1, 0]});
    let glb = to_glb(&json_with(json!({"loop_mode": 4}), scroll));
    let document = json_chunk(&glb);
    let input = document["animations"][0]["samplers"][0]["input"].as_u64().unwrap();
    let times = &document["accessors"][input as usize];
    assert_eq!(times["count"], 2);
    assert_eq!(times["max"], json!([2.0]));

    let btk = from_glb(&glb, json!({"slot": 1}));
    assert_eq!(btk.loop_mode, 4);
    assert_eq!(btk.duration, 60);
    let animation = &btk.animations[0];
    assert_eq!(animation.slot, 3);
    assert_eq!(animation.center, [0.0, 1.0, 0.0]);
    assert_eq!(animation.translation.each_ref().map(|track| track.keys.len()), [2, 1, 1]);
}

#[test]
fn matrices_survive_there_and_back() {
    let turning = json!([[0, -30], [60, 700]]);
    let growing = json!([[-5, 1, 0], [33.5, 3, 0.1], [90, 2, 0]]);
    let files = [
        animation_with(
            json!({"rotation_w": turning, "scale_u": growing, "scale_v": growing, "translation_v": growing}),
        ),
        animation_with(json!({"rotation_w": turning, "scale_u": -9, "scale_v": 9})),
        animation_with(json!({"rotation_w": 90, "scale_u": growing})),
        animation_with(json!({"translation_u": [[0, 0], [9, 0], [9, 0.5], [20, 0.5], [20, 0.75]]})),
        json_with(json!({"unknown": "0x1"}), json!({"rotation_w": turning, "scale_u": growing, "translation_u": 0.3})),
        json_with(json!({"duration": 0}), json!({"translation_u": growing})),
    ];
    for json in files {
        let original = btk_of(&json);
        let returned = btk_of(&to_glb(&json));
        assert_eq!(returned.duration, original.duration);
        assert_eq!(returned.matrix_mode, original.matrix_mode);
        assert_plays(&returned, |frame| original.sample(&original.animations[0], frame).matrix);
    }
}

#[test]
fn an_uneven_scale_after_a_turn_is_refused_naming_the_material_and_the_frame() {
    let json = animation_with(json!({"scale_u": 2, "rotation_w": [[0, 0], [10, 0], [11, 30]]}));
    assert_refused(convert_with(&json, json!({"format": "gltf"})), &["material \"mat\", frame 11"]);
}

#[test]
fn a_clip_off_the_frame_grid_rounds_up_and_plays_the_same() {
    let without_texture_clip = textured_triangle().slide(&[0.0], &[0.0]);
    let offsets = [[0.0; 2], [0.71, -1.42]];
    let glb = without_texture_clip.clip(&format!("{TRANSFORM}/offset"), "LINEAR", &[0.0, 0.71], &offsets).glb();

    let btk = from_glb(&glb, json!({"fps": 10, "slot": 2}));
    assert_eq!(btk.duration, 8);
    assert_eq!(btk.loop_mode, 2);
    assert_eq!(btk.animations[0].slot, 2);
    assert_eq!(btk.animations[0].material_name, "material_0");
    assert_plays(&btk, |frame| {
        let seconds = (frame / 10.0).min(0.71);
        [1.0, 0.0, seconds, 0.0, 1.0, -2.0 * seconds]
    });
    assert_refused(convert_with(&glb, json!({"clip": "0"})), &["does not move a base colour texture"]);
}

#[test]
fn a_turn_with_an_uneven_scale_needs_mayas_matrix() {
    let model = textured_triangle().clip(&format!("{TRANSFORM}/rotation"), "LINEAR", &[0.0, 1.0], &[[0.0], [60.0]]);
    let glb = model.set(TRANSFORM.trim_start_matches('/'), json!({"scale": [2, 1]})).glb();
    assert_eq!(convert(&glb).unwrap().warnings()[0].code, "maya_matrix");
    assert_plays(&btk_of(&glb), |frame| {
        let (sin, cos) = (2.0 * frame).sin_cos();
        [2.0 * cos, sin, 0.0, -2.0 * sin, cos, 0.0]
    });
}

#[test]
fn an_option_for_gltf_is_refused_without_one() {
    for name in ["fps", "slot"] {
        assert_refused(convert_with(LAVA, json!({name: 1})), &[name, "glTF"]);
    }
}
