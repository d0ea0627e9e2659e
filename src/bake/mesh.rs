//! The vertices and faces that are written, and all about them that no frame changes.

use std::ops::Range;

use glam::Vec3;

use super::layout::Attribute;
use super::remap::{VertexRemap, key_bits};
use super::{BakeOptions, ColorSpace};
use crate::budget::Reservation;
use crate::model::{Colors, Geometry, Model, to_srgb_byte};
use crate::{Budget, Error, ErrorCode, Result};

/// An output vertex's origin and colour.
const BYTES_PER_VERTEX: usize = size_of::<(u32, u32)>() + size_of::<[u8; 3]>();
/// A face's corners and colour.
const BYTES_PER_FACE: usize = size_of::<[u32; 3]>() + size_of::<[u8; 3]>();
/// Blocks are padded, so there can be up to eight slots a vertex, and those must fit a u32.
const MOST_VERTICES: usize = (u32::MAX / 8) as usize;

pub struct Mesh {
    /// For each geometry, which of its vertices are written: all, unless they are welded.
    pub(super) kept: Vec<Vec<u32>>,
    /// For each part.
    pub ranges: Vec<PartRanges>,
    /// For each vertex, its part, and its index in that part's geometry.
    pub origins: Vec<(u32, u32)>,
    pub faces: Vec<[u32; 3]>,
    pub colors: Vec<[u8; 3]>,
    pub face_colors: Vec<[u8; 3]>,
    _memory: Reservation,
}

pub struct PartRanges {
    pub vertices: Range<usize>,
    pub faces: Range<usize>,
}

/// One geometry as it is written, before it is repeated for each of its parts.
struct Template {
    kept: Vec<u32>,
    faces: Vec<[u32; 3]>,
    colors: Vec<[u8; 3]>,
    face_colors: Vec<[u8; 3]>,
}

impl Mesh {
    pub fn new(model: &Model, options: &BakeOptions, budget: &Budget) -> Result<Self> {
        let in_all_parts = |count: fn(&Geometry) -> usize| {
            model.parts.iter().map(|part| count(&model.geometries[part.geometry])).fold(0, usize::saturating_add)
        };
        let vertex_count = in_all_parts(|geometry| geometry.positions.base.len());
        let face_count = in_all_parts(|geometry| geometry.faces.len());
        let mut memory = budget.reserve(vertex_count, BYTES_PER_VERTEX, "the vertices of all parts")?;
        memory.add(face_count, BYTES_PER_FACE, "the faces of all parts")?;
        if vertex_count > MOST_VERTICES {
            let cause = format!("{vertex_count} vertices are too many; choose some with `node`");
            return Err(Error::new(ErrorCode::LimitExceeded, cause));
        }
        let mut scratch = budget.reservation();
        for geometry in &model.geometries {
            memory.add(geometry.positions.base.len(), size_of::<u32>(), "the vertices")?;
            scratch.add(
                geometry.positions.base.len(),
                VertexRemap::BYTES_PER_VERTEX + 2 * size_of::<[u8; 3]>(),
                "the vertices",
            )?;
            scratch.add(geometry.faces.len(), BYTES_PER_FACE, "the faces")?;
        }
        let template = |(geometry, colors)| budget.check_cancelled().map(|()| Template::new(geometry, colors, options));
        let templates = model.geometries.iter().zip(&model.colors).map(template).collect::<Result<Vec<_>>>()?;
        let worlds = model.hierarchy.rest_worlds();
        let mut mesh = Self {
            kept: Vec::new(),
            ranges: Vec::new(),
            origins: Vec::with_capacity(vertex_count),
            faces: Vec::with_capacity(face_count),
            colors: Vec::new(),
            face_colors: Vec::new(),
            _memory: memory,
        };
        for (index, part) in model.parts.iter().enumerate() {
            let (template, first_vertex, first_face) =
                (&templates[part.geometry], mesh.origins.len(), mesh.faces.len());
            let mirrored = (worlds[part.node] * part.placement).matrix3.determinant() < 0.0;
            let order = if mirrored == options.axes.mirrors() { [0, 1, 2] } else { [0, 2, 1] };
            mesh.origins.extend(template.kept.iter().map(|&vertex| (index as u32, vertex)));
            mesh.faces.extend(template.faces.iter().map(|face| order.map(|corner| first_vertex as u32 + face[corner])));
            mesh.colors.extend(&template.colors);
            mesh.face_colors.extend(&template.face_colors);
            mesh.ranges
                .push(PartRanges { vertices: first_vertex..mesh.origins.len(), faces: first_face..mesh.faces.len() });
        }
        mesh.kept = templates.into_iter().map(|template| template.kept).collect();
        Ok(mesh)
    }

    pub fn vertex_count(&self) -> usize {
        self.origins.len()
    }

    /// An output vertex's part, that part's geometry, and the vertex's index there.
    pub fn origin<'a>(&self, model: &'a Model, vertex: usize) -> (usize, &'a Geometry, usize) {
        let (part, own) = self.origins[vertex];
        (part as usize, &model.geometries[model.parts[part as usize].geometry], own as usize)
    }

    /// A vertex's base colour coordinates; (0, 0) if it has none.
    pub fn uv(&self, model: &Model, vertex: usize) -> [f32; 2] {
        let (_, geometry, own) = self.origin(model, vertex);
        geometry.uvs.as_ref().map_or([0.0; 2], |uvs| uvs[own])
    }
}

impl Template {
    fn new(geometry: &Geometry, colors: &Colors, options: &BakeOptions) -> Self {
        let encode = |color: &Vec3| {
            color.to_array().map(|channel| match options.color_space {
                ColorSpace::Srgb => to_srgb_byte(channel),
                ColorSpace::Linear => (channel * 255.0).round_ties_even() as u8,
            })
        };
        let all = Self {
            kept: (0..geometry.positions.base.len() as u32).collect(),
            faces: geometry.faces.clone(),
            colors: colors.vertices.iter().map(encode).collect(),
            face_colors: colors.faces.iter().map(encode).collect(),
        };
        if options.weld { all.welded(geometry, options) } else { all }
    }

    fn welded(mut self, geometry: &Geometry, options: &BakeOptions) -> Self {
        let uvs = geometry.uvs.as_ref().filter(|_| options.writes_uvs());
        let equals = VertexRemap::new(&self.kept, |vertex| {
            let position = Attribute::Position.key(geometry, vertex);
            let normal = options.writes_normals().then(|| Attribute::Normal.key(geometry, vertex));
            let color = (!options.face_colors).then_some(self.colors[vertex]);
            (position, normal, color, uvs.map(|uvs| key_bits(uvs[vertex])))
        });
        for corner in self.faces.as_flattened_mut() {
            *corner = equals.group_of[*corner as usize];
        }
        let colors = equals.unique.iter().map(|&vertex| self.colors[vertex as usize]).collect();
        Self { kept: equals.unique, colors, ..self }
    }
}
