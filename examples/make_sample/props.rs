//! The rigid meshes that Ember carries.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec3, vec2, vec3};

use crate::body::HAND;
use crate::mesh::{Mesh, Profile, sphere, transform};
use crate::palette::Swatch;
use crate::skeleton::Joint;

const SHAFT: &Profile = &[vec2(0.0, -0.13), vec2(0.02, -0.12), vec2(0.018, 0.45)];
const POKER_TIP: &Profile = &[vec2(0.018, 0.44), vec2(0.042, 0.48), vec2(0.03, 0.55), vec2(0.0, 0.64)];
const LID: &Profile =
    &[vec2(0.0, 0.0), vec2(0.19, 0.0), vec2(0.2, 0.02), vec2(0.16, 0.045), vec2(0.08, 0.065), vec2(0.0, 0.07)];
const LID_KNOB: &Profile = &[vec2(0.025, 0.06), vec2(0.045, 0.095), vec2(0.03, 0.12), vec2(0.0, 0.125)];

pub struct Prop {
    pub name: &'static str,
    pub parent: Joint,
    /// At rest, in the model's space.
    pub mesh: Mesh,
}

pub fn all() -> [Prop; 3] {
    [poker(), lid(), shovel()]
}

fn poker() -> Prop {
    let in_right_hand = transform(HAND * vec3(-1.0, 1.0, 1.0), Vec3::ONE, [-0.35, 0.75, 0.0]);
    let mut mesh = Mesh::default();
    mesh.revolve(SHAFT, 6, in_right_hand, Swatch::Iron);
    mesh.revolve(POKER_TIP, 6, in_right_hand, Swatch::Fire);
    Prop { name: "Poker", parent: Joint::ArmR, mesh }
}

fn lid() -> Prop {
    let on_left_hand = transform(HAND + vec3(0.05, 0.03, 0.05), Vec3::ONE, [0.95, FRAC_PI_2, 0.0]);
    let mut mesh = Mesh::default();
    mesh.revolve(LID, 14, on_left_hand, Swatch::Teal);
    mesh.revolve(LID_KNOB, 8, on_left_hand, Swatch::Cream);
    Prop { name: "Lid", parent: Joint::ArmL, mesh }
}

fn shovel() -> Prop {
    let on_back = transform(vec3(-0.1, 0.42, -0.39), Vec3::ONE, [0.0, 0.1, -0.5]);
    let blade = transform(vec3(0.0, 0.55, 0.0), vec3(0.1, 0.14, 0.02), [0.0; 3]);
    let mut mesh = Mesh::default();
    mesh.revolve(SHAFT, 6, on_back, Swatch::Wood);
    mesh.revolve(&sphere(5), 8, on_back * blade, Swatch::Iron);
    Prop { name: "Shovel", parent: Joint::Chest, mesh }
}
