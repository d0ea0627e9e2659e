//! Ember's clips. Each is a function from its progress `t`, which goes from 0 to 1, to a pose.

use std::f32::consts::TAU;

use framekiln::gltf_builder::Builder;
use framekiln::gltf_builder::schema::{Animation, ChannelTarget, Interpolation, Path, Sampler};
use glam::{EulerRot, Quat, Vec2, Vec3, vec3};

use crate::skeleton::Joint;

const KEYS_PER_SECOND: f32 = 30.0;

/// How a pose differs from the rest pose. Each joint has its pitch (x), yaw (y) and roll (z), in radians.
#[derive(Default)]
struct Pose {
    root_motion: Vec3,
    /// How far the hips are lifted.
    bounce: f32,
    chest: Vec3,
    flame: Vec3,
    left_arm: Vec3,
    right_arm: Vec3,
    left_leg: Vec3,
    right_leg: Vec3,
}

/// A sine with a period of 1. It comes from glam's libm, so it is the same on every platform.
fn wave(cycles: f32) -> f32 {
    Vec2::from_angle(TAU * cycles).y
}

/// Rises from 0 to 1 as `t` goes from `start` to `end`.
fn smoothstep(t: f32, start: f32, end: f32) -> f32 {
    let x = ((t - start) / (end - start)).clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

fn idle(t: f32) -> Pose {
    let breath = wave(t);
    let arm = vec3(0.0, 0.0, 0.09 * breath);
    Pose {
        chest: vec3(0.04 * breath, 0.1 * wave(t + 0.25), 0.0),
        flame: vec3(0.1 * wave(3.0 * t), 0.0, 0.22 * wave(2.0 * t)),
        left_arm: arm,
        right_arm: -arm,
        ..Pose::default()
    }
}

/// A walk cycle, or with an `effort` of 1 a run cycle.
fn gait(t: f32, effort: f32) -> Pose {
    let swing = Vec3::X * effort * wave(t);
    Pose {
        root_motion: Vec3::ZERO,
        bounce: 0.04 * effort * (1.0 + wave(2.0 * t + 0.25)),
        chest: vec3(0.25 * effort * effort, 0.2 * effort * wave(t), 0.07 * wave(t + 0.25)),
        flame: vec3(-0.6 * effort + 0.12 * wave(2.0 * t), 0.0, -0.2 * wave(t + 0.1)),
        left_arm: 0.8 * swing,
        right_arm: -0.8 * swing,
        left_leg: -swing,
        right_leg: swing,
    }
}

fn attack(t: f32) -> Pose {
    let wind_up = smoothstep(t, 0.0, 0.35) - smoothstep(t, 0.4, 0.52);
    let strike = smoothstep(t, 0.4, 0.52) - smoothstep(t, 0.65, 1.0);
    let step = Vec3::X * 0.35 * strike;
    Pose {
        root_motion: Vec3::ZERO,
        bounce: 0.02 * wind_up,
        chest: vec3(0.3 * strike - 0.2 * wind_up, 0.55 * (strike - wind_up), 0.0),
        flame: Vec3::X * -0.6 * (strike - wind_up),
        left_arm: step,
        right_arm: vec3(0.3 * strike - 2.0 * wind_up, 0.5 * strike, 0.0),
        left_leg: step,
        right_leg: -step,
    }
}

fn dodge(t: f32) -> Pose {
    let leap = smoothstep(t, 0.1, 0.45) - smoothstep(t, 0.45, 0.85);
    let lean = |amount: f32| Vec3::Z * amount * leap;
    Pose {
        root_motion: Vec3::X * 0.8 * smoothstep(t, 0.1, 0.85),
        bounce: 0.22 * leap,
        chest: lean(-0.3),
        flame: lean(0.8),
        left_arm: lean(0.9),
        right_arm: lean(-0.9),
        left_leg: lean(0.5),
        right_leg: lean(-0.3),
    }
}

pub fn add_all(builder: &mut Builder) {
    add_clip(builder, "Idle", 2.0, idle);
    add_clip(builder, "Walk", 1.0, |t| gait(t, 0.55));
    add_clip(builder, "Run", 0.6, |t| gait(t, 1.0));
    add_clip(builder, "Attack", 1.0, attack);
    add_clip(builder, "Dodge", 0.7, dodge);
}

/// One animated property, and the accessor of its keyframes.
struct Track {
    joint: Joint,
    path: Path,
    output: usize,
}

fn translation_track(builder: &mut Builder, poses: &[Pose], joint: Joint, offset: fn(&Pose) -> Vec3) -> Track {
    let keys: Vec<_> = poses.iter().map(|pose| (joint.translation() + offset(pose)).to_array()).collect();
    Track { joint, path: Path::Translation, output: builder.add_floats(&keys) }
}

fn rotation_track(builder: &mut Builder, poses: &[Pose], joint: Joint, angles: fn(&Pose) -> Vec3) -> Track {
    let quaternion = |angles: Vec3| Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z);
    let keys: Vec<_> = poses.iter().map(|pose| quaternion(angles(pose)).to_array()).collect();
    Track { joint, path: Path::Rotation, output: builder.add_floats(&keys) }
}

fn add_clip(builder: &mut Builder, name: &str, seconds: f32, pose_at: fn(f32) -> Pose) {
    let intervals = (seconds * KEYS_PER_SECOND).round();
    let mut times = Vec::new();
    let mut poses = Vec::new();
    for key in 0..=intervals as u32 {
        times.push([seconds * key as f32 / intervals]);
        poses.push(pose_at(key as f32 / intervals));
    }

    let tracks = [
        translation_track(builder, &poses, Joint::Root, |pose| pose.root_motion),
        translation_track(builder, &poses, Joint::Hips, |pose| Vec3::Y * pose.bounce),
        rotation_track(builder, &poses, Joint::Chest, |pose| pose.chest),
        rotation_track(builder, &poses, Joint::Flame, |pose| pose.flame),
        rotation_track(builder, &poses, Joint::ArmL, |pose| pose.left_arm),
        rotation_track(builder, &poses, Joint::ArmR, |pose| pose.right_arm),
        rotation_track(builder, &poses, Joint::LegL, |pose| pose.left_leg),
        rotation_track(builder, &poses, Joint::LegR, |pose| pose.right_leg),
    ];
    let input = builder.add_floats(&times);

    let mut animation = Animation::named(name);
    for Track { joint, path, output } in tracks {
        let sampler = Sampler { input, output, interpolation: Interpolation::Linear };
        animation.add_channel(ChannelTarget::node(joint.index(), path), sampler);
    }
    builder.add_animation(animation);
}
