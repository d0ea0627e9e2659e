//! A primitive's attributes and triangles, whether or not Draco holds them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::accessor::{SparseVectors, resized};
use super::draco::DracoMesh;
use super::encoding::Number;
use super::schema::{Checked, Mode, Primitive};
use super::{Document, lookup};
use crate::budget::Reservation;
use crate::error::At;
use crate::{Error, ErrorCode, Result};

/// Lower bounds on the memory that a bake needs, by which a huge primitive is refused before it is read.
const LEAST_BYTES_PER_VERTEX: usize = 80;
const LEAST_BYTES_PER_FACE: usize = 24;

/// Reads one primitive. Every attribute that it returns has one element a vertex, and is added to `memory`.
pub struct PrimitiveReader<'a> {
    document: &'a Document<'a>,
    primitive: &'a Primitive,
    draco: Option<Draco<'a>>,
    pub vertex_count: usize,
}

struct Draco<'a> {
    mesh: DracoMesh,
    /// Draco's id of each attribute that it holds.
    attribute_ids: &'a BTreeMap<String, u32>,
}

impl Document<'_> {
    /// How many triangles a primitive says that it has.
    pub fn face_count(&self, primitive: &Primitive) -> Result<usize> {
        let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(0) };
        let corners = self.element_count(primitive.indices.unwrap_or(positions))?;
        Ok(match primitive.mode {
            Checked::Valid(Mode::Triangles) => corners / 3,
            Checked::Valid(Mode::TriangleStrip | Mode::TriangleFan) => corners.saturating_sub(2),
            _ => 0,
        })
    }
}

impl<'a> PrimitiveReader<'a> {
    /// Decodes the primitive's Draco data, if it has any.
    pub fn open(document: &'a Document, primitive: &'a Primitive) -> Result<Self> {
        let positions = primitive.attributes.get("POSITION");
        let stated_vertices = positions.map_or(Ok(0), |&index| document.element_count(index)).at("POSITION")?;
        let stated_faces = document.face_count(primitive).at("indices")?;
        let mut draco = None;
        if let Some(extension) = primitive.extensions.as_ref().and_then(|all| all.draco.as_ref()) {
            let stream = document.view(extension.buffer_view)?;
            let mesh = DracoMesh::decode(stream, stated_vertices, stated_faces, document.budget)?;
            draco = Some(Draco { mesh, attribute_ids: &extension.attributes });
        }
        let vertex_count = match &draco {
            Some(draco) if draco.attribute_ids.contains_key("POSITION") => draco.mesh.point_count(),
            _ => stated_vertices,
        };
        document.budget.check_memory(vertex_count, LEAST_BYTES_PER_VERTEX, "its vertices")?;
        document.budget.check_memory(stated_faces, LEAST_BYTES_PER_FACE, "its faces")?;
        Ok(Self { document, primitive, draco, vertex_count })
    }

    /// Reads an attribute, if there is one. Components past `N` are dropped, as for the UVWs that Assimp writes.
    pub fn attribute<const N: usize>(&self, name: &str, memory: &mut Reservation) -> Result<Option<Vec<[f32; N]>>> {
        self.elements(name, N..=4, 0.0, memory)
    }

    /// Reads a set of joints or of weights. A set with fewer than four slots leaves the others unused.
    pub fn slots<T: Number>(&self, name: &str, memory: &mut Reservation) -> Result<Option<Vec<[T; 4]>>> {
        self.elements(name, 1..=4, T::default(), memory)
    }

    /// COLOR_0, with alpha.
    pub fn colors(&self, memory: &mut Reservation) -> Result<Option<Vec<[f32; 4]>>> {
        self.elements("COLOR_0", 3..=4, 1.0, memory)
    }

    /// What each morph target adds to an attribute.
    pub fn morph_targets(&self, name: &str, memory: &mut Reservation) -> Result<Vec<SparseVectors>> {
        let mut read = |accessor: usize| {
            self.check_count(self.document.element_count(accessor)?)?;
            self.document.sparse_vectors(accessor, self.vertex_count, memory)
        };
        let mut targets = Vec::new();
        for (index, attributes) in self.primitive.targets.iter().enumerate() {
            targets.push(match attributes.get(name) {
                Some(&accessor) => read(accessor).at(format_args!("targets[{index}].{name}"))?,
                None => SparseVectors::default(),
            });
        }
        Ok(targets)
    }

    fn elements<T: Number, const N: usize>(
        &self,
        name: &str,
        widths: RangeInclusive<usize>,
        filler: T,
        memory: &mut Reservation,
    ) -> Result<Option<Vec<[T; N]>>> {
        let Some(&accessor) = self.primitive.attributes.get(name) else { return Ok(None) };
        let mut scratch = self.document.budget.reservation();
        let (numbers, width) = if let Some(draco) = &self.draco
            && let Some(&id) = draco.attribute_ids.get(name)
        {
            let declared = lookup(&self.document.root.accessors, accessor, "accessors").at(name)?;
            let encoding = declared.encoding(&widths).at(name)?;
            (draco.mesh.attribute(id, encoding, &mut scratch).at(name)?, encoding.width)
        } else {
            self.document.numbers(accessor, widths, &mut scratch).at(name)?
        };
        self.check_count(numbers.len() / width).at(name)?;
        resized(&numbers[..self.vertex_count * width], width, filler, memory).at(name).map(Some)
    }

    /// Refuses an attribute with fewer elements than there are vertices. Extra elements do no harm.
    fn check_count(&self, elements: usize) -> Result<()> {
        if elements < self.vertex_count {
            return Err(Error::broken(format_args!("it has {elements} elements for {} vertices", self.vertex_count)));
        }
        Ok(())
    }

    /// The faces. Strips and fans become triangles, in the specification's order. Points and lines have no faces.
    pub fn triangles(&self, memory: &mut Reservation) -> Result<Vec<[u32; 3]>> {
        let Checked::Valid(mode) = self.primitive.mode else {
            return Err(Error::broken("its mode is not one of glTF's"));
        };
        if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            return Ok(Vec::new());
        }
        let mut scratch = self.document.budget.reservation();
        let corners = self.corners(&mut scratch).at("indices")?;
        // Draco always gives a list of triangles.
        if mode == Mode::Triangles || self.draco.is_some() {
            memory.add(corners.len(), size_of::<u32>(), "its faces")?;
            return Ok(corners.as_chunks().0.to_vec());
        }
        memory.add(corners.len(), size_of::<[u32; 3]>(), "its faces")?;
        let triangle = |(index, &[a, b, c]): (usize, &[u32; 3])| match mode {
            Mode::TriangleFan => [b, c, corners[0]],
            _ if index % 2 == 0 => [a, b, c],
            _ => [a, c, b],
        };
        Ok(corners.array_windows().enumerate().map(triangle).collect())
    }

    /// For each vertex, whether a point or a line uses it. Empty for triangles.
    pub fn in_points_or_lines(&self, memory: &mut Reservation) -> Result<Vec<bool>> {
        if matches!(self.primitive.mode, Checked::Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) {
            return Ok(Vec::new());
        }
        memory.add(self.vertex_count, size_of::<bool>(), "its points")?;
        // No face depends on these indices, so if they are broken, every vertex counts as used.
        let corners = match self.corners(&mut self.document.budget.reservation()) {
            Ok(corners) if self.draco.is_none() => corners,
            Err(error) if error.code() != ErrorCode::BrokenFile => return Err(error),
            _ => return Ok(vec![true; self.vertex_count]),
        };
        let mut is_used = vec![false; self.vertex_count];
        for corner in corners {
            is_used[corner as usize] = true;
        }
        Ok(is_used)
    }

    /// The indices, each below the number of vertices.
    fn corners(&self, memory: &mut Reservation) -> Result<Vec<u32>> {
        let vertices = self.vertex_count;
        let corners = match (&self.draco, self.primitive.indices) {
            (Some(draco), _) => draco.mesh.indices(memory)?,
            (None, Some(accessor)) => self.document.numbers(accessor, 1..=1, memory)?.0,
            (None, None) => {
                memory.add(vertices, size_of::<u32>(), "its faces")?;
                (0..vertices as u32).collect()
            }
        };
        if let Some(at) = corners.iter().position(|&corner| corner as usize >= vertices) {
            let cause = format!("element {at} is {}, out of range for {vertices} vertices", corners[at]);
            return Err(Error::broken(cause));
        }
        Ok(corners)
    }
}
