//! A sampler's keyframes, and the values between them.

use glam::{DQuat, DVec3, DVec4};
use serde::{Deserialize, Serialize};

use crate::math::hermite;

/// How a value changes from one keyframe to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    /// In a straight line, or for a rotation along the shorter arc.
    #[default]
    Linear,
    /// Not at all until the next keyframe.
    Step,
    /// Along a Hermite spline.
    CubicSpline,
}

impl Interpolation {
    /// How many values a keyframe stores: a cubic spline has two tangents beside each value.
    pub fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

/// At least one keyframe. All are finite, and in the order of their times.
#[derive(Clone)]
pub struct Curve {
    pub times: Vec<f32>,
    /// For each key its value; for a cubic spline its incoming tangent, value and outgoing tangent.
    pub values: Vec<f32>,
    /// The numbers in one value.
    pub width: usize,
    pub interpolation: Interpolation,
}

/// A time on a curve.
#[derive(Clone, Copy)]
pub struct KeyPosition {
    /// The last key at or before the time.
    pub key: usize,
    /// How far the time is from `key` towards the next key, from 0 up to 1.
    pub fraction: f64,
}

impl Curve {
    #[inline]
    pub fn locate(&self, time: f32) -> KeyPosition {
        let key = self.times.partition_point(|&key_time| key_time <= time).saturating_sub(1);
        let is_between_keys = key + 1 < self.times.len() && time > self.times[key];
        if !is_between_keys || self.interpolation == Interpolation::Step {
            return KeyPosition { key, fraction: 0.0 };
        }
        KeyPosition { key, fraction: (f64::from(time) - f64::from(self.times[key])) / self.seconds_after(key) }
    }

    /// A key for sharing work: curves with equal timing [locate](Curve::locate) every time alike.
    pub fn timing(&self) -> (&[u32], bool) {
        (bytemuck::cast_slice(&self.times), self.interpolation == Interpolation::Step)
    }

    /// The time from `key` to the next.
    fn seconds_after(&self, key: usize) -> f64 {
        f64::from(self.times[key + 1]) - f64::from(self.times[key])
    }

    /// One number of a key's value.
    #[inline]
    pub fn value(&self, key: usize, component: usize) -> f64 {
        let row = if self.interpolation == Interpolation::CubicSpline { 3 * key + 1 } else { key };
        self.values[row * self.width + component].into()
    }

    /// One number of the value at a time.
    #[inline]
    pub fn interpolate(&self, at: KeyPosition, component: usize) -> f64 {
        let from = self.value(at.key, component);
        if at.fraction == 0.0 {
            return from;
        }
        let to = self.value(at.key + 1, component);
        match self.interpolation {
            Interpolation::CubicSpline => self.spline([from, to], at, component),
            _ => from + (to - from) * at.fraction,
        }
    }

    /// The cubic between two `values`, with the tangents of the keys around `at`.
    fn spline(&self, values: [f64; 2], at: KeyPosition, component: usize) -> f64 {
        let stored = |row: usize| f64::from(self.values[row * self.width + component]);
        let outgoing = stored(3 * at.key + 2);
        let incoming = stored(3 * (at.key + 1));
        hermite(values, [outgoing, incoming], self.seconds_after(at.key), at.fraction)
    }

    /// The curve of one number of the values.
    pub fn component(&self, component: usize) -> Self {
        let values = self.values.iter().skip(component).step_by(self.width).copied().collect();
        Self { times: self.times.clone(), values, width: 1, interpolation: self.interpolation }
    }

    /// Adds a last key, up to which the value stays as it ends.
    pub fn hold_until(&mut self, time: f32) {
        let key_numbers = self.width * self.interpolation.values_per_key();
        let last_key = self.values.len() - key_numbers;
        self.times.push(time);
        self.values.extend_from_within(last_key..);
        if self.interpolation == Interpolation::CubicSpline {
            // The outgoing tangent of the old last key, and the incoming one of the new.
            self.values[last_key + 2 * self.width..][..2 * self.width].fill(0.0);
        }
    }

    /// The value of a translation or a scale at a time.
    #[inline]
    pub fn vector(&self, at: KeyPosition) -> DVec3 {
        DVec3::new(self.interpolate(at, 0), self.interpolate(at, 1), self.interpolate(at, 2))
    }

    /// The keys of a translation or a scale.
    pub fn vector_keys(&self) -> impl Iterator<Item = DVec3> {
        (0..self.times.len()).map(|key| self.vector(KeyPosition { key, fraction: 0.0 }))
    }

    /// A rotation's key, of unit length.
    #[inline(always)]
    pub fn rotation_key(&self, key: usize) -> DQuat {
        let value = |component| self.value(key, component);
        unit_rotation(DQuat::from_xyzw(value(0), value(1), value(2), value(3)))
    }

    /// The value of a rotation at a time, of unit length.
    #[inline]
    pub fn rotation(&self, at: KeyPosition) -> DQuat {
        self.rotation_between(self.rotation_keys_around(at), at)
    }

    /// The rotation keys before and after a time. If the time is on a key, both are that key.
    #[inline(always)]
    pub fn rotation_keys_around(&self, at: KeyPosition) -> [DQuat; 2] {
        let from = self.rotation_key(at.key);
        let to = if at.fraction == 0.0 { from } else { self.rotation_key(at.key + 1) };
        [from, to]
    }

    /// Interpolates between the keys that [`Curve::rotation_keys_around`] gave.
    #[inline(always)]
    pub fn rotation_between(&self, [from, to]: [DQuat; 2], at: KeyPosition) -> DQuat {
        if at.fraction == 0.0 {
            return from;
        }
        if self.interpolation != Interpolation::CubicSpline {
            return unit_rotation(slerp(from, to, at.fraction));
        }
        let spline = |component: usize| self.spline([from, to].map(|end| end.to_array()[component]), at, component);
        unit_rotation(DQuat::from_array([0, 1, 2, 3].map(spline)))
    }
}

/// Normalizes a quaternion. One of zero length becomes the identity.
#[inline(always)]
pub fn unit_rotation(rotation: DQuat) -> DQuat {
    DVec4::from(rotation).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

/// Interpolates two rotations along the shorter arc. The result is not yet of unit length.
///
/// Keys are usually close together. Then Taylor series take the place of all trigonometry, and are good to 1e-9.
#[inline(always)]
fn slerp(from: DQuat, to: DQuat, t: f64) -> DQuat {
    /// The squared distance between two quaternions that are a turn of 23° apart.
    const SERIES_LIMIT: f64 = 0.04;
    let to = if from.dot(to) < 0.0 { -to } else { to };
    let chord_squared = (to - from).length_squared();
    if chord_squared > SERIES_LIMIT {
        return from.slerp(to, t);
    }
    // The series of (2 asin(chord / 2))².
    let angle_squared = chord_squared * (1.0 + chord_squared * (1.0 / 12.0 + chord_squared * (1.0 / 90.0)));
    // The series of sin(t × angle) / angle.
    let weight = |t: f64| {
        let x_squared = t * t * angle_squared;
        t * (1.0 - x_squared * (1.0 / 6.0 - x_squared * (1.0 / 120.0 - x_squared * (1.0 / 5040.0))))
    };
    from * weight(1.0 - t) + to * weight(t)
}
