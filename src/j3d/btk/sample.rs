//! Evaluates an animation as the games do, but with exact sines.

use glam::{DAffine2, DMat2, DVec2};

use super::{Animation, Btk, Key, Track, degrees_per_step};
use crate::math::hermite;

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

impl Track {
    /// The value at `frame`, or `None` if there are no keys. Nothing is extrapolated.
    pub fn value_at(&self, frame: f64) -> Option<f64> {
        self.segment(frame).map(|(from, to)| between(from, to, frame))
    }

    /// The keys around `frame`; one key twice, outside the ends. The search is the games', for unsorted keys too.
    fn segment(&self, frame: f64) -> Option<(Key, Key)> {
        let (&first, &last) = self.keys.first().zip(self.keys.last())?;
        if frame < first.frame {
            return Some((first, first));
        }
        let (mut base, mut len) = (0, self.keys.len());
        while len > 1 {
            let half = len / 2;
            (base, len) = if frame >= self.keys[base + half].frame { (base + half, len - half) } else { (base, half) };
        }
        Some(
            self.keys
                .get(base + 1)
                .filter(|_| frame < last.frame)
                .map_or((last, last), |&next| (self.keys[base], next)),
        )
    }
}

fn between(from: Key, to: Key, frame: f64) -> f64 {
    let span = to.frame - from.frame;
    if span > 0.0 {
        hermite([from.value, to.value], [from.tangent_out, to.tangent_in], span, (frame - from.frame) / span)
    } else {
        from.value
    }
}

impl Btk {
    /// One of this file's animations at `frame`.
    pub fn sample(&self, animation: &Animation, frame: f64) -> Sample {
        let scale = [0, 1].map(|axis| animation.scale[axis].value_at(frame).unwrap_or(1.0));
        let translation = [0, 1].map(|axis| animation.translation[axis].value_at(frame).unwrap_or(0.0));
        let rotation = self.angle(&animation.rotation[2], frame);
        let matrix = self.matrix(animation, scale.into(), rotation.to_radians(), translation.into());
        let [[a, d], [b, e], [c, f]] = matrix.to_cols_array_2d();
        Sample { scale, rotation, translation, matrix: [a, b, c, d, e, f] }
    }

    /// Games interpolate the stored steps, cut the fraction off, shift, and keep 16 bits.
    fn angle(&self, track: &Track, frame: f64) -> f64 {
        let step = degrees_per_step(self.angle_scale);
        let in_steps = |key: Key| key.stored(super::Motion::Rotation, step);
        let steps = track.segment(frame).map_or(0.0, |(from, to)| between(in_steps(from), in_steps(to), frame));
        let shifted = (steps as i64 as i16).checked_shl((self.angle_scale as u8).into()).unwrap_or(0);
        f64::from(shifted) * degrees_per_step(0)
    }

    /// The UV matrix, with the angle in radians.
    pub(crate) fn matrix(&self, animation: &Animation, scale: DVec2, angle: f64, translation: DVec2) -> DAffine2 {
        if self.matrix_mode == Self::MAYA {
            let turn = DMat2::from_angle(-angle);
            let offset = turn * DVec2::new(translation.x - 0.5, 0.5 - translation.y - scale.y) + 0.5;
            return DAffine2::from_mat2_translation(turn * DMat2::from_diagonal(scale), offset);
        }
        let linear = DMat2::from_diagonal(scale) * DMat2::from_angle(angle);
        let center = glam::Vec2::from_slice(&animation.center).as_dvec2();
        DAffine2::from_mat2_translation(linear, translation + (center - linear * center))
    }
}
