//! One orthographic camera that fits all the frames of a picture.

use glam::{DMat3, DVec3, Vec3};

use crate::View;

/// The part of a frame's side that the motion fills.
const FILL: f64 = 0.92;
// The three-quarter view, in degrees.
const YAW: f64 = 35.0;
const PITCH: f64 = 15.0;

/// Turns the model so that X runs to the right, Y up, and Z towards the viewer.
pub fn rotation(view: View) -> DMat3 {
    let (yaw, pitch) = match view {
        View::ThreeQuarter => (YAW, PITCH),
        View::Front => (0.0, 0.0),
        View::Side => (90.0, 0.0),
    };
    DMat3::from_rotation_x(pitch.to_radians()) * DMat3::from_rotation_y(-yaw.to_radians())
}

pub struct Camera {
    matrix: DMat3,
    offset: DVec3,
}

impl Camera {
    /// `min` and `max` bound all that is drawn, after `rotation`. `side` is the picture's side, in samples.
    pub fn fitting(rotation: DMat3, min: DVec3, max: DVec3, side: usize) -> Self {
        let size = max - min;
        let zoom = FILL * side as f64 / size.x.max(size.y).max(1.0);
        // A picture's rows run downwards.
        let to_samples = DMat3::from_diagonal(DVec3::new(zoom, -zoom, zoom));
        let middle = DVec3::new(side as f64, side as f64, 0.0) / 2.0;
        Self { matrix: to_samples * rotation, offset: middle - to_samples * ((min + max) / 2.0) }
    }

    /// X and Y in samples from the top left corner, and Z towards the viewer at the same scale.
    #[inline]
    pub fn project(&self, point: [i32; 3]) -> Vec3 {
        (self.matrix * DVec3::from(point.map(f64::from)) + self.offset).as_vec3()
    }
}
