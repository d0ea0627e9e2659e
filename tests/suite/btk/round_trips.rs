//! Any valid animation survives both round trips, and no damage gives a panic or a large allocation.

use serde_json::json;

use super::*;
use crate::support::*;

use framekiln::Limits;
use framekiln::btk::{Animation, Key, Layout, Track};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

/// Few values, so that tracks share them; and any finite one.
fn float() -> impl Strategy<Value = f64> {
    prop_oneof![4 => (0..3).prop_map(f64::from), 1 => any::<f32>().prop_map(f64::from)]
}

fn whole() -> impl Strategy<Value = f64> {
    prop_oneof![(0..3).prop_map(f64::from), any::<i16>().prop_map(f64::from)]
}

fn track(number: impl Strategy<Value = f64>, unit: f64) -> impl Strategy<Value = Track> {
    (vec(proptest::array::uniform4(number), 0..4), any::<bool>()).prop_map(move |(keys, single_tangent)| {
        let key = |&[frame, value, arriving, leaving]: &[f64; 4]| match keys.len() {
            1 => Key::new(0.0, value * unit, 0.0),
            _ => Key {
                tangent_out: unit * if single_tangent { arriving } else { leaving },
                ..Key::new(frame, value * unit, arriving * unit)
            },
        };
        Track { keys: keys.iter().map(key).collect(), single_tangent }
    })
}

fn animation(step: f64) -> impl Strategy<Value = Animation> {
    use proptest::array::uniform3;
    let tracks = (uniform3(track(float(), 1.0)), uniform3(track(whole(), step)), uniform3(track(float(), 1.0)));
    let rest = ("[ -}水ｱ]{0,9}", proptest::option::of(100..u16::MAX), any::<(u8, [f32; 3])>());
    (tracks, rest).prop_map(|((scale, rotation, translation), (name, material_id, (slot, center)))| Animation {
        material_id,
        slot,
        center,
        scale,
        rotation,
        translation,
        ..Animation::new(name)
    })
}

fn btk() -> impl Strategy<Value = Btk> {
    any::<(u8, i8, u16, u32, bool)>().prop_flat_map(|(loop_mode, angle_scale, duration, matrix_mode, is_nintendo)| {
        let step = 2_f64.powi(angle_scale.into()) * 180.0 / 32768.0;
        (vec(animation(step), 0..4), vec(animation(step), 0..2)).prop_map(move |(animations, post_animations)| {
            let layout = if is_nintendo { Layout::Nintendo { padding: Vec::new() } } else { Layout::BtkConv };
            Btk { loop_mode, angle_scale, duration, matrix_mode, animations, post_animations, layout }
        })
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn both_forms_give_it_back(btk in btk()) {
        let (bytes, json) = (btk.to_bytes().unwrap(), btk.to_json(None).unwrap());
        prop_assert_eq!(&Btk::from_bytes(&bytes).unwrap(), &btk);
        prop_assert_eq!(&Btk::from_json(json.as_bytes()).unwrap().0, &btk);
        prop_assert_eq!(bytes_of(convert(&bytes_of(convert(&bytes, json!({}))), json!({}))), bytes);
    }

    #[test]
    fn damage_is_refused_or_converted_within_a_small_limit(btk in btk(), changes in vec(any::<(Index, u8)>(), 1..4), cut in any::<Option<Index>>()) {
        for mut bytes in [btk.to_bytes().unwrap(), btk.to_json(None).unwrap().into()] {
            changes.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
            bytes.truncate(cut.map_or(bytes.len(), |cut| cut.index(bytes.len())));
            let budget = Budget::new(Limits { max_decoded: 1 << 20, ..Limits::default() });
            let source = Source::from_bytes("file", bytes, &budget).unwrap();
            if let Ok(prepared) = framekiln::convert_btk(&source, &Default::default(), &budget) {
                prop_assert!(bytes_of(Ok(prepared)).len() < 1 << 20);
            }
        }
    }
}
