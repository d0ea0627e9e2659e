//! Converts a scale and a rotation between a BTK's convention and glTF's.
//!
//! The basic matrix rotates and then scales. glTF's scales and then rotates the other way, as Maya's does. So the basic
//! matrix and glTF's can be equal only in the cases of [`SrtConversion`]. Each of those is its own inverse.

use glam::{DAffine2, DVec2};

use super::FIT_TOLERANCE;
use crate::j3d::uv_matrix::MatrixFormula;

#[derive(Clone, Copy)]
pub struct ScaleRotation {
    pub scale: DVec2,
    /// The rotation in radians.
    pub angle: f64,
}

#[derive(Clone, Copy)]
enum SrtConversion {
    /// Fits a uniform scale, or no rotation.
    NegateAngle,
    /// Fits a uniform scale that mirrors.
    KeepAngle,
    /// Fits a quarter turn.
    SwapAxes,
}

impl SrtConversion {
    const ALL: [Self; 3] = [Self::NegateAngle, Self::KeepAngle, Self::SwapAxes];

    fn apply(self, ScaleRotation { scale, angle }: ScaleRotation) -> ScaleRotation {
        match self {
            Self::NegateAngle => ScaleRotation { scale, angle: -angle },
            Self::KeepAngle => ScaleRotation { scale, angle },
            Self::SwapAxes => ScaleRotation { scale: DVec2::new(scale.y, scale.x), angle: -angle },
        }
    }
}

/// Converts the frames of one animation in order. It keeps a conversion while that fits, so that curves stay smooth.
pub struct SrtConverter {
    formula: MatrixFormula,
    conversion: SrtConversion,
}

impl SrtConverter {
    /// `formula` is that of the BTK, whether it is the source or the target.
    pub fn new(formula: MatrixFormula) -> Self {
        Self { formula, conversion: SrtConversion::NegateAngle }
    }

    /// The target's scale and rotation that come nearest to `source_matrix`, its offset aside.
    pub fn convert(
        &mut self,
        source: ScaleRotation,
        source_matrix: DAffine2,
        target_matrix: impl Fn(ScaleRotation) -> DAffine2,
    ) -> ScaleRotation {
        if matches!(self.formula, MatrixFormula::Maya) {
            return source;
        }
        let error =
            |conversion: SrtConversion| linear_difference(target_matrix(conversion.apply(source)), source_matrix);
        let still_fits = error(self.conversion) <= FIT_TOLERANCE;
        if !still_fits {
            let best = SrtConversion::ALL.into_iter().min_by(|&a, &b| error(a).total_cmp(&error(b)));
            self.conversion = best.unwrap_or(self.conversion);
        }
        self.conversion.apply(source)
    }
}

/// The largest difference between the elements of two matrices, their offsets aside.
fn linear_difference(a: DAffine2, b: DAffine2) -> f64 {
    let differences = (a.matrix2 - b.matrix2).to_cols_array();
    differences.into_iter().map(f64::abs).fold(0.0, f64::max)
}
