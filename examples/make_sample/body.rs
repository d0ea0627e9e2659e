//! Ember's skinned mesh.

use glam::{Affine3A, Vec3, vec2, vec3};

use crate::mesh::{Binding, Mesh, Profile, sphere, transform};
use crate::palette::Swatch;
use crate::skeleton::Joint;

/// The left hand at rest.
pub const HAND: Vec3 = vec3(0.49, 0.42, 0.03);

const POT: &Profile = &[
    vec2(0.0, 0.2),
    vec2(0.2, 0.21),
    vec2(0.31, 0.27),
    vec2(0.365, 0.38),
    vec2(0.375, 0.5),
    vec2(0.355, 0.63),
    vec2(0.31, 0.76),
    vec2(0.24, 0.87),
    vec2(0.16, 0.94),
    vec2(0.125, 0.98),
    vec2(0.12, 1.05),
];
const RIM: &Profile =
    &[vec2(0.12, 1.02), vec2(0.16, 1.035), vec2(0.172, 1.07), vec2(0.16, 1.105), vec2(0.12, 1.11), vec2(0.0, 1.08)];
const FLAME: &Profile = &[
    vec2(0.0, 1.07),
    vec2(0.085, 1.11),
    vec2(0.115, 1.18),
    vec2(0.095, 1.26),
    vec2(0.055, 1.33),
    vec2(0.02, 1.39),
    vec2(0.0, 1.44),
];
const BELT: &Profile = &[vec2(0.3, 0.255), vec2(0.335, 0.265), vec2(0.365, 0.32), vec2(0.335, 0.335)];
/// From the hand or foot up to the joint, at a length of 1.
const LIMB: &Profile = &[vec2(0.045, -1.0), vec2(0.05, -0.5), vec2(0.06, 0.0), vec2(0.0, 0.15)];

const TORSO: Binding = Binding::Blend { lower: Joint::Hips, upper: Joint::Chest, bottom: 0.3, top: 0.65 };
const UNROTATED: [f32; 3] = [0.0; 3];

struct Side {
    /// The sign of X on this side.
    sign: f32,
    arm: Joint,
    leg: Joint,
}

const LEFT: Side = Side { sign: 1.0, arm: Joint::ArmL, leg: Joint::LegL };
const RIGHT: Side = Side { sign: -1.0, arm: Joint::ArmR, leg: Joint::LegR };

impl Side {
    /// Moves a position from the left side to this one.
    fn mirror(&self, position: Vec3) -> Vec3 {
        position * vec3(self.sign, 1.0, 1.0)
    }
}

pub fn mesh() -> Mesh {
    let mut mesh = Mesh::default();
    add_pot(&mut mesh);
    add_flame(&mut mesh);
    add_mouth(&mut mesh);
    for side in [LEFT, RIGHT] {
        add_eye_and_cheek(&mut mesh, &side);
        add_arm(&mut mesh, &side);
        add_leg(&mut mesh, &side);
    }
    mesh
}

fn add_pot(mesh: &mut Mesh) {
    mesh.revolve(POT, 18, Affine3A::IDENTITY, Swatch::Clay);
    mesh.revolve(BELT, 18, Affine3A::IDENTITY, Swatch::Teal);
    mesh.revolve(RIM, 14, Affine3A::IDENTITY, Swatch::Teal);
    mesh.bind(TORSO);
}

fn add_flame(mesh: &mut Mesh) {
    mesh.revolve(FLAME, 9, Affine3A::IDENTITY, Swatch::Fire);
    mesh.bind(Binding::Blend { lower: Joint::Chest, upper: Joint::Flame, bottom: 1.08, top: 1.35 });
}

fn add_mouth(mesh: &mut Mesh) {
    let opening = transform(vec3(0.0, 0.49, 0.345), vec3(0.135, 0.1, 0.05), UNROTATED);
    let fire = transform(vec3(0.0, 0.465, 0.37), vec3(0.095, 0.056, 0.035), UNROTATED);
    mesh.revolve(&sphere(6), 12, opening, Swatch::Ink);
    mesh.revolve(&sphere(5), 10, fire, Swatch::Fire);
    mesh.bind(TORSO);
}

fn add_eye_and_cheek(mesh: &mut Mesh, side: &Side) {
    let eye_angles = [0.35 * side.sign, -0.35, 0.0];
    let cheek_angles = [0.68 * side.sign, -0.15, 0.0];
    let white = transform(side.mirror(vec3(0.12, 0.725, 0.288)), vec3(0.078, 0.088, 0.04), eye_angles);
    let pupil = transform(side.mirror(vec3(0.118, 0.728, 0.316)), vec3(0.046, 0.054, 0.022), eye_angles);
    let highlight = transform(side.mirror(vec3(0.135, 0.755, 0.325)), Vec3::splat(0.014), eye_angles);
    let cheek = transform(side.mirror(vec3(0.225, 0.605, 0.272)), vec3(0.05, 0.032, 0.016), cheek_angles);
    mesh.revolve(&sphere(6), 10, white, Swatch::Cream);
    mesh.revolve(&sphere(5), 8, pupil, Swatch::Ink);
    mesh.revolve(&sphere(3), 6, highlight, Swatch::Cream);
    mesh.revolve(&sphere(4), 8, cheek, Swatch::Blush);
    mesh.bind(TORSO);
}

fn add_arm(mesh: &mut Mesh, side: &Side) {
    let arm = transform(side.arm.position(), vec3(1.0, 0.25, 1.0), [0.0, -0.14, 0.68 * side.sign]);
    let hand = transform(side.mirror(HAND), Vec3::splat(0.072), UNROTATED);
    mesh.revolve(LIMB, 8, arm, Swatch::Iron);
    mesh.revolve(&sphere(5), 8, hand, Swatch::Cream);
    mesh.bind(Binding::Rigid(side.arm));
}

fn add_leg(mesh: &mut Mesh, side: &Side) {
    let leg = transform(side.leg.position(), vec3(1.15, 0.22, 1.15), UNROTATED);
    let foot = transform(side.mirror(vec3(0.155, 0.06, 0.04)), vec3(0.09, 0.06, 0.135), UNROTATED);
    mesh.revolve(LIMB, 8, leg, Swatch::Iron);
    mesh.revolve(&sphere(5), 10, foot, Swatch::Wood);
    mesh.bind(Binding::Rigid(side.leg));
}
