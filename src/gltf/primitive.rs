//! A primitive's attributes and triangles, whether or not Draco holds them.

use std::ops::RangeInclusive;

use gltf::json::mesh::Mode;
use gltf::json::validation::Checked;

use super::accessor::{Number, SparseVectors, first_components};
use super::draco::DracoMesh;
use super::schema::{Draco, Primitive};
use super::{Document, lookup};
use crate::budget::Reservation;
use crate::error::At;
use crate::{Error, Result};

/// Less than any bake reserves in all.
const LEAST_BYTES_PER_VERTEX: usize = 80;
const LEAST_BYTES_PER_FACE: usize = 24;

/// Reads one primitive. Every attribute that it returns has one element a vertex, and is added to `memory`.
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
    pub fn open(
        document: &'a Document,
        primitive: &'a Primitive,
        memory: &mut Reservation,
    ) -> Result<(Self, Vec<[f32; 3]>)> {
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
        document.budget.check_memory(points, LEAST_BYTES_PER_VERTEX, "its vertices")?;
        document.budget.check_memory(
            document.face_count(primitive).at("indices")?,
            LEAST_BYTES_PER_FACE,
            "its faces",
        )?;
        let mut reader = Self { document, primitive, draco, vertex_count: None };
        let positions = reader.attribute("POSITION", memory)?.unwrap_or_default();
        reader.vertex_count = Some(positions.len());
        Ok((reader, positions))
    }

    pub fn attribute<T: Number, const N: usize>(
        &self,
        name: &str,
        memory: &mut Reservation,
    ) -> Result<Option<Vec<[T; N]>>> {
        self.first_numbers(name, N..=N, memory)
    }

    /// COLOR_0 without its alpha.
    pub fn colors(&self, memory: &mut Reservation) -> Result<Option<Vec<[f32; 3]>>> {
        self.first_numbers("COLOR_0", 3..=4, memory)
    }

    /// What each morph target adds to an attribute.
    pub fn morph_targets(&self, name: &str, memory: &mut Reservation) -> Result<Vec<SparseVectors>> {
        let vertices = self.vertex_count.unwrap_or(0);
        let mut read = |accessor: usize| {
            self.check_count(self.document.element_count(accessor)?)?;
            self.document.sparse_vectors(accessor, vertices, memory)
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

    fn first_numbers<T: Number, const N: usize>(
        &self,
        name: &str,
        widths: RangeInclusive<usize>,
        memory: &mut Reservation,
    ) -> Result<Option<Vec<[T; N]>>> {
        let read = |&index| {
            let mut scratch = self.document.budget.reservation();
            let compressed = self.draco.as_ref().and_then(|(draco, mesh)| Some((*draco.attributes.get(name)?, mesh)));
            let (mut numbers, width) = match compressed {
                None => self.document.numbers(index, widths, &mut scratch)?,
                Some((id, mesh)) => {
                    let accessor = lookup(&self.document.root.accessors, index, "accessors")?;
                    let encoding = accessor.encoding(&widths)?;
                    (mesh.attribute(id, encoding, &mut scratch)?, encoding.width)
                }
            };
            self.check_count(numbers.len() / width)?;
            if let Some(vertices) = self.vertex_count {
                numbers.truncate(vertices * width);
            }
            first_components(&numbers, width, memory)
        };
        self.primitive.attributes.get(name).map(read).transpose().at(name)
    }

    /// Elements past the last vertex do no harm; too few have no meaning.
    fn check_count(&self, elements: usize) -> Result<()> {
        match self.vertex_count {
            Some(vertices) if elements < vertices => {
                Err(Error::broken(format_args!("it has {elements} elements for {vertices} vertices")))
            }
            _ => Ok(()),
        }
    }

    /// Strips and fans become triangles, in the specification's order. Points and lines have none.
    pub fn triangles(&self, memory: &mut Reservation) -> Result<Vec<[u32; 3]>> {
        let Checked::Valid(mode) = self.primitive.mode else {
            return Err(Error::broken("its mode is not one of glTF's"));
        };
        if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            return Ok(Vec::new());
        }
        let mut scratch = self.document.budget.reservation();
        let corners = self.corners(&mut scratch).at("indices")?;
        memory.add(corners.len(), if mode == Mode::Triangles { 4 } else { 12 }, "its faces")?;
        let runs = corners.array_windows();
        Ok(match mode {
            Mode::TriangleStrip if self.draco.is_none() => {
                runs.enumerate().map(|(k, &[a, b, c])| if k % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
            }
            Mode::TriangleFan if self.draco.is_none() => runs.map(|&[_, b, c]| [b, c, corners[0]]).collect(),
            _ => corners.as_chunks().0.to_vec(),
        })
    }

    fn corners(&self, memory: &mut Reservation) -> Result<Vec<u32>> {
        let vertices = self.vertex_count.unwrap_or(0);
        let corners = match (&self.draco, self.primitive.indices) {
            (Some((_, mesh)), _) => {
                memory.add(mesh.face_count(), size_of::<[u32; 3]>(), "its faces")?;
                mesh.indices()
            }
            (None, Some(index)) => self.document.numbers(index, 1..=1, memory)?.0,
            (None, None) => {
                memory.add(vertices, size_of::<u32>(), "its faces")?;
                (0..vertices as u32).collect()
            }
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
