//! Random animations, layouts and archives. They have few distinct numbers, so that tracks often share values.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

const SHARINGS: &[&str] = &["nintendo", "btk_conv", "lowest", "whole_tracks", "key_values", "never"];

fn curve() -> impl Strategy<Value = Value> {
    let keys = (vec(vec(-1..3, 3), 0..4), 2..4_usize).prop_map(|(keys, length)| {
        let key = |(frame, numbers): (usize, &Vec<i32>)| json!([&[frame as i32 * 3], &numbers[..length]].concat());
        keys.iter().enumerate().map(key).collect()
    });
    prop_oneof![(0..3).prop_map(Value::from), keys]
}

fn steps() -> impl Strategy<Value = Value> {
    btree_map(0..9, 0..3, 1..4).prop_map(|keys| keys.into_iter().map(|(frame, value)| json!([frame, value])).collect())
}

fn records(keys: &'static [&str], has_name: bool, track: BoxedStrategy<Value>) -> impl Strategy<Value = Value> {
    let record = (vec(track, keys.len()), "[a-c]{1,3}").prop_map(move |(tracks, name)| {
        let mut record: Value = keys.iter().copied().zip(tracks).collect();
        if has_name {
            record["material_name"] = name.into();
        }
        record
    });
    vec(record, 0..4).prop_map(Value::from)
}

/// The JSON of a BRK, BPK, BTP, BVA or BCK.
pub fn any_animation() -> impl Strategy<Value = Value> {
    let colors = || records(&["red", "green", "alpha"], true, curve().boxed());
    let joints = records(&["scale_x", "scale_z", "rotation_x", "rotation_y", "translation_y"], false, curve().boxed());
    let file =
        |name: &'static str, key: &'static str| move |list: Value| json!({"type": name, "duration": 9, key: list});
    prop_oneof![
        (colors(), colors()).prop_map(|(registers, constants)| {
            json!({"type": "brk", "duration": 9, "register_colors": registers, "constant_colors": constants})
        }),
        colors().prop_map(file("bpk", "material_colors")),
        records(&["texture_index"], true, steps().boxed()).prop_map(file("btp", "texture_swaps")),
        records(&["visible"], false, steps().boxed()).prop_map(file("bva", "shapes")),
        joints.prop_map(file("bck", "joints")),
    ]
}

prop_compose! {
    /// As an edit might leave it: it need not fit any animation.
    pub fn any_layout()(
        sharing in select(SHARINGS),
        flags in any::<[bool; 3]>(),
        order in vec(0..6, 0..6),
        starts in vec([0..30, 0..12], 0..30),
        constant_tangent_type in 0..3,
        other_tangent_type in vec(0..30, 0..6),
        header in "[0-9a-f]{24}000000[0-9a-f]{2}",
    ) -> Value {
        let [seeded, places_empty_sections, short_padding] = flags;
        json!({
            "sharing": sharing, "seeded": seeded, "order": order, "starts": starts, "header": header,
            "constant_tangent_type": constant_tangent_type, "other_tangent_type": other_tangent_type,
            "places_empty_sections": places_empty_sections, "short_padding": short_padding,
        })
    }
}

/// Paths with distinct names, and contents that are often empty or equal.
pub fn any_members() -> impl Strategy<Value = Vec<(String, Vec<u8>)>> {
    let content = (0..2_u8, select(&[0, 1, 32, 70][..])).prop_map(|(byte, length)| vec![byte; length]);
    let by_number = btree_map(0..9_usize, content, 1..7);
    let path = |number: usize| format!("{}file{number}", ["", "a/", "b/"][number % 3]);
    by_number.prop_map(move |files| files.into_iter().map(|(number, bytes)| (path(number), bytes)).collect())
}

pub fn borrowed(members: &[(String, Vec<u8>)]) -> Vec<(&str, &[u8])> {
    members.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice())).collect()
}
