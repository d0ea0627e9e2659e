//! Ember's shape, and the tools of the trade.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, EulerRot, Quat, Vec3, vec3};

use crate::Joint;
use crate::lathe::{Hold, Mesh, ball};
use crate::paint::Glaze;

const POT: [(f32, f32); 11] = [
    (0.0, 0.2),
    (0.2, 0.21),
    (0.31, 0.27),
    (0.365, 0.38),
    (0.375, 0.5),
    (0.355, 0.63),
    (0.31, 0.76),
    (0.24, 0.87),
    (0.16, 0.94),
    (0.125, 0.98),
    (0.12, 1.05),
];
const RIM: [(f32, f32); 6] = [(0.12, 1.02), (0.16, 1.035), (0.172, 1.07), (0.16, 1.105), (0.12, 1.11), (0.0, 1.08)];
const FLAME: [(f32, f32); 7] =
    [(0.0, 1.07), (0.085, 1.11), (0.115, 1.18), (0.095, 1.26), (0.055, 1.33), (0.02, 1.39), (0.0, 1.44)];
const BELT: [(f32, f32); 4] = [(0.3, 0.255), (0.335, 0.265), (0.365, 0.32), (0.335, 0.335)];
/// From the hand or foot up to the joint, at a length of 1.
const LIMB: [(f32, f32); 4] = [(0.045, -1.0), (0.05, -0.5), (0.06, 0.0), (0.0, 0.15)];
const HAND: Vec3 = vec3(0.49, 0.42, 0.03);

fn placed(at: Vec3, size: Vec3, [yaw, pitch, roll]: [f32; 3]) -> Affine3A {
    Affine3A::from_scale_rotation_translation(size, Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll), at)
}

fn on(joint: Joint) -> impl Fn(Vec3) -> Hold {
    move |_| (joint, joint, 0.0)
}

/// From one joint at height `low` to another at `high`.
fn blend(from: Joint, to: Joint, low: f32, high: f32) -> impl Fn(Vec3) -> Hold + Copy {
    move |at| (from, to, ((at.y - low) / (high - low)).clamp(0.0, 1.0))
}

pub fn body() -> Mesh {
    let (mut mesh, torso) = (Mesh::default(), blend(Joint::Hips, Joint::Chest, 0.3, 0.65));
    mesh.turn(&POT, 18, Affine3A::IDENTITY, Glaze::Clay, torso);
    mesh.turn(&BELT, 18, Affine3A::IDENTITY, Glaze::Teal, torso);
    mesh.turn(&RIM, 14, Affine3A::IDENTITY, Glaze::Teal, torso);
    mesh.turn(&FLAME, 9, Affine3A::IDENTITY, Glaze::Fire, blend(Joint::Chest, Joint::Flame, 1.08, 1.35));
    // The firebox, which is also a mouth.
    mesh.turn(&ball(6), 12, placed(vec3(0.0, 0.49, 0.345), vec3(0.135, 0.1, 0.05), [0.0; 3]), Glaze::Ink, torso);
    mesh.turn(&ball(5), 10, placed(vec3(0.0, 0.465, 0.37), vec3(0.095, 0.056, 0.035), [0.0; 3]), Glaze::Fire, torso);
    for (side, arm, leg) in [(1.0, Joint::ArmL, Joint::LegL), (-1.0, Joint::ArmR, Joint::LegR)] {
        let (own, facing) = (|at: Vec3| at * vec3(side, 1.0, 1.0), [0.35 * side, -0.35, 0.0]);
        mesh.turn(
            &ball(6),
            10,
            placed(own(vec3(0.12, 0.725, 0.288)), vec3(0.078, 0.088, 0.04), facing),
            Glaze::Cream,
            torso,
        );
        mesh.turn(
            &ball(5),
            8,
            placed(own(vec3(0.118, 0.728, 0.316)), vec3(0.046, 0.054, 0.022), facing),
            Glaze::Ink,
            torso,
        );
        mesh.turn(&ball(3), 6, placed(own(vec3(0.135, 0.755, 0.325)), Vec3::splat(0.014), facing), Glaze::Cream, torso);
        mesh.turn(
            &ball(4),
            8,
            placed(own(vec3(0.225, 0.605, 0.272)), vec3(0.05, 0.032, 0.016), [0.68 * side, -0.15, 0.0]),
            Glaze::Blush,
            torso,
        );
        mesh.turn(&LIMB, 8, placed(arm.place(), vec3(1.0, 0.25, 1.0), [0.0, -0.14, 0.68 * side]), Glaze::Iron, on(arm));
        mesh.turn(&ball(5), 8, placed(own(HAND), Vec3::splat(0.072), [0.0; 3]), Glaze::Cream, on(arm));
        mesh.turn(&LIMB, 8, placed(leg.place(), vec3(1.15, 0.22, 1.15), [0.0; 3]), Glaze::Iron, on(leg));
        mesh.turn(
            &ball(5),
            10,
            placed(own(vec3(0.155, 0.06, 0.04)), vec3(0.09, 0.06, 0.135), [0.0; 3]),
            Glaze::Wood,
            on(leg),
        );
    }
    mesh
}

/// Each tool's name, the joint that holds it, and its shape where it is at rest.
pub fn tools() -> [(&'static str, Joint, Mesh); 3] {
    let [mut poker, mut lid, mut shovel] = [(); 3].map(|()| Mesh::default());
    let (held, shaft) = (|_| (Joint::Root, Joint::Root, 0.0), [(0.0, -0.13), (0.02, -0.12), (0.018, 0.45)]);

    let grip = placed(HAND * vec3(-1.0, 1.0, 1.0), Vec3::ONE, [-0.35, 0.75, 0.0]);
    poker.turn(&shaft, 6, grip, Glaze::Iron, held);
    poker.turn(&[(0.018, 0.44), (0.042, 0.48), (0.03, 0.55), (0.0, 0.64)], 6, grip, Glaze::Fire, held);

    let strap = placed(HAND + vec3(0.05, 0.03, 0.05), Vec3::ONE, [0.95, FRAC_PI_2, 0.0]);
    lid.turn(
        &[(0.0, 0.0), (0.19, 0.0), (0.2, 0.02), (0.16, 0.045), (0.08, 0.065), (0.0, 0.07)],
        14,
        strap,
        Glaze::Teal,
        held,
    );
    lid.turn(&[(0.025, 0.06), (0.045, 0.095), (0.03, 0.12), (0.0, 0.125)], 8, strap, Glaze::Cream, held);

    let sling = placed(vec3(-0.1, 0.42, -0.39), Vec3::ONE, [0.0, 0.1, -0.5]);
    shovel.turn(&shaft, 6, sling, Glaze::Wood, held);
    shovel.turn(&ball(5), 8, sling * placed(vec3(0.0, 0.55, 0.0), vec3(0.1, 0.14, 0.02), [0.0; 3]), Glaze::Iron, held);
    [("Poker", Joint::ArmR, poker), ("Lid", Joint::ArmL, lid), ("Shovel", Joint::Chest, shovel)]
}
