//! The two formulas by which games make a texture matrix.

use glam::{DAffine2, DMat2, DVec2};

pub const U: usize = 0;
pub const V: usize = 1;
pub const W: usize = 2;

/// The matrix mode that selects the basic formula.
pub const DEFAULT_MATRIX_MODE: u32 = 0;
/// The matrix mode that selects Maya's formula.
pub const MAYA_MATRIX_MODE: u32 = 1;
/// The middle of the texture.
pub const DEFAULT_CENTER: [f32; 3] = [0.5; 3];

/// The six numbers of a UV matrix, row by row.
pub fn rows(matrix: DAffine2) -> [f64; 6] {
    let [[a, d], [b, e], [c, f]] = matrix.to_cols_array_2d();
    [a, b, c, d, e, f]
}

/// How a scale, a rotation and a translation make a UV matrix.
#[derive(Clone, Copy)]
pub enum MatrixFormula {
    /// Rotates about `center`, then scales about it, then translates.
    Basic { center: DVec2 },
    /// Scales, translates with V pointing up, then rotates the other way about the middle of the texture.
    Maya,
}

impl MatrixFormula {
    pub fn new(matrix_mode: u32, center: [f32; 3]) -> Self {
        match matrix_mode {
            MAYA_MATRIX_MODE => Self::Maya,
            _ => Self::Basic { center: DVec2::new(center[U].into(), center[V].into()) },
        }
    }

    /// The UV matrix for an `angle` in radians.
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
