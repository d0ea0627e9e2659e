//! Evaluates an animation as the games do, but with exact sines.

use glam::DAffine2;

use super::{Animation, Btk, Track};
use crate::j3d::angle::played_degrees;
use crate::j3d::uv_matrix::{self, MatrixFormula, U, V, W};

/// The five tracks that games use, at one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The scale along U and V.
    pub scale: [f64; 2],
    /// The rotation in degrees, from −180 up to 180.
    pub rotation: f64,
    /// The translation along U and V.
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
    /// Evaluates one of this file's animations at `frame`.
    pub fn sample(&self, animation: &Animation, frame: f64) -> Sample {
        let scale = uv_at(&animation.scale, frame, 1.0);
        let rotation = played_degrees(&animation.rotation[W], self.angle_scale, frame);
        let translation = uv_at(&animation.translation, frame, 0.0);

        let formula = MatrixFormula::new(self.matrix_mode, animation.center);
        let matrix = formula.matrix(scale.into(), rotation.to_radians(), translation.into());
        Sample { scale, rotation, translation, matrix: uv_matrix::rows(matrix) }
    }

    /// Evaluates an animation at each frame from 0 to the duration, inclusive.
    pub(super) fn sample_every_frame(&self, animation: &Animation) -> impl Iterator<Item = Sample> {
        (0..=self.duration).map(|frame| self.sample(animation, frame.into()))
    }
}

fn uv_at(tracks: &[Track; 3], frame: f64, neutral: f64) -> [f64; 2] {
    [U, V].map(|axis| tracks[axis].value_at(frame).unwrap_or(neutral))
}
