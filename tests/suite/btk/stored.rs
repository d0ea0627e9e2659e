//! Files as release 0.1.0 wrote them. Users have stored such files, so each must open whole and give the same BTK.
//!
//! Never write these files again with a later program. Add others beside them.

use framekiln::btk::{Animation, Btk, Key, Layout, Track};

use super::{convert, converted};

const EVERY_KEY_JSON: &[u8] = include_bytes!("stored/every_key.btk.json");
const EVERY_KEY_BTK: &[u8] = include_bytes!("stored/every_key.btk");
const THREE_MATERIALS_GLB: &[u8] = include_bytes!("stored/three_materials.glb");
const THREE_MATERIALS_BTK: &[u8] = include_bytes!("stored/three_materials.btk");

fn single_tangent(keys: [Key; 2]) -> Track {
    Track { single_tangent: true, ..Track::new(keys) }
}

/// What `every_key.btk.json` means.
fn every_key() -> Btk {
    let jump = Track::new([
        Key { frame: 0.0, value: 0.0, tangent_in: 0.0, tangent_out: 0.5 },
        Key { frame: 20.0, value: 1.0, tangent_in: -0.25, tangent_out: 0.0 },
        Key::new(20.0, 3.0, 0.0),
    ]);
    let growth = single_tangent([Key::new(0.0, 1.0, 0.125), Key::new(40.0, 2.0, 0.0)]);
    let spin = single_tangent([Key::new(0.0, 0.0, 11.25), Key::new(40.0, 450.0, 11.25)]);
    let full = Animation {
        material_name: "≒水".into(),
        material_name_bytes: Some(vec![0x87, 0x90, 0x90, 0x85]),
        material_id: Some(7),
        slot: 2,
        center: [0.25, 0.75, 0.0],
        scale: [growth, Track::constant(0.1_f32.into()), Track::default()],
        rotation: [Track::constant(45.0), Track::constant(-90.0), spin],
        translation: [jump.clone(), jump, Track::constant(-2.0)],
    };
    let mut post = Animation { slot: 1, ..Animation::new("post") };
    post.translation[1] = Track::new([Key::new(0.0, 0.0, 0.25), Key::new(4.0, 1.0, 0.25)]);
    Btk {
        loop_mode: 4,
        angle_scale: 2,
        duration: 40,
        matrix_mode: Btk::MAYA,
        animations: vec![full, Animation::new("plain")],
        post_animations: vec![post],
        layout: Layout::Nintendo { padding: vec![0xAB, 0x00, 0xCD] },
    }
}

#[test]
fn a_stored_json_with_every_key_opens_whole() {
    let (btk, warnings) = Btk::from_json(EVERY_KEY_JSON).unwrap();
    assert_eq!(btk, every_key());
    assert_eq!(warnings, []);
}

#[test]
fn a_stored_json_and_its_btk_give_each_other() {
    assert_eq!(converted(EVERY_KEY_JSON), EVERY_KEY_BTK);
    assert_eq!(converted(EVERY_KEY_BTK), EVERY_KEY_JSON);
}

#[test]
fn a_stored_glb_opens_whole() {
    assert_eq!(convert(THREE_MATERIALS_GLB).unwrap().warnings(), []);
    let btk = Btk::from_bytes(&converted(THREE_MATERIALS_GLB)).unwrap();
    assert_eq!(btk.duration, 32);
    assert_eq!(btk.loop_mode, 4);
    assert_eq!(btk.matrix_mode, Btk::MAYA);

    let [scroll, flip, turn] = &btk.animations[..] else { panic!("{:?}", btk.animations) };
    assert_eq!([scroll, flip, turn].map(|animation| &animation.material_name), ["scroll", "flip", "turn"]);
    assert_eq!([scroll, flip, turn].map(|animation| animation.slot), [3, 1, 0]);
    assert_eq!(scroll.center, [0.25, 0.75, 0.0]);
    for frame in (0..=32).map(f64::from) {
        assert_eq!(btk.sample(scroll, frame).translation, [frame / 32.0, 0.0]);
        assert_eq!(btk.sample(scroll, frame).scale, [1.0, 2.0]);
        assert_eq!(btk.sample(flip, frame).translation, [if frame < 16.0 { 0.0 } else { 0.5 }, 0.0]);
        assert_eq!(btk.sample(turn, frame).rotation, 90.0 * frame / 32.0);
    }
}

#[test]
fn a_stored_glb_gives_the_same_btk() {
    assert_eq!(converted(THREE_MATERIALS_GLB), THREE_MATERIALS_BTK);
}
