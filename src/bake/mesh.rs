//! The vertices and faces that are written, and all about them that no frame changes.

use std::ops::Range;

use glam::Vec3;

use super::shape::{Attribute, Twins};
use super::{BakeOptions, ColorSpace};
use crate::model::{Colors, Geometry, Model, to_srgb_byte};
use crate::{Budget, Error, ErrorCode, Result};

/// What an output vertex costs in the lists here, and in the frames and their text while they are made.
const BYTES_PER_VERTEX: usize = 160;
/// What a stored vertex, one of its weights and one of its morphs cost while twins are found and blocks are filled.
const BYTES_PER_STORED: [usize; 3] = [128, 32, 28];

#[derive(Default)]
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
        charge(model, options, budget)?;
        let template = |(geometry, colors)| budget.keep_going().map(|()| Template::new(geometry, colors, options));
        let templates = model.geometries.iter().zip(&model.colors).map(template).collect::<Result<Vec<_>>>()?;
        let (worlds, mut mesh) = (model.hierarchy.rest_worlds(), Self::default());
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

fn charge(model: &Model, options: &BakeOptions, budget: &Budget) -> Result<()> {
    let attributes = 1 + usize::from(options.writes_normals());
    for geometry in &model.geometries {
        let morphs = geometry.positions.morphs.iter().map(Vec::len).sum();
        let counts = [geometry.positions.base.len(), geometry.influences.as_ref().map_or(0, |all| all.len()), morphs];
        counts
            .into_iter()
            .zip(BYTES_PER_STORED)
            .try_for_each(|(count, size)| budget.charge(count, attributes * size, "the vertices"))?;
    }
    let total = |count: fn(&Geometry) -> usize| {
        model.parts.iter().map(|part| count(&model.geometries[part.geometry])).fold(0, usize::saturating_add)
    };
    let vertices = total(|geometry| geometry.positions.base.len());
    budget.charge(vertices, attributes * BYTES_PER_VERTEX, "the vertices of all parts")?;
    budget.charge(total(|geometry| geometry.faces.len()), 32, "the faces of all parts")?;
    // Blocks are padded, so there can be up to eight slots a vertex, and those must fit a u32.
    if vertices > (u32::MAX / 8) as usize {
        return Err(Error::new(
            ErrorCode::LimitExceeded,
            format_args!("{vertices} vertices are too many; choose some with `node`"),
        ));
    }
    Ok(())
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

    fn welded(self, geometry: &Geometry, options: &BakeOptions) -> Self {
        let twins = Twins::find(&self.kept, |vertex, key| {
            Attribute::Position.describe(geometry, vertex, key);
            if options.writes_normals() {
                Attribute::Normal.describe(geometry, vertex, key);
            }
            if !options.face_colors {
                key.extend(self.colors[vertex].map(u32::from));
            }
            if let Some(uvs) = geometry.uvs.as_ref().filter(|_| options.writes_uvs()) {
                key.extend(uvs[vertex].map(Twins::word));
            }
        });
        Self {
            faces: self.faces.iter().map(|face| face.map(|vertex| twins.group_of[vertex as usize])).collect(),
            colors: twins.firsts.iter().map(|&vertex| self.colors[vertex as usize]).collect(),
            face_colors: self.face_colors,
            kept: twins.firsts,
        }
    }
}
