//! The vertices of all surfaces in one list: where they are, and how they look.

use std::array;

use glam::Vec3;

use super::Poses;
use crate::budget::Reservation;
use crate::model::{Geometry, Model, OptionalAttributes, Surface, VertexRemap};
use crate::{Budget, Error, ErrorCode, Result};

/// What a difference of 1 between two normals counts for, beside one of 1 in a colour's channel.
const NORMAL_WEIGHT: f32 = 0.15;
/// What a difference of 1 between two UVs counts for. An eighth of the texture away, anything may be painted.
const UV_WEIGHT: f32 = 8.0;

/// Colour, alpha, normal and texture coordinates, each times its weight. What is not written is 0.
pub type Appearance = [f32; 9];

pub struct Vertex {
    pub geometry: u32,
    /// A site is shared by the vertices, of any geometry, that are in one place in every pose. They collapse together,
    /// so no seam or join opens.
    pub site: u32,
    /// A UV group is shared by the vertices of one site and geometry that no UV seam divides.
    pub uv_group: u32,
    pub appearance: Appearance,
}

pub struct Vertices {
    pub all: Vec<Vertex>,
    /// For each surface, the index of its first vertex.
    pub starts: Vec<u32>,
    /// For each site, one of its vertices.
    pub of_sites: Vec<u32>,
    /// For each geometry, whether it has texture coordinates that are written.
    with_uvs: Vec<bool>,
    pub poses: Poses,
    _memory: Reservation,
}

impl Vertices {
    pub fn new(
        surfaces: &[Surface],
        model: &Model,
        poses: Poses,
        written: OptionalAttributes,
        budget: &Budget,
    ) -> Result<Self> {
        let count = poses.positions.len() / poses.count;
        let memory = budget.reserve(count, size_of::<(Vertex, u32)>(), "simplifying")?;
        let _scratch = budget.reserve(count, 2 * VertexRemap::BYTES_PER_VERTEX, "simplifying")?;
        let indices: Vec<_> = (0..index_limit(count)?).collect();
        let sites = VertexRemap::new(&indices, |vertex| {
            bytemuck::cast_slice::<_, u32>(&poses.positions[vertex * poses.count..][..poses.count])
        });

        let mut all = Vec::with_capacity(count);
        let mut starts = Vec::with_capacity(surfaces.len());
        for (index, (surface, geometry)) in surfaces.iter().zip(model.geometries.iter()).enumerate() {
            let start = all.len();
            let site_of = &sites.group_of[start..];
            let uv_groups = VertexRemap::new(&indices[..surface.vertices.len()], |vertex| {
                (site_of[vertex], geometry.uv_key(written, surface.vertices[vertex] as usize))
            });
            starts.push(start as u32);
            all.extend(uv_groups.group_of.iter().enumerate().map(|(vertex, group)| Vertex {
                geometry: index as u32,
                site: site_of[vertex],
                uv_group: start as u32 + group,
                appearance: appearance(surface, geometry, vertex, written),
            }));
        }
        let with_uvs = model.geometries.iter().map(|geometry| written.uvs && geometry.uvs.is_some()).collect();
        Ok(Self { all, starts, with_uvs, of_sites: sites.unique, poses, _memory: memory })
    }

    pub fn get(&self, vertex: u32) -> &Vertex {
        &self.all[vertex as usize]
    }

    pub fn site(&self, vertex: u32) -> u32 {
        self.get(vertex).site
    }

    pub fn has_uvs(&self, vertex: u32) -> bool {
        self.with_uvs[self.get(vertex).geometry as usize]
    }

    pub fn position(&self, vertex: u32, pose: usize) -> Vec3 {
        self.poses.positions[vertex as usize * self.poses.count + pose].into()
    }

    /// A site's position in the first pose.
    pub fn site_position(&self, site: u32) -> Vec3 {
        self.position(self.of_sites[site as usize], 0)
    }

    pub fn triangle(&self, [a, b, c]: [u32; 3], pose: usize) -> [Vec3; 3] {
        [self.position(a, pose), self.position(b, pose), self.position(c, pose)]
    }

    /// The appearance at a point of a face.
    pub fn blend(&self, corners: [u32; 3], weights: [f32; 3]) -> Appearance {
        let [a, b, c] = corners.map(|corner| &self.get(corner).appearance);
        array::from_fn(|index| a[index] * weights[0] + b[index] * weights[1] + c[index] * weights[2])
    }
}

/// The squared difference between two appearances, from 0 for equal ones to 1 for nothing alike.
pub fn contrast(a: &Appearance, b: &Appearance) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().min(1.0)
}

/// A count as a u32, since vertices and faces are numbered so across all surfaces.
pub fn index_limit(count: usize) -> Result<u32> {
    let cause = "there are too many vertices or faces to simplify; choose some with `node`";
    u32::try_from(count).map_err(|_| Error::new(ErrorCode::LimitExceeded, cause))
}

fn appearance(surface: &Surface, geometry: &Geometry, vertex: usize, written: OptionalAttributes) -> Appearance {
    let stored = surface.vertices[vertex] as usize;
    let [red, green, blue, alpha] = surface.colors[vertex].map(|byte| f32::from(byte) / 255.0);
    let normal = geometry.normals.base.get(stored).filter(|_| written.normals);
    let [x, y, z] = normal.map_or([0.0; 3], |normal| normal.map(|value| value * NORMAL_WEIGHT));
    let uvs = geometry.uvs.as_ref().filter(|_| written.uvs);
    let [u, v] = uvs.map_or([0.0; 2], |uvs| uvs[stored].map(|value| value * UV_WEIGHT));
    [red, green, blue, alpha, x, y, z, u, v]
}
