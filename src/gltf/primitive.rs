//! A primitive's attributes and triangles, whether or not Draco holds them.

use std::ops::RangeInclusive;

use gltf::json::mesh::Mode;
use gltf::json::validation::Checked;

use super::accessor::Number;
use super::draco::DracoMesh;
use super::schema::{Draco, Primitive};
use super::{Document, lookup};
use crate::error::At;
use crate::{Error, Result};

/// Less than any bake charges in all.
const LEAST_BYTES_PER_VERTEX: usize = 300;
const LEAST_BYTES_PER_FACE: usize = 44;

/// Reads one primitive. Every attribute that it returns has one element a vertex.
pub struct PrimitiveReader<'a> {
    document: &'a Document<'a>,
    primitive: &'a Primitive,
    draco: Option<(&'a Draco, DracoMesh)>,
    vertex_count: Option<usize>,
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
    /// Also gives the positions, which set the number of vertices.
    pub fn open(document: &'a Document, primitive: &'a Primitive) -> Result<(Self, Vec<[f32; 3]>)> {
        let points = primitive
            .attributes
            .get("POSITION")
            .map_or(Ok(0), |&index| document.element_count(index))
            .at("POSITION")?;
        let decode = |draco: &'a Draco| {
            let stream = document.view(draco.buffer_view)?.0;
            Ok::<_, Error>((
                draco,
                DracoMesh::decode(stream, points, document.face_count(primitive)?, document.budget)?,
            ))
        };
        let draco = primitive.extensions.as_ref().and_then(|all| all.draco.as_ref()).map(decode).transpose()?;
        document.budget.foresee(points, LEAST_BYTES_PER_VERTEX, "its vertices")?;
        document.budget.foresee(document.face_count(primitive).at("indices")?, LEAST_BYTES_PER_FACE, "its faces")?;
        let mut reader = Self { document, primitive, draco, vertex_count: None };
        let positions = reader.attribute("POSITION")?.unwrap_or_default();
        reader.vertex_count = Some(positions.len());
        Ok((reader, positions))
    }

    pub fn attribute<T: Number, const N: usize>(&self, name: &str) -> Result<Option<Vec<[T; N]>>> {
        self.first_numbers(name, N..=N)
    }

    /// COLOR_0 without its alpha.
    pub fn colors(&self) -> Result<Option<Vec<[f32; 3]>>> {
        self.first_numbers("COLOR_0", 3..=4)
    }

    /// What the morph target `target` adds to an attribute.
    pub fn morph(&self, target: usize, name: &str) -> Result<Option<Vec<[f32; 3]>>> {
        let read = |&index| self.one_a_vertex(self.document.elements(index)?);
        self.primitive.targets[target].get(name).map(read).transpose().at(format_args!("targets[{target}].{name}"))
    }

    fn first_numbers<T: Number, const N: usize>(
        &self,
        name: &str,
        widths: RangeInclusive<usize>,
    ) -> Result<Option<Vec<[T; N]>>> {
        let read = |&index| {
            let compressed = self.draco.as_ref().and_then(|(draco, mesh)| Some((*draco.attributes.get(name)?, mesh)));
            let (numbers, width) = match compressed {
                None => self.document.numbers(index, widths)?,
                Some((id, mesh)) => {
                    let accessor = lookup(&self.document.root.accessors, index, "accessors")?;
                    let encoding = accessor.encoding(&widths)?;
                    (mesh.attribute(id, encoding, self.document.budget)?, encoding.width)
                }
            };
            self.one_a_vertex(numbers.chunks_exact(width).map(|element| std::array::from_fn(|k| element[k])).collect())
        };
        self.primitive.attributes.get(name).map(read).transpose().at(name)
    }

    /// Elements past the last vertex do no harm; too few have no meaning.
    fn one_a_vertex<T>(&self, mut elements: Vec<T>) -> Result<Vec<T>> {
        let vertices = self.vertex_count.unwrap_or(elements.len());
        if elements.len() < vertices {
            return Err(Error::broken(format_args!("it has {} elements for {vertices} vertices", elements.len())));
        }
        elements.truncate(vertices);
        Ok(elements)
    }

    /// Strips and fans become triangles, in the specification's order. Points and lines have none.
    pub fn triangles(&self) -> Result<Vec<[u32; 3]>> {
        let Checked::Valid(mode) = self.primitive.mode else {
            return Err(Error::broken("its mode is not one of glTF's"));
        };
        if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            return Ok(Vec::new());
        }
        let corners = self.corners().at("indices")?;
        self.document.budget.charge(corners.len(), if mode == Mode::Triangles { 4 } else { 12 }, "its faces")?;
        let runs = corners.array_windows();
        Ok(match mode {
            Mode::TriangleStrip if self.draco.is_none() => {
                runs.enumerate().map(|(k, &[a, b, c])| if k % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
            }
            Mode::TriangleFan if self.draco.is_none() => runs.map(|&[_, b, c]| [b, c, corners[0]]).collect(),
            _ => corners.as_chunks().0.to_vec(),
        })
    }

    fn corners(&self) -> Result<Vec<u32>> {
        let vertices = self.vertex_count.unwrap_or(0);
        let corners = match (&self.draco, self.primitive.indices) {
            (Some((_, mesh)), _) => mesh.indices(),
            (None, Some(index)) => self.document.numbers(index, 1..=1)?.0,
            (None, None) => (0..vertices as u32).collect(),
        };
        match corners.iter().position(|&corner| corner as usize >= vertices) {
            Some(at) => Err(Error::broken(format_args!(
                "element {at} is {}, out of range for {vertices} vertices",
                corners[at]
            ))),
            None => Ok(corners),
        }
    }
}
