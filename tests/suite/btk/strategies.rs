//! Generates any valid BTK.

use framekiln::btk::{Animation, Btk, Key, Layout, Track};
use proptest::array::{uniform3, uniform4};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use super::degrees_per_step;

/// Mostly a few values, so that tracks share them; and any finite one.
fn float() -> impl Strategy<Value = f64> {
    prop_oneof![4 => (0..3).prop_map(f64::from), 1 => any::<f32>().prop_map(f64::from)]
}

fn whole() -> impl Strategy<Value = f64> {
    prop_oneof![(0..3).prop_map(f64::from), any::<i16>().prop_map(f64::from)]
}

/// A track that stores `number`s, whose values and tangents count `unit`s.
fn track(number: impl Strategy<Value = f64>, unit: f64) -> impl Strategy<Value = Track> {
    (vec(uniform4(number), 0..4), any::<bool>()).prop_map(move |(stored_keys, single_tangent)| {
        if let [[_, value, ..]] = stored_keys[..] {
            return Track { single_tangent, ..Track::constant(value * unit) };
        }
        let mut keys = Vec::new();
        for [frame, value, arriving, leaving] in stored_keys {
            let leaving = if single_tangent { arriving } else { leaving };
            keys.push(Key { frame, value: value * unit, tangent_in: arriving * unit, tangent_out: leaving * unit });
        }
        Track { keys, single_tangent }
    })
}

prop_compose! {
    fn animation(angle_scale: i8)(
        material_name in "[ -}水ｱ]{0,9}",
        // An id that equals the animation's position would read back as `None`.
        material_id in option::of(100..u16::MAX),
        slot in any::<u8>(),
        center in any::<[f32; 3]>(),
        scale in uniform3(track(float(), 1.0)),
        rotation in uniform3(track(whole(), degrees_per_step(angle_scale))),
        translation in uniform3(track(float(), 1.0)),
    ) -> Animation {
        Animation { material_name, material_name_bytes: None, material_id, slot, center, scale, rotation, translation }
    }
}

prop_compose! {
    pub fn any_btk()(angle_scale in any::<i8>())(
        angle_scale in Just(angle_scale),
        loop_mode in any::<u8>(),
        duration in any::<u16>(),
        matrix_mode in any::<u32>(),
        animations in vec(animation(angle_scale), 0..4),
        post_animations in vec(animation(angle_scale), 0..2),
        layout in prop_oneof![Just(Layout::BtkConv), Just(Layout::Nintendo { padding: Vec::new() })],
    ) -> Btk {
        Btk { loop_mode, angle_scale, duration, matrix_mode, animations, post_animations, layout }
    }
}
