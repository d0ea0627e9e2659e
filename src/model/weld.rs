//! The pass that merges vertices which are equal in every frame and in all that is written, and drops unused ones.

use super::remap::key_bits;
use super::{Attribute, Geometry, OptionalAttributes, Surface, VertexRemap};
use crate::{Budget, Result};

/// What must be equal for two vertices to be merged, beside the positions, weights and morph targets.
#[derive(Clone, Copy)]
pub struct WeldOptions {
    /// With the materials, every UV set and the model's own vertex colours count.
    pub written: OptionalAttributes,
    pub colors: bool,
}

/// Merges each group of equal vertices into the first of them.
pub fn weld(surface: &mut Surface, geometry: &Geometry, options: WeldOptions, budget: &Budget) -> Result<()> {
    let count = surface.vertices.len();
    let _scratch = budget.reserve(count, VertexRemap::BYTES_PER_VERTEX + 3 * size_of::<u32>(), "welding")?;
    let used = used_vertices(surface, geometry);
    let equals = VertexRemap::new(&used, |index| {
        let vertex = surface.vertices[index] as usize;
        let position = geometry.motion_key(Attribute::Position, vertex);
        let normal = options.written.normals.then(|| geometry.motion_key(Attribute::Normal, vertex));
        let color = options.colors.then_some(surface.colors[index]);
        let own_color = options.written.materials.then(|| key_bits(geometry.own_color(vertex)));
        (position, normal, color, own_color, geometry.uv_key(options.written, vertex))
    });
    let mut groups = vec![0; count];
    for (&index, &group) in used.iter().zip(&equals.group_of) {
        groups[index as usize] = group;
    }
    surface.is_complete &= used.len() == count;
    surface.renumber(&equals.unique, |index| groups[index as usize]);
    Ok(())
}

/// The vertices of a surface that a face, a line or a point uses, in rising order.
fn used_vertices(surface: &Surface, geometry: &Geometry) -> Vec<u32> {
    let is_loose = |&vertex: &u32| geometry.in_points_or_lines.get(vertex as usize) == Some(&true);
    let mut is_used: Vec<_> = surface.vertices.iter().map(is_loose).collect();
    for &corner in surface.faces.as_flattened() {
        is_used[corner as usize] = true;
    }
    (0..is_used.len() as u32).filter(|&index| is_used[index as usize]).collect()
}
