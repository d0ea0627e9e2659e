//! To and from glTF.

use serde_json::json;

use super::*;
use crate::support::*;

use crate::support::model::{Model, picture};

const TRANSFORM: &str = "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform";

fn to_glb(json: &[u8]) -> Vec<u8> {
    bytes_of(convert(json, json!({"format": "gltf"})))
}

fn json_of(glb: &[u8]) -> Value {
    parse(&glb[20..][..u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize])
}

fn from_glb(glb: &[u8], options: Value) -> Btk {
    Btk::from_bytes(&bytes_of(convert(glb, options))).unwrap()
}

fn textured() -> Model {
    Model::triangle().textured(picture(1, &[[0; 3]], image::ImageFormat::Png), &[[0.0; 2]; 3])
}

#[track_caller]
fn assert_plays(btk: &Btk, expected: impl Fn(f64) -> [f64; 6]) {
    for frame in (0..=btk.duration).map(f64::from) {
        let (got, wanted) = (btk.sample(&btk.animations[0], frame).matrix, expected(frame));
        assert!(got.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= 1e-3), "frame {frame}: {got:?} is not {wanted:?}");
    }
}

#[test]
fn an_endless_scroll_stays_two_keys_and_the_extras_come_back() {
    let glb = to_glb(&typed(
        json!({"loop_mode": 4}),
        json!({"translation_u": [[0, 0], [60, 1]], "material_texture_index": 3, "center": [0, 1, 0]}),
    ));
    let document = json_of(&glb);
    let times = &document["accessors"][document["animations"][0]["samplers"][0]["input"].as_u64().unwrap() as usize];
    assert_eq!((&times["count"], &times["max"]), (&json!(2), &json!([2.0])));
    let btk = from_glb(&glb, json!({"slot": 1}));
    let animation = &btk.animations[0];
    assert_eq!((btk.loop_mode, btk.duration, animation.slot, animation.center), (4, 60, 3, [0.0, 1.0, 0.0]));
    assert_eq!(animation.translation.each_ref().map(|track| track.keys.len()), [2, 1, 1]);
}

#[test]
fn matrices_survive_there_and_back() {
    let (turning, growing) = (json!([[0, -30], [60, 700]]), json!([[-5, 1, 0], [33.5, 3, 0.1], [90, 2, 0]]));
    for (file, animation) in [
        (json!({}), json!({"rotation_w": turning, "scale_u": growing, "scale_v": growing, "translation_v": growing})),
        (json!({}), json!({"rotation_w": turning, "scale_u": -9, "scale_v": 9})),
        (json!({}), json!({"rotation_w": 90, "scale_u": growing})),
        (json!({}), json!({"translation_u": [[0, 0], [9, 0], [9, 0.5], [20, 0.5], [20, 0.75]]})),
        (json!({"unknown": "0x1"}), json!({"rotation_w": turning, "scale_u": growing, "translation_u": 0.3})),
        (json!({"duration": 0}), json!({"translation_u": growing})),
    ] {
        let (original, again) =
            (stored(file.clone(), animation.clone()), from_glb(&to_glb(&typed(file, animation)), json!({})));
        assert_eq!((again.duration, again.matrix_mode), (original.duration, original.matrix_mode));
        assert_plays(&again, |frame| original.sample(&original.animations[0], frame).matrix);
    }
}

#[test]
fn an_uneven_scale_after_a_turn_is_refused_naming_the_material_and_the_frame() {
    let json = typed(json!({}), json!({"scale_u": 2, "rotation_w": [[0, 0], [10, 0], [11, 30]]}));
    assert_refused(convert(&json, json!({"format": "gltf"})), &["material \"mat\", frame 11"]);
}

#[test]
fn a_clip_off_the_frame_grid_rounds_up_and_plays_the_same() {
    let model = textured().slide(&[0.0], &[0.0]).clip(
        &format!("{TRANSFORM}/offset"),
        "LINEAR",
        &[0.0, 0.71],
        &[[0.0; 2], [0.71, -1.42]],
    );
    let btk = from_glb(&model.glb(), json!({"fps": 10, "slot": 2}));
    assert_eq!(
        (btk.duration, btk.loop_mode, btk.animations[0].slot, &*btk.animations[0].material_name),
        (8, 2, 2, "material_0")
    );
    assert_plays(&btk, |frame| [1.0, 0.0, (frame / 10.0).min(0.71), 0.0, 1.0, (-frame / 5.0).max(-1.42)]);
    assert_refused(convert(&model.glb(), json!({"clip": "0"})), &["does not move a base colour texture"]);
}

#[test]
fn a_turn_with_an_uneven_scale_needs_mayas_matrix() {
    let model = textured().clip(&format!("{TRANSFORM}/rotation"), "LINEAR", &[0.0, 1.0], &[[0.0], [60.0]]);
    let glb = model.set(&TRANSFORM[1..], json!({"scale": [2, 1]})).glb();
    assert_eq!(convert(&glb, json!({})).unwrap().warnings()[0].code, "maya_matrix");
    assert_plays(&from_glb(&glb, json!({})), |frame| {
        let (sin, cos) = (2.0 * frame).sin_cos();
        [2.0 * cos, sin, 0.0, -2.0 * sin, cos, 0.0]
    });
}
