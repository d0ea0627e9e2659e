//! One clip's animated base colour transforms as a BTK.

use glam::DVec2;

use super::material::{BtkSettings, Property};
use super::srt::{ScaleRotation, SrtConverter};
use super::{AnimatedMaterial, DEFAULT_FPS, FIT_TOLERANCE, FPS_RANGE, column, read, reserve_samples};
use crate::budget::Reservation;
use crate::j3d::angle::{self, degrees_per_step, wrap_steps};
use crate::j3d::btk::{Animation, Btk};
use crate::j3d::track::{Fit, Key, Precision, Track};
use crate::j3d::uv_matrix::{DEFAULT_CENTER, DEFAULT_MATRIX_MODE, MatrixFormula, U, V, W};
use crate::j3d::{AnimationFile, DEFAULT_LOOP_MODE, MAX_DURATION, does_not_fit};
use crate::{Budget, ErrorCode, Result, Source, Warning, WarningCode};

/// Key times are f32s, so a whole number of frames may come out this much too long, in proportion.
const TIME_NOISE: f64 = 1e-6;
/// The glTF's own key frames are kept if it has no more than one in this many frames. More are a baked curve.
const FRAMES_PER_KEPT_KEY: usize = 4;
/// Samples that stay within this part of the tolerance become a constant.
const CONSTANT_TOLERANCE_RATIO: f64 = 0.25;
/// A rotation gets more of the tolerance than other tracks do, because it is stored in whole steps.
const ROTATION_TOLERANCE: f64 = 3.0 * FIT_TOLERANCE;

pub struct FromGltfOptions<'a> {
    /// A pattern for the clip. Without one, it is the first clip that moves a texture.
    pub clip: Option<&'a str>,
    /// BTK frames a second. The default is the rate in the materials' `extras`, or else [`DEFAULT_FPS`].
    pub fps: Option<f64>,
    /// The slot for materials whose `extras` give none.
    pub slot: u8,
}

/// Converts one clip of a glTF to a BTK. What the result holds is added to `memory`.
pub fn from_gltf(
    source: &Source,
    options: &FromGltfOptions,
    budget: &Budget,
    memory: &mut Reservation,
) -> Result<(AnimationFile, Vec<Warning>)> {
    let (materials, mut warnings) = read::animated_materials(source, options.clip, budget, memory)?;
    let settings = materials.iter().find_map(|material| material.settings);
    let recorded_fps = settings.and_then(|settings| settings.fps).filter(|fps| FPS_RANGE.contains(fps));
    let fps = options.fps.or(recorded_fps).unwrap_or(DEFAULT_FPS);
    let duration = duration(&materials, fps)?;
    reserve_samples(materials.len(), duration, memory)?;

    let matrix_mode = settings.map_or(DEFAULT_MATRIX_MODE, |settings| settings.matrix_mode);
    let loop_mode = settings.map_or(DEFAULT_LOOP_MODE, |settings| settings.loop_mode);
    let clip = Clip { materials, duration, loop_mode, fps, default_slot: options.slot };

    match clip.to_btk(matrix_mode, budget) {
        Ok(btk) => Ok((btk, warnings)),
        Err(refusal) if refusal.code() == ErrorCode::DoesNotFit && matrix_mode != Btk::MAYA => {
            let btk = clip.to_btk(Btk::MAYA, budget)?;
            let message = "only Maya's matrix equals this animation, and Super Mario Sunshine ignores that mode";
            warnings.push(Warning::new(WarningCode::MayaMatrix, message));
            Ok((btk, warnings))
        }
        Err(error) => Err(error),
    }
}

/// The frame of the last key, rounded up.
fn duration(materials: &[AnimatedMaterial], fps: f64) -> Result<u16> {
    let end_time = materials.iter().map(AnimatedMaterial::end_time).fold(0.0, f32::max);
    let frames = (f64::from(end_time) * fps * (1.0 - TIME_NOISE)).ceil();
    if frames > MAX_DURATION.into() {
        let cause = format!("the clip has {frames} frames, and games play {MAX_DURATION} at most; lower `fps`");
        return Err(does_not_fit(cause));
    }
    Ok(frames as u16)
}

/// The five tracks that games play, at one frame.
struct SrtSample {
    scale: DVec2,
    degrees: f64,
    translation: DVec2,
}

/// A glTF's clip, and all that is settled about its BTK.
struct Clip {
    materials: Vec<AnimatedMaterial>,
    duration: u16,
    loop_mode: u8,
    fps: f64,
    default_slot: u8,
}

impl Clip {
    fn to_btk(&self, matrix_mode: u32, budget: &Budget) -> Result<AnimationFile> {
        let mut samples = Vec::new();
        for material in &self.materials {
            budget.check_cancelled()?;
            samples.push(self.sample(material, matrix_mode));
        }
        let angles = samples.iter().flatten().map(|sample| sample.degrees);
        let fitting_scale = angle::fitting_scale(angles, 0).unwrap_or(0);
        // Many turns need coarse steps. If those are too coarse, the angle is wrapped to one turn instead.
        let fitted = self.fit(&samples, matrix_mode, fitting_scale, budget);
        fitted.or_else(|_| self.fit(&samples, matrix_mode, 0, budget))
    }

    /// The material's transform at every frame, in a BTK's terms.
    fn sample(&self, material: &AnimatedMaterial, matrix_mode: u32) -> Vec<SrtSample> {
        let formula = MatrixFormula::new(matrix_mode, center_of(material.settings));
        let mut converter = SrtConverter::new(formula);
        let mut samples = Vec::with_capacity(self.frame_count());
        for frame in 0..self.frame_count() {
            let transform = material.transform_at(frame, self.fps);
            let source = ScaleRotation { scale: transform.scale, angle: transform.rotation };
            let btk_matrix = |target: ScaleRotation| formula.matrix(target.scale, target.angle, DVec2::ZERO);
            let ScaleRotation { scale, angle } = converter.convert(source, transform.matrix(), btk_matrix);
            let translation = formula.translation_for(scale, angle, transform.offset);
            samples.push(SrtSample { scale, degrees: angle.to_degrees(), translation });
        }
        samples
    }

    /// The BTK through each material's `samples`, unless its matrices differ from the glTF's.
    fn fit(
        &self,
        samples: &[Vec<SrtSample>],
        matrix_mode: u32,
        angle_scale: i8,
        budget: &Budget,
    ) -> Result<AnimationFile> {
        let mut btk =
            Btk { loop_mode: self.loop_mode, angle_scale, duration: self.duration, matrix_mode, ..Btk::default() };
        for (material, samples) in self.materials.iter().zip(samples) {
            budget.check_cancelled()?;
            let animation = self.fit_animation(material, samples, degrees_per_step(angle_scale));
            let cause = "a BTK cannot give this UV matrix closely enough";
            material.check_matches(&btk, &animation, self.fps, cause)?;
            btk.animations.push(animation);
        }
        btk.into_checked_file()
    }

    fn fit_animation(&self, material: &AnimatedMaterial, samples: &[SrtSample], step: f64) -> Animation {
        let mut animation = Animation {
            slot: material.settings.map_or(self.default_slot, |settings| settings.slot),
            center: center_of(material.settings),
            ..Animation::new(&material.name)
        };
        // An error in the scale or the angle moves the offset too, the more the farther the centre is from 0.
        let center_distance = f64::from(animation.center[U].abs() + animation.center[V].abs()).max(1.0);

        let translation_fit = Fit { tolerance: FIT_TOLERANCE, precision: Precision::F32 };
        let scale_fit = Fit { tolerance: FIT_TOLERANCE / center_distance, precision: Precision::F32 };
        let offset_frames = self.kept_frames(material, Property::Offset);
        let scale_frames = self.kept_frames(material, Property::Scale);
        for axis in [U, V] {
            let translations = column(samples, |sample| sample.translation[axis]);
            animation.translation[axis].keys = fit_keys(translations, translation_fit, &offset_frames);
            let scales = column(samples, |sample| sample.scale[axis]);
            animation.scale[axis].keys = fit_keys(scales, scale_fit, &scale_frames);
        }
        let rotation_frames = self.kept_frames(material, Property::Rotation);
        animation.rotation[W] = fit_rotation(samples, center_distance, step, &rotation_frames);
        animation
    }

    /// The frames of the glTF's own keys, if they are few enough to keep.
    fn kept_frames(&self, material: &AnimatedMaterial, property: Property) -> Vec<f64> {
        match material.curve(property) {
            Some(curve) if curve.times.len() * FRAMES_PER_KEPT_KEY <= self.frame_count() => {
                curve.times.iter().map(|&time| f64::from(time) * self.fps).collect()
            }
            _ => Vec::new(),
        }
    }

    fn frame_count(&self) -> usize {
        usize::from(self.duration) + 1
    }
}

fn center_of(settings: Option<BtkSettings>) -> [f32; 3] {
    settings.map_or(DEFAULT_CENTER, |settings| settings.center)
}

fn fit_keys(samples: Vec<f64>, fit: Fit, kept_frames: &[f64]) -> Vec<Key> {
    let first = samples[0];
    if samples.iter().all(|sample| (sample - first).abs() <= fit.tolerance * CONSTANT_TOLERANCE_RATIO) {
        return vec![Key::constant(first)];
    }
    fit.keys(&[samples], kept_frames.iter().copied()).concat()
}

/// The rotation track, in steps of `step` degrees. An angle that those do not reach is wrapped.
fn fit_rotation(samples: &[SrtSample], center_distance: f64, step: f64, kept_frames: &[f64]) -> Track {
    // An error in the angle is multiplied by the scale, and in Maya's matrix by the translation too.
    let magnitudes = samples.iter().map(|sample| sample.scale.abs().max(sample.translation.abs()).max_element());
    let magnitude = magnitudes.fold(1.0, f64::max);
    let tolerance_radians = ROTATION_TOLERANCE / (magnitude * center_distance);
    let fit = Fit { tolerance: tolerance_radians.to_degrees() / step, precision: Precision::Whole };

    let steps = column(samples, |sample| wrap_steps((sample.degrees / step).round()).into());
    let keys = jump_at_wraps(&fit_keys(steps, fit, kept_frames));
    Track::new(keys.into_iter().map(|key| key.in_degrees(step)).collect::<Vec<_>>())
}

/// Where the angle wraps, it must jump and not spin back. Two keys on one frame do that.
fn jump_at_wraps(keys: &[Key]) -> Vec<Key> {
    let mut with_jumps: Vec<Key> = Vec::new();
    for mut key in keys.iter().copied() {
        if is_wrap(key.tangent_in) {
            key.tangent_in = 0.0;
            if let Some(previous) = with_jumps.last() {
                with_jumps.push(Key::new(key.frame, previous.value, 0.0));
            }
        }
        if is_wrap(key.tangent_out) {
            key.tangent_out = 0.0;
        }
        with_jumps.push(key);
    }
    with_jumps
}

/// Only the one-frame segment of a wrap has a tangent that no i16 holds.
fn is_wrap(tangent_steps: f64) -> bool {
    tangent_steps.abs() > i16::MAX.into()
}
