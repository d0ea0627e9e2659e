//! A glTF material whose base colour texture is animated.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Curve, MATRIX_TOLERANCE, UvTransform};
use crate::Result;
use crate::j3d::btk::{Animation, Btk};
use crate::j3d::does_not_fit;

pub struct AnimatedMaterial {
    pub name: String,
    pub settings: Option<BtkSettings>,
    /// The values of the properties without a curve.
    pub rest: UvTransform,
    /// The curve of each property, in the order of [`Property::ALL`].
    pub curves: [Option<Curve>; 3],
}

/// A material's `extras`.
#[derive(Serialize, Deserialize)]
pub struct Extras {
    pub btk: BtkSettings,
}

/// The BTK's settings that glTF has no place for. Users have stored GLBs with these fields, so their names must stay.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct BtkSettings {
    pub slot: u8,
    pub center: [f32; 3],
    pub matrix_mode: u32,
    pub loop_mode: u8,
    /// How many of the BTK's frames make a second of the clip.
    pub fps: Option<f64>,
}

/// A property of KHR_texture_transform that a channel can animate.
#[derive(Clone, Copy)]
pub enum Property {
    Offset,
    Rotation,
    Scale,
}

impl Property {
    pub const ALL: [Self; 3] = [Self::Offset, Self::Rotation, Self::Scale];

    pub fn name(self) -> &'static str {
        match self {
            Self::Offset => "offset",
            Self::Rotation => "rotation",
            Self::Scale => "scale",
        }
    }

    /// The numbers in one value.
    pub fn width(self) -> usize {
        match self {
            Self::Offset | Self::Scale => 2,
            Self::Rotation => 1,
        }
    }
}

impl AnimatedMaterial {
    pub fn curve(&self, property: Property) -> Option<&Curve> {
        self.curves[property as usize].as_ref()
    }

    pub fn transform_at(&self, frame: usize, fps: f64) -> UvTransform {
        let time = seconds(frame as f64, fps);
        UvTransform {
            offset: self.curve(Property::Offset).map_or(self.rest.offset, |curve| vector_at(curve, time)),
            rotation: self.curve(Property::Rotation).map_or(self.rest.rotation, |curve| scalar_at(curve, time)),
            scale: self.curve(Property::Scale).map_or(self.rest.scale, |curve| vector_at(curve, time)),
        }
    }

    /// The time of the last key, in seconds. It is at least 0.
    pub fn end_time(&self) -> f32 {
        let last_times = self.curves.iter().flatten().filter_map(|curve| curve.times.last());
        last_times.copied().fold(0.0, f32::max)
    }

    /// Refuses with `cause` unless this material and one of `btk`'s animations give the same matrix at every frame.
    pub fn check_matches(&self, btk: &Btk, animation: &Animation, fps: f64, cause: &str) -> Result<()> {
        for (frame, sample) in btk.sample_every_frame(animation).enumerate() {
            if !sample.affine().abs_diff_eq(self.transform_at(frame, fps).matrix(), MATRIX_TOLERANCE) {
                let place = format!("material {:?}, frame {frame}", animation.material_name);
                return Err(does_not_fit(cause).at(place));
            }
        }
        Ok(())
    }
}

/// A frame as the time of a glTF key.
pub fn seconds(frame: f64, fps: f64) -> f32 {
    (frame / fps) as f32
}

fn scalar_at(curve: &Curve, time: f32) -> f64 {
    curve.interpolate(curve.locate(time), 0)
}

fn vector_at(curve: &Curve, time: f32) -> DVec2 {
    let position = curve.locate(time);
    DVec2::new(curve.interpolate(position, 0), curve.interpolate(position, 1))
}
