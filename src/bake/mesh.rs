//! The vertices and faces that are written: each part's surface, one after the other.

use std::ops::Range;

use crate::budget::Reservation;
use crate::model::{Model, Surface};
use crate::{Axes, Budget, Error, ErrorCode, Result};

const BYTES_PER_VERTEX: usize = size_of::<(Origin, [u8; 3])>();
const BYTES_PER_FACE: usize = size_of::<([u32; 3], [u8; 3])>();
/// Blocks are padded, so there can be up to eight slots a vertex, and those must fit a u32.
const MOST_VERTICES: usize = (u32::MAX / 8) as usize;

pub struct Mesh {
    /// For each part.
    pub ranges: Vec<PartRanges>,
    /// For each vertex.
    pub origins: Vec<Origin>,
    /// Anticlockwise from the front.
    pub faces: Vec<[u32; 3]>,
    pub colors: Vec<[u8; 3]>,
    /// Empty unless the surfaces have them.
    pub face_colors: Vec<[u8; 3]>,
    _memory: Reservation,
}

pub struct PartRanges {
    pub vertices: Range<usize>,
    pub faces: Range<usize>,
}

/// Where in the model a vertex comes from.
#[derive(Clone, Copy)]
pub struct Origin {
    pub part: u32,
    /// Its index in that part's geometry.
    pub vertex: u32,
}

impl Mesh {
    /// `surfaces` has one for each of the model's geometries.
    pub fn new(model: &Model, surfaces: Vec<Surface>, axes: Axes, budget: &Budget) -> Result<Self> {
        let of_parts = || model.parts.iter().map(|part| &surfaces[part.geometry]);
        let vertex_count = of_parts().map(|surface| surface.vertices.len()).fold(0, usize::saturating_add);
        let face_count = of_parts().map(|surface| surface.faces.len()).fold(0, usize::saturating_add);
        let mut memory = budget.reserve(vertex_count, BYTES_PER_VERTEX, "the vertices of all parts")?;
        memory.add(face_count, BYTES_PER_FACE, "the faces of all parts")?;
        if vertex_count > MOST_VERTICES {
            let cause = format!("{vertex_count} vertices are too many; choose some with `node`");
            return Err(Error::new(ErrorCode::LimitExceeded, cause));
        }

        let mut mesh = Self {
            ranges: Vec::with_capacity(model.parts.len()),
            origins: Vec::with_capacity(vertex_count),
            faces: Vec::with_capacity(face_count),
            colors: Vec::with_capacity(vertex_count),
            face_colors: Vec::new(),
            _memory: memory,
        };
        let worlds = model.hierarchy.rest_worlds();
        for part in &model.parts {
            let is_mirrored = (worlds[part.node] * part.placement).matrix3.determinant() < 0.0;
            mesh.append(&surfaces[part.geometry], is_mirrored != axes.mirrors());
        }
        Ok(mesh)
    }

    /// A mirror turns faces over, and reversing their corners turns them back.
    fn append(&mut self, surface: &Surface, reverse_faces: bool) {
        let part = self.ranges.len() as u32;
        let first_vertex = self.origins.len();
        let first_face = self.faces.len();
        let corners = if reverse_faces { [0, 2, 1] } else { [0, 1, 2] };
        self.origins.extend(surface.vertices.iter().map(|&vertex| Origin { part, vertex }));
        self.faces.extend(surface.faces.iter().map(|face| corners.map(|corner| first_vertex as u32 + face[corner])));
        self.colors.extend(&surface.colors);
        self.face_colors.extend(&surface.face_colors);
        self.ranges
            .push(PartRanges { vertices: first_vertex..self.origins.len(), faces: first_face..self.faces.len() });
    }

    pub fn vertex_count(&self) -> usize {
        self.origins.len()
    }
}
