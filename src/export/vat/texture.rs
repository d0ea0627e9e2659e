//! The texture: a row for each frame of each block of vertices, first the offsets and then the normals.

use std::ops::Range;
use std::sync::Arc;

use super::SCALE;
use super::grid::Grid;
use super::info::{BLENDER_AXES, BlenderAxis, Remap};
use crate::bake::{ALL_AXES, Baked, Deformed, Deformer, FrameSampler, Plan};
use crate::budget::Reservation;
use crate::export::files::{ClipGroup, ScriptedFile};
use crate::export::write::exr;
use crate::export::write::script::Script;
use crate::model::Attribute;
use crate::{Budget, Result};

pub struct Texture {
    pub group: ClipGroup,
    pub grid: Grid,
    pub remap: Remap,
    pub bands: Arc<[Band]>,
}

/// One attribute of the vertices of one block.
pub struct Band {
    deformer: Deformer,
    /// The slot of each texel in a row.
    columns: Vec<u32>,
    /// For each channel and slot, what the texel is measured from: the mesh's own vertex, or 0 for a normal.
    origins: [Vec<f64>; 3],
    _memory: Reservation,
}

pub fn size(grid: Grid) -> usize {
    exr::header(grid.width, grid.height()).len() + grid.height() * exr::row_bytes(grid.width)
}

/// From the top of the texture down.
pub fn bands(baked: &Baked, grid: Grid, budget: &Budget) -> Result<Arc<[Band]>> {
    let mut bands = Vec::new();
    for attribute in [Attribute::Position, Attribute::Normal] {
        for block in 0..grid.blocks() {
            bands.push(Band::new(baked, attribute, grid.vertices_of(block), budget)?);
        }
    }
    Ok(bands.into())
}

impl Band {
    fn new(baked: &Baked, attribute: Attribute, vertices: Range<usize>, budget: &Budget) -> Result<Self> {
        let deformer = baked.plan.deformer(attribute, vertices, budget)?;
        let memory =
            budget.reserve(1, deformer.scratch_bytes::<f64>() + size_of_val(&deformer.slots[..]), "the texture")?;
        let mut sampler = FrameSampler::new(baked);
        let rest = sampler.doubles(&deformer, None, ALL_AXES, SCALE).vectors;
        let origins = BLENDER_AXES.map(|BlenderAxis { ours, .. }| match attribute {
            Attribute::Position => rest.axis(ours).iter().map(|&value| f64::from(value as f32)).collect(),
            Attribute::Normal => vec![0.0; rest.axis(ours).len()],
        });
        let columns = deformer.slots.iter().rev().copied().collect();
        Ok(Self { deformer, columns, origins, _memory: memory })
    }

    /// One channel of one frame, by slot, from 0 to 1.
    fn texels(&self, frame: &Deformed<f64>, channel: usize, remap: &Remap) -> Vec<f32> {
        let BlenderAxis { ours, sign } = BLENDER_AXES[channel];
        let (low, high) = match self.deformer.attribute() {
            Attribute::Position => (f64::from(remap.min[channel]), f64::from(remap.max[channel])),
            Attribute::Normal => (-1.0, 1.0),
        };
        let gain = sign / (high - low);
        let bias = -low / (high - low);
        let values = frame.vectors.axis(ours).iter().zip(&self.origins[channel]);
        values.map(|(value, origin)| (((value - origin) * gain + bias) as f32).clamp(0.0, 1.0)).collect()
    }
}

impl ScriptedFile for Texture {
    fn name(&self) -> String {
        format!("{}_vat.exr", self.group.stem)
    }

    fn script<'a>(&'a self, _: &'a Plan) -> Script<'a> {
        let Grid { width, frames: rows_per_band, .. } = self.grid;
        let frames = &self.group.range.frames;
        let mut script = Script::default();
        script.tail.push(exr::header(width, self.grid.height()));
        for (index, band) in self.bands.iter().enumerate() {
            script.frames(frames.clone(), exr::row_bytes(width), move |sampler, out, frame| {
                let deformed = sampler.doubles(&band.deformer, Some(frame), ALL_AXES, SCALE);
                let row = index * rows_per_band + frame - frames.start;
                exr::row(out, row, width, &band.columns, |channel| band.texels(&deformed, channel, &self.remap));
            });
        }
        script
    }
}
