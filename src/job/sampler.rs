//! Frames for a caller's own buffers.

use std::fmt::{self, Display};

use crate::bake::{ALL_AXES, Baked, Deformer, FrameSampler};
use crate::export::Scale;
use crate::export::json::NORMAL_LENGTH;
use crate::export::json::entries::full_matrix;
use crate::{Error, ErrorCode, Result};

/// The vertices at one moment, in integers.
///
/// A format of floats allows positions that no i32 holds. They are clamped here, and [`Sampler`] refuses them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// Each vertex's position, in output units.
    pub positions: Vec<[i32; 3]>,
    /// Each vertex's normal, of length 127. Empty without the option `normals`.
    pub normals: Vec<[i32; 3]>,
    /// What `root_motion` took out of the positions.
    pub root_motion: [i32; 3],
}

impl Frame {
    /// `index` must be that of a frame.
    pub(super) fn new(sampler: &mut FrameSampler, index: usize, scale: f64) -> Self {
        let plan = sampler.plan();
        let mut integers = |deformer, scale| {
            let deformed = sampler.doubles(deformer, Some(index), ALL_AXES, scale);
            deformed.vertices().map(|vector| vector.map(round)).collect()
        };
        let positions = integers(&plan.positions, scale);
        let normals = if plan.sampling.normals { integers(&plan.normals, NORMAL_LENGTH) } else { Vec::new() };
        Self { positions, normals, root_motion: (sampler.pose(index).travel * scale).to_array().map(round) }
    }
}

/// Makes any frame of a [`BakedModel`](crate::BakedModel), in any order, with no allocation after the first. Use one
/// sampler for each thread.
///
/// Each buffer must have exactly one element for each vertex, or for each joint. Everything is in the output's axes.
pub struct Sampler<'a> {
    frames: FrameSampler<'a>,
    integer_scale: Scale,
    /// The value of `integer_scale` in output units per glTF unit, once integers have been asked for.
    resolved_scale: Option<f64>,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(baked: &'a Baked, integer_scale: Scale) -> Self {
        Self { frames: FrameSampler::new(baked), integer_scale, resolved_scale: None }
    }

    /// Each vertex's position in glTF units, not rounded.
    pub fn positions(&mut self, frame: usize, out: &mut [[f32; 3]]) -> Result<()> {
        self.deform(&self.frames.plan().positions, frame, 1.0, out, |value| value as f32)
    }

    /// Each vertex's position in output units, as the JSON has it. A frame that does not fit an i32 is refused.
    pub fn integer_positions(&mut self, frame: usize, out: &mut [[i32; 3]]) -> Result<()> {
        let scale = self.scale()?;
        let mut reach: f64 = 0.0;
        self.deform(&self.frames.plan().positions, frame, scale, out, |value| {
            reach = reach.max(value.abs());
            round(value)
        })?;
        check_fits_i32(reach)
    }

    /// Each vertex's normal, of length 1. Normals need the option `normals`.
    pub fn normals(&mut self, frame: usize, out: &mut [[f32; 3]]) -> Result<()> {
        self.deform(self.normal_deformer()?, frame, 1.0, out, |value| value as f32)
    }

    /// Each vertex's normal, of length 127, as the JSON has it. Normals need the option `normals`.
    pub fn integer_normals(&mut self, frame: usize, out: &mut [[i32; 3]]) -> Result<()> {
        self.deform(self.normal_deformer()?, frame, NORMAL_LENGTH, out, round)
    }

    /// For each of the model's joints, `world × inverseBindMatrix`, row by row, in glTF units.
    pub fn joint_matrices(&mut self, frame: usize, out: &mut [[f32; 16]]) -> Result<()> {
        self.check_frame(frame)?;
        check_length(out.len(), self.frames.plan().rig.joints.len(), "joints")?;
        for (matrix, rows) in out.iter_mut().zip(self.frames.pose(frame).joints) {
            *matrix = full_matrix(rows);
        }
        Ok(())
    }

    /// What the option `root_motion` took out of the positions and the joint matrices, in glTF units.
    pub fn root_motion(&mut self, frame: usize) -> Result<[f32; 3]> {
        self.check_frame(frame)?;
        Ok(self.frames.pose(frame).travel.as_vec3().into())
    }

    /// What the option `root_motion` took out, in output units, as the JSON has it.
    pub fn integer_root_motion(&mut self, frame: usize) -> Result<[i32; 3]> {
        self.check_frame(frame)?;
        let travel = self.scale()? * self.frames.pose(frame).travel;
        check_fits_i32(travel.abs().max_element())?;
        Ok(travel.to_array().map(round))
    }

    fn scale(&mut self) -> Result<f64> {
        match self.resolved_scale {
            Some(scale) => Ok(scale),
            None => Ok(*self.resolved_scale.insert(self.integer_scale.resolve(self.frames.plan())?)),
        }
    }

    fn normal_deformer(&self) -> Result<&'a Deformer> {
        let plan = self.frames.plan();
        if !plan.sampling.normals {
            return Err(Error::option("this bake has no normals; set `normals`"));
        }
        Ok(&plan.normals)
    }

    fn deform<T>(
        &mut self,
        deformer: &Deformer,
        frame: usize,
        scale: f64,
        out: &mut [[T; 3]],
        mut convert: impl FnMut(f64) -> T,
    ) -> Result<()> {
        self.check_frame(frame)?;
        check_length(out.len(), deformer.slots.len(), "vertices")?;
        let deformed = self.frames.doubles(deformer, Some(frame), ALL_AXES, scale);
        for (place, vector) in out.iter_mut().zip(deformed.vertices()) {
            *place = vector.map(&mut convert);
        }
        Ok(())
    }

    fn check_frame(&self, frame: usize) -> Result<()> {
        let count = self.frames.plan().timeline.frame_count();
        if frame >= count {
            return Err(Error::option(format_args!("frame {frame} does not exist; there are {count}")));
        }
        Ok(())
    }
}

impl fmt::Debug for Sampler<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Sampler").finish_non_exhaustive()
    }
}

/// `reach` is the largest absolute value that is rounded.
fn check_fits_i32(reach: f64) -> Result<()> {
    if reach.round_ties_even() > f64::from(i32::MAX) {
        return Err(Error::new(
            ErrorCode::DoesNotFit,
            "the frame does not fit an i32; lower the `scale`, or use floats",
        ));
    }
    Ok(())
}

fn check_length(length: usize, needed: usize, what: impl Display) -> Result<()> {
    if length != needed {
        return Err(Error::option(format_args!("the buffer has {length} elements, for {needed} {what}")));
    }
    Ok(())
}

fn round(value: f64) -> i32 {
    value.round_ties_even() as i32
}
