//! A BTK's animations as glTF's animated texture transforms.

use std::f64::consts::TAU;

use super::material::{BtkSettings, seconds};
use super::srt::{ScaleRotation, SrtConverter};
use super::write::preview_glb;
use super::{AnimatedMaterial, Curve, FIT_TOLERANCE, Interpolation, UvTransform, column, reserve_samples};
use crate::budget::Reservation;
use crate::j3d::btk::{Animation, Btk};
use crate::j3d::track::{Fit, Precision, Track};
use crate::j3d::uv_matrix::{MatrixFormula, U, V, W};
use crate::{Budget, Result};

/// A step comes this many frames early, so that no player's rounding of the time shows the value before it.
const STEP_LEAD_FRAMES: f64 = 0.05;
/// A rotation's tolerance in radians, at a scale of 1. It is wider because the samples are cut to whole steps.
const ROTATION_TOLERANCE: f64 = 2.0 * FIT_TOLERANCE;

/// A GLB that plays each animation on a test pattern. The memory for the samples is added to `memory`.
pub fn to_gltf(btk: &Btk, fps: f64, budget: &Budget, memory: &mut Reservation) -> Result<Vec<u8>> {
    reserve_samples(btk.animations.len(), btk.duration, memory)?;
    let mut materials = Vec::new();
    for animation in &btk.animations {
        budget.check_cancelled()?;
        materials.push(to_material(btk, animation, fps)?);
    }
    preview_glb(&materials, budget)
}

fn to_material(btk: &Btk, animation: &Animation, fps: f64) -> Result<AnimatedMaterial> {
    let samples = sample(btk, animation);
    let curves = fit_curves(&samples, animation, fps).map(Some);
    let settings = BtkSettings {
        slot: animation.slot,
        center: animation.center,
        matrix_mode: btk.matrix_mode,
        loop_mode: btk.loop_mode,
        fps: Some(fps),
    };
    let name = animation.material_name.clone();
    let material = AnimatedMaterial { name, settings: Some(settings), rest: samples[0], curves };
    let cause = "glTF has no equal of this UV matrix, as when an uneven scale follows a turn";
    material.check_matches(btk, animation, fps, cause)?;
    Ok(material)
}

/// The animation at every frame, in glTF's terms.
fn sample(btk: &Btk, animation: &Animation) -> Vec<UvTransform> {
    let mut converter = SrtConverter::new(MatrixFormula::new(btk.matrix_mode, animation.center));
    let mut angle = 0.0;
    let mut transforms = Vec::with_capacity(usize::from(btk.duration) + 1);
    for sample in btk.sample_every_frame(animation) {
        // Games wrap the angle, but a curve through it must not jump.
        angle = unwrap_angle(sample.rotation.to_radians(), angle);
        let matrix = sample.affine();
        let with_offset = |target: ScaleRotation| UvTransform {
            offset: matrix.translation,
            rotation: target.angle,
            scale: target.scale,
        };
        let source = ScaleRotation { scale: sample.scale.into(), angle };
        let target = converter.convert(source, matrix, |target| with_offset(target).matrix());
        transforms.push(with_offset(target));
    }
    transforms
}

/// `angle` plus the whole turns that bring it nearest to `previous`.
fn unwrap_angle(angle: f64, previous: f64) -> f64 {
    let turns = ((previous - angle) / TAU).round();
    angle + TAU * turns
}

/// The curves of the offset, the rotation and the scale.
fn fit_curves(samples: &[UvTransform], animation: &Animation, fps: f64) -> [Curve; 3] {
    let offsets = [U, V].map(|axis| column(samples, |sample| sample.offset[axis]));
    let rotations = [column(samples, |sample| sample.rotation)];
    let scales = [U, V].map(|axis| column(samples, |sample| sample.scale[axis]));
    // An error in the angle is multiplied by the scale.
    let largest_scale = samples.iter().map(|sample| sample.scale.abs().max_element()).fold(1.0, f64::max);

    let offset = fit_curve(&offsets, FIT_TOLERANCE, &animation.translation[U..=V], fps);
    let rotation = fit_curve(&rotations, ROTATION_TOLERANCE / largest_scale, &animation.rotation[W..], fps);
    let scale = fit_curve(&scales, FIT_TOLERANCE, &animation.scale[U..=V], fps);
    [offset, rotation, scale]
}

/// A curve whose `components` each have a sample for every frame. `tracks` are those that the samples came from.
fn fit_curve(components: &[Vec<f64>], tolerance: f64, tracks: &[Track], fps: f64) -> Curve {
    let last_frame = components[0].len() - 1;
    if last_frame == 0 {
        let values = values_at(components, 0).collect();
        return Curve { times: vec![0.0], values, width: components.len(), interpolation: Interpolation::Linear };
    }
    let changes: Vec<usize> = (1..=last_frame).filter(|&frame| changes_at(components, frame)).collect();
    let holds_between_changes = changes.array_windows().all(|[earlier, later]| later - earlier > 1);
    // A flip book jumps from picture to picture, and must not slide between them in a faster player.
    if last_frame > 1 && !changes.is_empty() && holds_between_changes {
        step_curve(components, &changes, fps)
    } else {
        cubic_curve(components, tolerance, tracks, fps)
    }
}

fn changes_at(components: &[Vec<f64>], frame: usize) -> bool {
    components.iter().any(|samples| samples[frame] != samples[frame - 1])
}

fn values_at(components: &[Vec<f64>], frame: usize) -> impl Iterator<Item = f32> {
    components.iter().map(move |samples| samples[frame] as f32)
}

/// A curve with a key at each end, and one just before each frame of `changes`.
fn step_curve(components: &[Vec<f64>], changes: &[usize], fps: f64) -> Curve {
    let mut times = vec![0.0];
    let mut values: Vec<f32> = values_at(components, 0).collect();
    for &frame in changes {
        times.push(seconds(frame as f64 - STEP_LEAD_FRAMES, fps));
        values.extend(values_at(components, frame));
    }
    let last_frame = components[0].len() - 1;
    times.push(seconds(last_frame as f64, fps));
    values.extend(values_at(components, last_frame));
    Curve { times, values, width: components.len(), interpolation: Interpolation::Step }
}

/// A curve with keys where `tracks` have theirs, and more where it needs them.
fn cubic_curve(components: &[Vec<f64>], tolerance: f64, tracks: &[Track], fps: f64) -> Curve {
    let track_frames = tracks.iter().flat_map(|track| &track.keys).map(|key| key.frame);
    let fit = Fit { tolerance, precision: Precision::F32 };
    let fitted = fit.keys(components, track_frames);

    let times: Vec<f32> = fitted[0].iter().map(|key| seconds(key.frame, fps)).collect();
    let mut values = Vec::new();
    for index in 0..times.len() {
        // glTF's tangents are per second.
        values.extend(fitted.iter().map(|keys| (keys[index].tangent_in * fps) as f32));
        values.extend(fitted.iter().map(|keys| keys[index].value as f32));
        values.extend(fitted.iter().map(|keys| (keys[index].tangent_out * fps) as f32));
    }
    Curve { times, values, width: components.len(), interpolation: Interpolation::CubicSpline }
}
