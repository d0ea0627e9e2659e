//! Frames for a caller's own buffers.

use std::fmt::Display;

use crate::bake::{ALL_AXES, Baked, Deformer, FrameSampler};
use crate::export::json::NORMAL_LENGTH;
use crate::export::json::entries::full_matrix;
use crate::{Error, Result};

/// Makes any frame of a [`Bake`](crate::Bake), in any order, with no allocation after the first. Use one for each thread.
///
/// Each buffer must have exactly one element for each vertex, or for each joint. All is in the output's axes.
pub struct Sampler<'a> {
    frames: FrameSampler<'a>,
    /// Output units per glTF unit.
    scale: f64,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(baked: &'a Baked, scale: f64) -> Self {
        Self { frames: FrameSampler::new(baked), scale }
    }

    /// In glTF units, not rounded.
    pub fn positions(&mut self, frame: usize, out: &mut [[f32; 3]]) -> Result<()> {
        self.deform(&self.frames.plan().positions, frame, 1.0, out, |value| value as f32)
    }

    /// In output units, as the JSON has them.
    pub fn integer_positions(&mut self, frame: usize, out: &mut [[i32; 3]]) -> Result<()> {
        self.deform(&self.frames.plan().positions, frame, self.scale, out, round)
    }

    /// Of length 1. They need the option `normals`.
    pub fn normals(&mut self, frame: usize, out: &mut [[f32; 3]]) -> Result<()> {
        self.deform(self.normal_deformer()?, frame, 1.0, out, |value| value as f32)
    }

    /// Of length 127, as the JSON has them. They need the option `normals`.
    pub fn integer_normals(&mut self, frame: usize, out: &mut [[i32; 3]]) -> Result<()> {
        self.deform(self.normal_deformer()?, frame, NORMAL_LENGTH, out, round)
    }

    /// For each of [`Bake::joints`](crate::Bake::joints), `world × inverseBindMatrix`, row by row, in glTF units.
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

    /// The same in output units, as the JSON has it.
    pub fn integer_root_motion(&mut self, frame: usize) -> Result<[i32; 3]> {
        self.check_frame(frame)?;
        Ok((self.frames.pose(frame).travel * self.scale).to_array().map(round))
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
        convert: impl Fn(f64) -> T,
    ) -> Result<()> {
        self.check_frame(frame)?;
        check_length(out.len(), deformer.slots.len(), "vertices")?;
        let deformed = self.frames.doubles(deformer, Some(frame), ALL_AXES, scale);
        for (place, vector) in out.iter_mut().zip(deformed.vertices()) {
            *place = vector.map(&convert);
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

fn check_length(length: usize, needed: usize, what: impl Display) -> Result<()> {
    if length != needed {
        return Err(Error::option(format_args!("the buffer has {length} elements, for {needed} {what}")));
    }
    Ok(())
}

fn round(value: f64) -> i32 {
    value.round_ties_even() as i32
}
