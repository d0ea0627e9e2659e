//! The texture: a row for each frame of each block of vertices, first the offsets and then the normals.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use super::grid::Grid;
use super::info::{BLENDER_AXES, BlenderAxis, Remap};
use crate::bake::{ALL_AXES, Baked, Deformer, FrameSampler};
use crate::budget::Reservation;
use crate::export::engine::flat_normal;
use crate::export::write::exr::{Line, Texels};
use crate::model::Attribute;
use crate::{Budget, Result};

/// A flat face's three vertices are consecutive, so their indices differ by at most this.
const FACE_REACH: usize = 2;

pub struct Texture {
    pub frames: Range<usize>,
    pub remap: Remap,
    pub scale: f64,
    pub bands: Arc<[Band]>,
}

/// One attribute of the vertices of one block.
pub struct Band {
    deformer: Deformer,
    /// For each texel of a row, its index among the deformer's slots and, after those, the flat faces.
    columns: Vec<u32>,
    /// For each channel and slot, what the texel is measured from: the mesh's own vertex, or 0 for a normal.
    origins: [Vec<f64>; 3],
    flat_faces: Option<FlatFaces>,
    _memory: Reservation,
}

/// The faces whose normals come from their positions in each frame.
struct FlatFaces {
    positions: Deformer,
    /// Each face's corners, as slots of `positions`.
    corners: Vec<[u32; 3]>,
}

/// The texture's bands, from the top down.
pub fn bands(baked: &Baked, grid: Grid, scale: f64, budget: &Budget) -> Result<Arc<[Band]>> {
    let attributes = [Some(Attribute::Position), grid.has_normals.then_some(Attribute::Normal)];
    let mut bands = Vec::new();
    for attribute in attributes.into_iter().flatten() {
        for block in 0..grid.blocks() {
            bands.push(Band::new(baked, attribute, grid.vertices_of(block), scale, budget)?);
        }
    }
    Ok(bands.into())
}

impl Band {
    fn new(baked: &Baked, attribute: Attribute, vertices: Range<usize>, scale: f64, budget: &Budget) -> Result<Self> {
        let deformer = baked.plan.deformer(attribute, vertices.clone(), budget)?;
        let bytes = deformer.scratch_bytes::<f64>() + 4 * size_of_val(&deformer.slots[..]);
        let memory = budget.reserve(1, bytes, "the texture")?;
        let mut sampler = FrameSampler::new(baked);
        let rest = sampler.doubles(&deformer, None, ALL_AXES, scale).vectors;
        let origins = BLENDER_AXES.map(|BlenderAxis { ours, .. }| match attribute {
            Attribute::Position => rest.axis(ours).iter().map(|&value| f64::from(value as f32)).collect(),
            Attribute::Normal => vec![0.0; rest.axis(ours).len()],
        });
        let columns = deformer.slots.iter().rev().copied().collect();
        let mut band = Self { deformer, columns, origins, flat_faces: None, _memory: memory };
        let mesh = &baked.plan.mesh;
        if attribute == Attribute::Normal && vertices.clone().any(|vertex| mesh.flat_face_of(vertex).is_some()) {
            band.use_flat_faces(baked, vertices, budget)?;
        }
        Ok(band)
    }

    fn use_flat_faces(&mut self, baked: &Baked, vertices: Range<usize>, budget: &Budget) -> Result<()> {
        let mesh = &baked.plan.mesh;
        let first = vertices.start.saturating_sub(FACE_REACH);
        let end = mesh.vertex_count().min(vertices.end + FACE_REACH);
        let positions = baked.plan.deformer(Attribute::Position, first..end, budget)?;
        let slot_count = self.origins[0].len();
        let mut corners = Vec::new();
        for (column, vertex) in self.columns.iter_mut().zip(vertices.rev()) {
            let Some(face) = mesh.flat_face_of(vertex) else { continue };
            let slots = face.map(|corner| positions.slots[corner as usize - first]);
            if corners.last() != Some(&slots) {
                corners.push(slots);
            }
            *column = (slot_count + corners.len() - 1) as u32;
        }
        self.flat_faces = Some(FlatFaces { positions, corners });
        Ok(())
    }
}

impl FlatFaces {
    fn normals(&self, sampler: &mut FrameSampler, frame: usize) -> Vec<DVec3> {
        let vectors = sampler.doubles(&self.positions, Some(frame), ALL_AXES, 1.0).vectors;
        let position = |slot: u32| DVec3::from([0, 1, 2].map(|axis| vectors.axis(axis)[slot as usize]));
        self.corners.iter().map(|corners| flat_normal(corners.map(position))).collect()
    }
}

impl Texels for Texture {
    fn row(&self, sampler: &mut FrameSampler, row: usize, line: &mut Line) {
        let band = &self.bands[row / self.frames.len()];
        let frame = self.frames.start + row % self.frames.len();
        let is_normal = band.deformer.attribute() == Attribute::Normal;
        let flat_normals = band.flat_faces.as_ref().map_or(Vec::new(), |faces| faces.normals(sampler, frame));
        let scale = if is_normal { 1.0 } else { self.scale };
        let vectors = sampler.doubles(&band.deformer, Some(frame), ALL_AXES, scale).vectors;
        for channel in [2, 1, 0] {
            let BlenderAxis { ours, sign } = BLENDER_AXES[channel];
            let low = if is_normal { -1.0 } else { f64::from(self.remap.min[channel]) };
            let high = if is_normal { 1.0 } else { f64::from(self.remap.max[channel]) };
            let gain = sign / (high - low);
            let bias = -low / (high - low);
            let texel = |offset: f64| ((offset * gain + bias) as f32).clamp(0.0, 1.0);

            let slots = vectors.axis(ours).iter().zip(&band.origins[channel]);
            let mut texels: Vec<_> = slots.map(|(value, origin)| texel(value - origin)).collect();
            texels.extend(flat_normals.iter().map(|normal| texel(normal[ours])));
            line.channel(&texels, &band.columns);
        }
    }
}
