//! Ember's clips, each a function from its progress, 0 to 1, to a pose.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat, Vec2, Vec3, vec3};
use serde_json::json;

use crate::Joint::{self, ArmL, ArmR, Chest, Flame, Hips, LegL, LegR, Root};
use crate::writer::GlbWriter;

const KEYS_PER_SECOND: f32 = 30.0;
const TURNING: [Joint; 6] = [Chest, Flame, ArmL, ArmR, LegL, LegR];

struct Pose {
    travel: Vec3,
    bounce: f32,
    /// Pitch, yaw and roll for each of [`TURNING`].
    turns: [Vec3; 6],
}

fn wave(cycles: f32) -> f32 {
    Vec2::from_angle(TAU * cycles).y
}

/// From 0 to 1 between two moments, gently.
fn ease(t: f32, from: f32, to: f32) -> f32 {
    let x = ((t - from) / (to - from)).clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

fn idle(t: f32) -> Pose {
    let (breath, flicker) = (wave(t), vec3(0.1 * wave(3.0 * t), 0.0, 0.22 * wave(2.0 * t)));
    let arm = vec3(0.0, 0.0, 0.09 * breath);
    Pose {
        travel: Vec3::ZERO,
        bounce: 0.0,
        turns: [vec3(0.04 * breath, 0.1 * wave(t + 0.25), 0.0), flicker, arm, -arm, Vec3::ZERO, Vec3::ZERO],
    }
}

fn stride(t: f32, effort: f32) -> Pose {
    let swing = Vec3::X * effort * wave(t);
    let chest = vec3(0.25 * effort * effort, 0.2 * effort * wave(t), 0.07 * wave(t + 0.25));
    let flame = vec3(-0.6 * effort + 0.12 * wave(2.0 * t), 0.0, -0.2 * wave(t + 0.1));
    Pose {
        travel: Vec3::ZERO,
        bounce: 0.04 * effort * (1.0 + wave(2.0 * t + 0.25)),
        turns: [chest, flame, 0.8 * swing, -0.8 * swing, -swing, swing],
    }
}

fn attack(t: f32) -> Pose {
    let (raised, struck) = (ease(t, 0.0, 0.35) - ease(t, 0.4, 0.52), ease(t, 0.4, 0.52) - ease(t, 0.65, 1.0));
    let chest = vec3(0.3 * struck - 0.2 * raised, 0.55 * (struck - raised), 0.0);
    let (arm, step) = (vec3(0.3 * struck - 2.0 * raised, 0.5 * struck, 0.0), Vec3::X * 0.35 * struck);
    Pose {
        travel: Vec3::ZERO,
        bounce: 0.02 * raised,
        turns: [chest, Vec3::X * -0.6 * (struck - raised), step, arm, step, -step],
    }
}

fn dodge(t: f32) -> Pose {
    let leap = ease(t, 0.1, 0.45) - ease(t, 0.45, 0.85);
    let lean = |amount: f32| Vec3::Z * amount * leap;
    let turns = [lean(-0.3), lean(0.8), lean(0.9), lean(-0.9), lean(0.5), lean(-0.3)];
    Pose { travel: Vec3::X * 0.8 * ease(t, 0.1, 0.85), bounce: 0.22 * leap, turns }
}

pub fn add_all(glb: &mut GlbWriter) {
    add(glb, "Idle", 2.0, idle);
    add(glb, "Walk", 1.0, |t| stride(t, 0.55));
    add(glb, "Run", 0.6, |t| stride(t, 1.0));
    add(glb, "Attack", 1.0, attack);
    add(glb, "Dodge", 0.7, dodge);
}

fn add(glb: &mut GlbWriter, name: &str, seconds: f32, pose: fn(f32) -> Pose) {
    let steps = (seconds * KEYS_PER_SECOND).round();
    let (times, poses): (Vec<_>, Vec<_>) =
        (0..=steps as u32).map(|key| ([seconds * key as f32 / steps], pose(key as f32 / steps))).unzip();
    let mut moved = |joint: Joint, by: fn(&Pose) -> Vec3| {
        (
            joint,
            "translation",
            glb.floats(&poses.iter().map(|pose| (joint.local_place() + by(pose)).to_array()).collect::<Vec<_>>()),
        )
    };
    let mut tracks = vec![moved(Root, |pose| pose.travel), moved(Hips, |pose| Vec3::Y * pose.bounce)];
    for (index, joint) in TURNING.into_iter().enumerate() {
        let rotations = poses
            .iter()
            .map(|pose| pose.turns[index])
            .map(|turn| Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z).to_array());
        tracks.push((joint, "rotation", glb.floats(&rotations.collect::<Vec<_>>())));
    }
    let input = glb.floats(&times);
    let samplers: Vec<_> = tracks.iter().map(|(.., output)| json!({"input": input, "output": output})).collect();
    let channels = tracks
        .iter()
        .enumerate()
        .map(|(k, &(joint, path, _))| json!({"sampler": k, "target": {"node": joint as usize, "path": path}}));
    glb.add("animations", json!({"name": name, "samplers": samplers, "channels": channels.collect::<Vec<_>>()}));
}
