//! BTK to and from glTF's KHR_texture_transform, animated through KHR_animation_pointer.
//!
//! The two build their UV matrices differently, so keys cannot be copied. Either way, the animation is sampled
//! at each frame, restated in the other's terms, fitted with few keys, and held against the original.

mod fit;
mod from_gltf;
mod to_gltf;

use glam::{DAffine2, DVec2};
use serde::{Deserialize, Serialize};

pub use from_gltf::from_gltf;
pub use to_gltf::to_gltf;

use crate::btk::{Animation, Btk};
use crate::budget::Reservation;
use crate::gltf::{Curve, UvTransform};
use crate::{Error, ErrorCode, Result};

/// The most by which an element of the two UV matrices may differ.
const AGREEMENT: f64 = 1e-3;
/// The share of that which one fitted curve may use. It leaves room for the others, and for the way back.
const FIT_TOLERANCE: f64 = 1e-4;
/// What one frame of one animation costs in samples and keys.
const BYTES_PER_FRAME: usize = 512;
/// The properties of a transform, and the numbers in each.
const PROPERTIES: [(&str, usize); 3] = [("offset", 2), ("rotation", 1), ("scale", 2)];

/// What glTF has no place for, kept in a material's `extras` for the way back.
#[derive(Serialize, Deserialize)]
struct Extras {
    btk: Kept,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    slot: u8,
    center: [f32; 3],
    matrix_mode: u32,
    loop_mode: u8,
}

/// A material's transform at rest, and the curves of its [`PROPERTIES`].
struct AnimatedTransform {
    rest: UvTransform,
    curves: [Option<Curve>; 3],
}

impl AnimatedTransform {
    fn at(&self, frame: usize, fps: f64) -> UvTransform {
        let time = (frame as f64 / fps) as f32;
        let value = |property: usize, component| {
            self.curves[property].as_ref().map(|curve| curve.interpolate(curve.locate(time), component))
        };
        let vector = |property| value(property, 0).zip(value(property, 1)).map(DVec2::from);
        let UvTransform { offset, rotation, scale } = self.rest;
        UvTransform {
            offset: vector(0).unwrap_or(offset),
            rotation: value(1, 0).unwrap_or(rotation),
            scale: vector(2).unwrap_or(scale),
        }
    }

    /// Refuses unless this and a BTK's animation give the same matrix at every frame.
    fn check_against(&self, btk: &Btk, animation: &Animation, fps: f64, cause: &str) -> Result<()> {
        let agrees =
            |frame: usize| matrix_at(btk, animation, frame).abs_diff_eq(self.at(frame, fps).matrix(), AGREEMENT);
        match (0..=btk.duration.into()).find(|&frame| !agrees(frame)) {
            Some(frame) => Err(Error::new(ErrorCode::DoesNotFit, cause)
                .at(format_args!("material {:?}, frame {frame}", animation.material_name))),
            None => Ok(()),
        }
    }
}

fn matrix_at(btk: &Btk, animation: &Animation, frame: usize) -> DAffine2 {
    let [a, b, c, d, e, f] = btk.sample(animation, frame as f64).matrix;
    DAffine2::from_cols_array(&[a, d, b, e, c, f])
}

fn reserve_samples(animations: usize, duration: u16, memory: &mut Reservation) -> Result<()> {
    memory.add(animations * (usize::from(duration) + 16), BYTES_PER_FRAME, "sampling every frame")
}

type Restating = fn(DVec2, f64) -> (DVec2, f64);

/// The basic matrix turns and then scales; glTF's scales and then turns the other way. One of these restates a
/// scale and an angle of either as the other's, if any does: for an even scale or none of a turn, for a mirror,
/// and for a quarter turn.
const RESTATINGS: [Restating; 3] = [
    |scale, angle| (scale, -angle),
    |scale, angle| (scale, angle),
    |scale, angle| (DVec2::new(scale.y, scale.x), -angle),
];

/// The way of restating that serves at this frame: `last` while it does, so that the curves stay smooth.
fn best_restating(last: usize, error: impl Fn(usize) -> f64) -> usize {
    if error(last) <= FIT_TOLERANCE {
        last
    } else {
        (0..RESTATINGS.len()).min_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap_or(last)
    }
}

/// The largest difference between two matrices, their offsets aside.
fn linear_difference(a: DAffine2, b: DAffine2) -> f64 {
    (a.matrix2 - b.matrix2).to_cols_array().into_iter().fold(0.0, |most, element| element.abs().max(most))
}
