//! What is written of a geometry, apart from its motion.

use glam::Vec4;

use super::Geometry;
use super::color::{Colors, to_srgb_byte};
use crate::budget::Reservation;
use crate::{Budget, ColorSpace, Result};

/// Red, green, blue and alpha.
pub type Rgba = [u8; 4];

const BYTES_PER_VERTEX: usize = size_of::<(u32, Rgba)>();
const BYTES_PER_FACE: usize = size_of::<([u32; 3], Rgba)>();

/// The vertices, faces and colours of a geometry that are written. Passes change this, and never the geometry.
pub struct Surface {
    /// Which of the geometry's vertices are written.
    pub vertices: Vec<u32>,
    /// The triangles, whose corners are indices into `vertices`.
    pub faces: Vec<[u32; 3]>,
    /// A colour for each of `vertices`.
    pub colors: Vec<Rgba>,
    /// A colour for each face. Empty unless face colours are written.
    pub face_colors: Vec<Rgba>,
    /// Whether every vertex of the geometry, or one equal to it, is written. Then the two have the same bounds.
    pub is_complete: bool,
    /// Whether each face has three vertices of its own, in the order of the faces.
    pub is_flat: bool,
    /// If the surface was simplified, the farthest that a removed vertex is from it, in glTF units.
    pub error: Option<f64>,
    memory: Reservation,
}

#[derive(Clone, Copy)]
pub struct SurfaceOptions {
    pub color_space: ColorSpace,
    pub face_colors: bool,
    /// Whether fully transparent faces stay, as they must in an output that has the textures themselves.
    pub keeps_clear_faces: bool,
}

impl Surface {
    /// All the vertices of a geometry, and its faces that are not clear, with their colours as bytes.
    pub fn new(geometry: &Geometry, colors: &Colors, options: SurfaceOptions, budget: &Budget) -> Result<Self> {
        let mut memory = budget.reserve(geometry.vertex_count(), BYTES_PER_VERTEX, "the vertices")?;
        memory.add(geometry.faces.len(), BYTES_PER_FACE, "the faces")?;
        let encode = |color: Vec4| encode(color, options.color_space);
        let is_kept = |&face: &usize| options.keeps_clear_faces || colors.clear_faces.get(face) != Some(&true);
        let kept = (0..geometry.faces.len()).filter(is_kept);
        Ok(Self {
            vertices: (0..geometry.vertex_count() as u32).collect(),
            faces: kept.clone().map(|face| geometry.faces[face]).collect(),
            colors: colors.vertices.iter().copied().map(encode).collect(),
            face_colors: if options.face_colors {
                kept.map(|face| encode(colors.faces[face])).collect()
            } else {
                Vec::new()
            },
            is_complete: true,
            is_flat: false,
            error: None,
            memory,
        })
    }

    /// Keeps only the vertices that `kept` lists, in rising order. `new_index` renumbers each face's corners.
    pub(super) fn renumber(&mut self, kept: &[u32], new_index: impl Fn(u32) -> u32) {
        self.memory.release(self.vertices.len() - kept.len(), BYTES_PER_VERTEX);
        self.colors = kept.iter().map(|&index| self.colors[index as usize]).collect();
        self.vertices = kept.iter().map(|&index| self.vertices[index as usize]).collect();
        for corner in self.faces.as_flattened_mut() {
            *corner = new_index(*corner);
        }
    }

    /// The pass that gives each face vertices of its own, so that they can have its normal.
    pub fn flatten(&mut self) -> Result<()> {
        let corners = self.faces.as_flattened();
        self.memory.add(corners.len(), BYTES_PER_VERTEX, "the vertices of flat faces")?;
        self.memory.release(self.vertices.len(), BYTES_PER_VERTEX);
        self.colors = corners.iter().map(|&corner| self.colors[corner as usize]).collect();
        self.vertices = corners.iter().map(|&corner| self.vertices[corner as usize]).collect();
        for (corner, index) in self.faces.as_flattened_mut().iter_mut().zip(0..) {
            *corner = index;
        }
        self.is_complete = false;
        self.is_flat = true;
        Ok(())
    }

    /// The pass that appends a reversed copy of each face, for a runtime that always culls back faces.
    pub fn add_back_faces(&mut self) -> Result<()> {
        self.memory.add(self.faces.len(), BYTES_PER_FACE, "the back faces")?;
        let count = self.faces.len();
        self.faces.extend_from_within(..);
        self.faces[count..].iter_mut().for_each(|face| face.swap(1, 2));
        self.face_colors.extend_from_within(..);
        Ok(())
    }
}

fn encode(color: Vec4, color_space: ColorSpace) -> Rgba {
    let linear_byte = |channel: f32| (channel * 255.0).round_ties_even() as u8;
    let [red, green, blue] = match color_space {
        ColorSpace::Srgb => color.truncate().to_array().map(to_srgb_byte),
        ColorSpace::Linear => color.truncate().to_array().map(linear_byte),
    };
    [red, green, blue, linear_byte(color.w)]
}
