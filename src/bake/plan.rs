//! Everything about a bake but its frames.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::deformer::Vectors;
use super::mesh::Mesh;
use super::rig::{Influence, PoseScratch, Rig};
use super::timeline::Timeline;
use super::{ALL_AXES, Bounds, Deformer, extent};
use crate::model::{Attribute, Geometry, Model, Surface};
use crate::{Axes, Budget, Result};

/// The caches of poses and frames together may take this much, or a multiple of the keyframes' bytes if that is more.
const LEAST_CACHE_BYTES: usize = 24 << 20;
const CACHE_BYTES_PER_KEY_BYTE: usize = 6;

/// How a model is sampled.
#[derive(Clone)]
pub struct Sampling {
    pub fps: f64,
    /// Patterns for the clips whose frames are spaced evenly, without the end.
    pub looped: Vec<String>,
    /// Whether a `looped` pattern may match nothing.
    pub is_in_batch: bool,
    /// Whether each clip starts at its first key.
    pub trim: bool,
    pub axes: Axes,
    /// A pattern for the node whose travel is taken out of the frames, or `auto`.
    pub root_motion: Option<String>,
    /// Patterns for the nodes whose world matrices are part of each pose.
    pub sockets: Vec<String>,
    pub apply_mesh_transform: bool,
    /// Whether normals are deformed too. The model must have been loaded with them.
    pub normals: bool,
    /// Whether the model's size is that of its stored positions, and not of its rest pose.
    pub measures_stored_positions: bool,
}

pub struct Plan {
    pub model: Arc<Model>,
    pub sampling: Sampling,
    pub timeline: Timeline,
    pub rig: Rig,
    pub mesh: Mesh,
    pub positions: Deformer,
    /// The deformer of the normals. It has no vertices unless normals are sampled.
    pub normals: Deformer,
    /// The model's bounds at rest, or grown if it is collapsed at rest, in glTF units along the output's axes.
    pub bounds: Bounds,
}

impl Plan {
    /// Lays out a bake, without evaluating a frame. `surfaces` has a surface for each of the model's geometries.
    pub fn new(model: Arc<Model>, surfaces: Vec<Surface>, sampling: Sampling, budget: &Budget) -> Result<Self> {
        let timeline = Timeline::new(&model, &sampling, budget)?;
        let rig = Rig::new(&model, &timeline, &sampling, budget)?;
        let mut rest = Vec::new();
        rig.evaluate(&model, None, &mut PoseScratch::default(), &mut rest);
        let grown = rig.evaluate_grown(&model);
        let is_measured_by_its_mesh =
            model.grown_scales.is_empty() && surfaces.iter().all(|surface| surface.is_complete);
        let mesh = Mesh::new(&model, surfaces, &rig, rig.view(&grown), budget)?;
        let all = 0..mesh.vertex_count();
        let with_normals = if sampling.normals { all.clone() } else { 0..0 };
        let positions = Deformer::new(&model, &mesh, &rig, Attribute::Position, all, budget)?;
        let normals = Deformer::new(&model, &mesh, &rig, Attribute::Normal, with_normals, budget)?;

        let bounds = if is_measured_by_its_mesh {
            let _scratch = budget.reserve(1, positions.scratch_bytes::<f64>(), "the rest pose")?;
            let mut vectors = Vectors::<f64>::default();
            positions.deform(rig.view(&rest), ALL_AXES, 1.0, &mut vectors);
            Bounds::of(vectors.blocks())
        } else {
            extent::model_bounds(&model, &rig, rig.view(&rest), rig.view(&grown), budget)?
        };
        Ok(Self { model, sampling, timeline, rig, mesh, positions, normals, bounds })
    }

    /// A deformer for only some of the vertices.
    pub fn deformer(&self, attribute: Attribute, vertices: Range<usize>, budget: &Budget) -> Result<Deformer> {
        Deformer::new(&self.model, &self.mesh, &self.rig, attribute, vertices, budget)
    }

    /// The extents of `bounds`, in glTF's units and axes.
    pub fn size(&self) -> DVec3 {
        (self.sampling.axes.matrix().transpose() * self.bounds.size()).abs()
    }

    /// The extents by which the model is scaled to a height, in glTF's units and axes.
    pub fn reference_size(&self) -> DVec3 {
        if !self.sampling.measures_stored_positions {
            return self.size();
        }
        let points = self.model.geometries.iter().flat_map(|geometry| &geometry.positions.base);
        points.fold(Bounds::EMPTY, |bounds, &point| bounds.including(point.map(f64::from).into())).size()
    }

    /// An output vertex's geometry, and its index there.
    pub fn source_of(&self, vertex: usize) -> (&Geometry, usize) {
        let origin = self.mesh.origins[vertex];
        (self.model.geometry_of(origin.part as usize), origin.vertex as usize)
    }

    /// A vertex's base colour coordinates; (0, 0) if it has none.
    pub fn uv(&self, vertex: usize) -> [f32; 2] {
        let (geometry, index) = self.source_of(vertex);
        geometry.uvs.as_ref().map_or([0.0; 2], |uvs| uvs[index])
    }

    /// A vertex's stored position, in the output's axes.
    pub fn bind_position(&self, vertex: usize) -> [f32; 3] {
        let (geometry, index) = self.source_of(vertex);
        (self.rig.axes().as_mat3() * Vec3::from(geometry.positions.base[index])).into()
    }

    /// The joints that move a vertex.
    pub fn influences(&self, vertex: usize) -> impl Iterator<Item = Influence> {
        let (geometry, index) = self.source_of(vertex);
        let first_joint = self.rig.bindings[self.mesh.origins[vertex].part as usize].first_joint;
        let (joints, weights) = geometry.influences_of(index);
        joints
            .iter()
            .zip(weights)
            .map(move |(&joint, &weight)| Influence { joint: first_joint + joint as usize, weight })
    }

    /// A vertex's strongest joints, the strongest first, with weights that sum to 1.
    pub fn strongest_influences(&self, vertex: usize) -> [Influence; 4] {
        let mut slots = [Influence::UNUSED; 4];
        for influence in self.influences(vertex) {
            if let Some(rank) = slots.iter().position(|slot| influence.weight > slot.weight) {
                slots[rank..].rotate_right(1);
                slots[rank] = influence;
            }
        }
        let total: f64 = slots.iter().map(|slot| slot.weight).sum();
        slots.map(|slot| Influence { weight: slot.weight / total, ..slot })
    }

    /// What the caches of frames may take together. It grows with the model, but not with the number of frames.
    pub fn cache_bytes(&self) -> usize {
        let curves = self.model.clips.iter().flat_map(|clip| &clip.tracks).map(|track| &track.curve);
        let key_bytes: usize = curves.map(|curve| size_of_val(&curve.times[..]) + size_of_val(&curve.values[..])).sum();
        LEAST_CACHE_BYTES.max(key_bytes.saturating_mul(CACHE_BYTES_PER_KEY_BYTE))
    }

    /// The bytes that one thread needs to make frames in numbers of type `T`.
    pub fn scratch_bytes<T>(&self) -> usize {
        self.rig.scratch_bytes() + self.positions.scratch_bytes::<T>().max(self.normals.scratch_bytes::<T>())
    }
}
