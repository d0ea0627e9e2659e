//! What is written of a geometry, apart from its motion.

use glam::Vec3;

use super::Geometry;
use super::color::{Colors, to_srgb_byte};
use crate::budget::Reservation;
use crate::{Budget, ColorSpace, Result};

/// A pass takes one and gives another. The geometry itself stays as it was loaded.
pub struct Surface {
    /// Which of the geometry's vertices are written, in rising order.
    pub vertices: Vec<u32>,
    /// Their corners are indices into `vertices`.
    pub faces: Vec<[u32; 3]>,
    /// One for each of `vertices`.
    pub colors: Vec<[u8; 3]>,
    /// Empty unless face colours are written.
    pub face_colors: Vec<[u8; 3]>,
    pub(super) _memory: Reservation,
}

impl Surface {
    /// The whole geometry, with its colours as bytes.
    pub fn new(
        geometry: &Geometry,
        colors: &Colors,
        color_space: ColorSpace,
        with_face_colors: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let mut memory = budget.reserve(geometry.vertex_count(), size_of::<(u32, [u8; 3])>(), "the vertices")?;
        memory.add(geometry.faces.len(), size_of::<([u32; 3], [u8; 3])>(), "the faces")?;
        let encode = |color: &Vec3| match color_space {
            ColorSpace::Srgb => color.to_array().map(to_srgb_byte),
            ColorSpace::Linear => color.to_array().map(|channel| (channel * 255.0).round_ties_even() as u8),
        };
        Ok(Self {
            vertices: (0..geometry.vertex_count() as u32).collect(),
            faces: geometry.faces.clone(),
            colors: colors.vertices.iter().map(encode).collect(),
            face_colors: if with_face_colors { colors.faces.iter().map(encode).collect() } else { Vec::new() },
            _memory: memory,
        })
    }
}
