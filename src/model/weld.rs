//! The pass that merges vertices which are equal in every frame and in all that is written.

use super::remap::key_bits;
use super::{Attribute, Geometry, Surface, VertexRemap};
use crate::{Budget, Result};

/// What must be equal, beside the positions, weights and morph targets.
#[derive(Clone, Copy)]
pub struct WeldOptions {
    pub normals: bool,
    pub uvs: bool,
    pub colors: bool,
}

/// Each group of equal vertices keeps its first.
pub fn weld(mut surface: Surface, geometry: &Geometry, options: WeldOptions, budget: &Budget) -> Result<Surface> {
    let _scratch =
        budget.reserve(surface.vertices.len(), VertexRemap::BYTES_PER_VERTEX + size_of::<u32>(), "welding")?;
    let uvs = geometry.uvs.as_ref().filter(|_| options.uvs);
    let all: Vec<_> = (0..surface.vertices.len() as u32).collect();
    let equals = VertexRemap::new(&all, |index| {
        let vertex = surface.vertices[index] as usize;
        let position = geometry.motion_key(Attribute::Position, vertex);
        let normal = options.normals.then(|| geometry.motion_key(Attribute::Normal, vertex));
        let color = options.colors.then_some(surface.colors[index]);
        (position, normal, color, uvs.map(|uvs| key_bits(uvs[vertex])))
    });
    for corner in surface.faces.as_flattened_mut() {
        *corner = equals.group_of[*corner as usize];
    }
    surface.colors = equals.unique.iter().map(|&index| surface.colors[index as usize]).collect();
    surface.vertices = equals.unique.iter().map(|&index| surface.vertices[index as usize]).collect();
    Ok(surface)
}
