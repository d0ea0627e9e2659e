//! Evaluates an animation as the games do, but with exact sines.

use glam::{DAffine2, DMat2, DVec2};

use super::channel::{Component, U, V, W};
use super::{Animation, Btk, Track};
use crate::j3d::angle::played_degrees;

/// The five tracks that games use, at one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// U and V.
    pub scale: [f64; 2],
    /// In degrees, from −180 up to 180.
    pub rotation: f64,
    /// U and V.
    pub translation: [f64; 2],
    /// The UV matrix, row by row: (u′, v′) = matrix × (u, v, 1).
    pub matrix: [f64; 6],
}

impl Sample {
    pub(super) fn affine(&self) -> DAffine2 {
        let [a, b, c, d, e, f] = self.matrix;
        DAffine2::from_cols_array_2d(&[[a, d], [b, e], [c, f]])
    }
}

impl Btk {
    /// One of this file's animations at `frame`.
    pub fn sample(&self, animation: &Animation, frame: f64) -> Sample {
        let scale = uv_at(&animation.scale, frame, Component::Scale.neutral());
        let rotation = played_degrees(&animation.rotation[W], self.angle_scale, frame);
        let translation = uv_at(&animation.translation, frame, Component::Translation.neutral());

        let formula = MatrixFormula::new(self.matrix_mode, animation.center);
        let matrix = formula.matrix(scale.into(), rotation.to_radians(), translation.into());
        let [[a, d], [b, e], [c, f]] = matrix.to_cols_array_2d();
        Sample { scale, rotation, translation, matrix: [a, b, c, d, e, f] }
    }

    /// From frame 0 to the duration, inclusive.
    pub(super) fn sample_every_frame(&self, animation: &Animation) -> impl Iterator<Item = Sample> {
        (0..=self.duration).map(|frame| self.sample(animation, frame.into()))
    }
}

fn uv_at(tracks: &[Track; 3], frame: f64, neutral: f64) -> [f64; 2] {
    [U, V].map(|axis| tracks[axis].value_at(frame).unwrap_or(neutral))
}

/// How a scale, a rotation and a translation make a UV matrix.
#[derive(Clone, Copy)]
pub(super) enum MatrixFormula {
    /// Rotates about `center`, then scales about it, then translates.
    Basic { center: DVec2 },
    /// Scales, translates with V pointing up, then rotates the other way about the middle of the texture.
    Maya,
}

impl MatrixFormula {
    pub fn new(matrix_mode: u32, center: [f32; 3]) -> Self {
        match matrix_mode {
            Btk::MAYA => Self::Maya,
            _ => Self::Basic { center: DVec2::new(center[U].into(), center[V].into()) },
        }
    }

    /// `angle` is in radians.
    pub fn matrix(self, scale: DVec2, angle: f64, translation: DVec2) -> DAffine2 {
        match self {
            Self::Basic { center } => {
                let linear = DMat2::from_diagonal(scale) * DMat2::from_angle(angle);
                let offset = translation + (center - linear * center);
                DAffine2::from_mat2_translation(linear, offset)
            }
            Self::Maya => {
                let rotation = DMat2::from_angle(-angle);
                let linear = rotation * DMat2::from_diagonal(scale);
                let from_middle = DVec2::new(translation.x - 0.5, 0.5 - translation.y - scale.y);
                DAffine2::from_mat2_translation(linear, rotation * from_middle + 0.5)
            }
        }
    }

    /// The translation that gives the matrix this `offset`, its third column.
    pub fn translation_for(self, scale: DVec2, angle: f64, offset: DVec2) -> DVec2 {
        let missing = offset - self.matrix(scale, angle, DVec2::ZERO).translation;
        match self {
            Self::Basic { .. } => missing,
            Self::Maya => {
                let unrotated = DMat2::from_angle(angle) * missing;
                DVec2::new(unrotated.x, -unrotated.y)
            }
        }
    }
}
