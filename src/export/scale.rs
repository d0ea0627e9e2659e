//! How many output units a glTF unit becomes.

use crate::bake::Plan;
use crate::{BakeOptions, Error, ErrorCode, Result};

const DEFAULT_HEIGHT: f64 = 2048.0;
/// The scale of a model that has no extent.
const SCALE_OF_A_POINT: f64 = 128.0;
/// A model is flat if its height is less than this part of its longest extent. Then that extent counts as its height.
const FLAT_RATIO: f64 = 1e-3;

#[derive(Clone, Copy)]
pub enum Scale {
    /// Output units per glTF unit.
    Fixed(f64),
    /// The model's height in output units.
    Height(f64),
}

impl Scale {
    /// The scale that the options give, or else the default height of integer frames.
    pub fn of(options: &BakeOptions) -> Self {
        options.scale.map_or(Self::Height(options.target.unwrap_or(DEFAULT_HEIGHT)), Self::Fixed)
    }

    /// Output units per glTF unit. It is exactly an f32, since that is what documents state.
    pub fn resolve(self, plan: &Plan) -> Result<f64> {
        let scale = match (self, height(plan)) {
            (Self::Fixed(scale), _) => scale,
            (Self::Height(_), 0.0) => SCALE_OF_A_POINT,
            (Self::Height(target), height) => target / height,
        };
        if !(scale as f32).is_normal() {
            let cause = format!("a scale of {scale:e} is past what a float holds; give another `target` or `scale`");
            return Err(Error::new(ErrorCode::DoesNotFit, cause));
        }
        Ok(f64::from(scale as f32))
    }
}

/// The error of a simplified model, as a part of its height.
pub fn relative_error(plan: &Plan) -> Option<f32> {
    let height = height(plan);
    plan.mesh.error.map(|error| if height > 0.0 { ((error / height) as f32).min(f32::MAX) } else { 0.0 })
}

/// The height by which the model is scaled, in glTF units.
pub fn height(plan: &Plan) -> f64 {
    let size = plan.reference_size();
    if size.y < size.max_element() * FLAT_RATIO { size.max_element() } else { size.y }
}
