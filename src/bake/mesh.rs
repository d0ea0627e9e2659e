//! The vertices and faces that are written: each part's surface, one after the other.

use std::ops::Range;

use super::rig::{Pose, Rig, is_mirror};
use crate::budget::Reservation;
use crate::model::{Geometry, Model, Surface};
use crate::{Budget, Error, ErrorCode, Result};

const BYTES_PER_VERTEX: usize = size_of::<(Origin, [u8; 4])>();
const BYTES_PER_FACE: usize = size_of::<([u32; 3], [u8; 4])>();
/// The most vertices of a bake. Blocks are padded, so a vertex may take eight slots, and slots are numbered by a u32.
const MOST_VERTICES: usize = (u32::MAX / 8) as usize;

pub struct Mesh {
    /// Where each part's vertices and faces are.
    pub ranges: Vec<PartRanges>,
    /// Where each vertex comes from in the model.
    pub origins: Vec<Origin>,
    /// Each triangle's vertices, anticlockwise from the front.
    pub faces: Vec<[u32; 3]>,
    pub colors: ColorList,
    /// Each face's colour. Empty unless face colours were sampled.
    pub face_colors: ColorList,
    /// The largest of the surfaces' errors, if they were simplified.
    pub error: Option<f64>,
    _memory: Reservation,
}

pub struct ColorList {
    pub rgb: Vec<[u8; 3]>,
    /// The alpha of each colour. `None` if every material is opaque.
    pub alphas: Option<Vec<u8>>,
}

impl ColorList {
    fn new(has_alpha: bool) -> Self {
        Self { rgb: Vec::new(), alphas: has_alpha.then(Vec::new) }
    }

    fn extend(&mut self, colors: &[[u8; 4]]) {
        self.rgb.extend(colors.iter().map(|&[red, green, blue, _]| [red, green, blue]));
        if let Some(alphas) = &mut self.alphas {
            alphas.extend(colors.iter().map(|&[.., alpha]| alpha));
        }
    }

    pub fn rgba(&self, index: usize) -> [u8; 4] {
        let [red, green, blue] = self.rgb[index];
        [red, green, blue, self.alphas.as_ref().map_or(u8::MAX, |alphas| alphas[index])]
    }
}

pub struct PartRanges {
    pub vertices: Range<usize>,
    pub faces: Range<usize>,
    /// Whether each face has three vertices of its own, in the order of the faces.
    pub is_flat: bool,
}

/// Where in the model a vertex comes from.
#[derive(Clone, Copy)]
pub struct Origin {
    pub part: u32,
    /// The vertex's index in its part's geometry.
    pub vertex: u32,
}

impl Mesh {
    /// `surfaces` has one for each of the model's geometries. Faces have their front side in the `grown` pose.
    pub fn new(model: &Model, surfaces: Vec<Surface>, rig: &Rig, grown: Pose, budget: &Budget) -> Result<Self> {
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
            colors: ColorList::new(model.has_alpha()),
            face_colors: ColorList::new(model.has_alpha()),
            error: surfaces.iter().filter_map(|surface| surface.error).reduce(f64::max),
            _memory: memory,
        };
        let axes_mirror = rig.axes().determinant() < 0.0;
        let turns_over: Vec<_> = grown.joints.iter().map(|rows| is_mirror(rows) != axes_mirror).collect();
        for (part, binding) in model.parts.iter().zip(&rig.bindings) {
            mesh.append(&surfaces[part.geometry], &model.geometries[part.geometry], &turns_over[binding.first_joint..]);
        }
        Ok(mesh)
    }

    /// Adds a part's vertices and faces. `turns_over` says which of its joints mirror, whose faces get their corners
    /// reversed.
    fn append(&mut self, surface: &Surface, geometry: &Geometry, turns_over: &[bool]) {
        let part = self.ranges.len() as u32;
        let first_vertex = self.origins.len();
        let first_face = self.faces.len();
        self.origins.extend(surface.vertices.iter().map(|&vertex| Origin { part, vertex }));
        self.faces.extend(surface.faces.iter().map(|&[a, b, c]| {
            let joint = geometry.strongest_joint(surface.vertices[a as usize] as usize);
            let corners = if turns_over[joint] { [a, c, b] } else { [a, b, c] };
            corners.map(|corner| first_vertex as u32 + corner)
        }));
        self.colors.extend(&surface.colors);
        self.face_colors.extend(&surface.face_colors);
        self.ranges.push(PartRanges {
            vertices: first_vertex..self.origins.len(),
            faces: first_face..self.faces.len(),
            is_flat: surface.is_flat,
        });
    }

    /// The face whose normal a vertex has, if its part is flat.
    pub fn flat_face_of(&self, vertex: usize) -> Option<[u32; 3]> {
        let ranges = &self.ranges[self.origins[vertex].part as usize];
        ranges.is_flat.then(|| self.faces[ranges.faces.start + (vertex - ranges.vertices.start) / 3])
    }

    pub fn vertex_count(&self) -> usize {
        self.origins.len()
    }
}
