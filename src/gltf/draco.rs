//! KHR_draco_mesh_compression.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder, PointIndex};
use gltf::json::accessor::ComponentType;

use super::encoding::{Encoding, Number};
use crate::budget::Reservation;
use crate::{Budget, Error, Result};

/// An estimate of the memory for one point or face: the decoder's tables and the attribute values.
const BYTES_PER_ELEMENT: u64 = 128;
/// The work of decoding a point or a face, in steps. Decoding a pixel is one step.
const STEPS_PER_ELEMENT: u64 = 16;

/// One decoded primitive.
pub struct DracoMesh {
    mesh: draco_core::Mesh,
    _memory: Reservation,
}

impl DracoMesh {
    /// Decodes within the sizes that the accessors promised, and reserves them. The stream's own are not trusted.
    pub fn decode(stream: &[u8], promised_points: usize, promised_faces: usize, budget: &Budget) -> Result<Self> {
        let mut points = promised_points as u64;
        let mut faces = promised_faces as u64;
        loop {
            let elements = points.saturating_add(faces);
            let memory = budget.reserve(elements as usize, BYTES_PER_ELEMENT as usize, "its Draco data")?;
            budget.spend(
                elements.saturating_mul(STEPS_PER_ELEMENT),
                "decoding its Draco data",
                "use a smaller file",
            )?;
            let limits = DecodeLimits::default()
                .with_max_points(points)
                .with_max_faces(faces)
                .with_max_decoded_bytes(points.saturating_mul(BYTES_PER_ELEMENT));
            let mut mesh = draco_core::Mesh::new();
            match MeshDecoder::new().decode(&mut DecoderBuffer::new(stream).with_limits(limits), &mut mesh) {
                Ok(()) => return Ok(Self { mesh, _memory: memory }),
                // Some exporters write the counts from before compression, which can split points.
                Err(error) if error.kind() == ErrorKind::LimitExceeded => {
                    points = larger_guess(points);
                    faces = larger_guess(faces);
                }
                Err(error) => return Err(Error::broken(format_args!("its Draco data cannot be decoded: {error}"))),
            }
        }
    }

    pub fn point_count(&self) -> usize {
        self.mesh.num_points()
    }

    /// The vertex indices, three for each face.
    pub fn indices(&self, memory: &mut Reservation) -> Result<Vec<u32>> {
        memory.add(self.mesh.faces().len(), size_of::<[u32; 3]>(), "its faces")?;
        Ok(self.mesh.faces().iter().flatten().map(|point| point.0).collect())
    }

    /// The numbers of the attribute `id`, which the glTF accessor describes as `declared`.
    pub fn attribute<T: Number>(&self, id: u32, declared: Encoding, memory: &mut Reservation) -> Result<Vec<T>> {
        let broken = |what: &str| Error::broken(format_args!("attribute {id} of its Draco data {what}"));
        let attribute = self.mesh.attribute_by_unique_id(id).ok_or_else(|| broken("does not exist"))?;
        let component = match attribute.data_type() {
            DataType::Int8 => ComponentType::I8,
            DataType::Uint8 => ComponentType::U8,
            DataType::Int16 => ComponentType::I16,
            DataType::Uint16 => ComponentType::U16,
            DataType::Int32 | DataType::Uint32 => ComponentType::U32,
            DataType::Float32 => ComponentType::F32,
            _ => return Err(broken("has a type that glTF lacks")),
        };
        if usize::from(attribute.num_components()) < declared.width {
            return Err(broken("has too few components"));
        }
        let point_count = self.point_count();
        memory.add(point_count + attribute.size(), declared.width * size_of::<T>(), "its Draco data")?;

        // Draco stores each distinct value once, and maps the points to them.
        let stored = Encoding { component, ..declared };
        let stride = attribute.byte_stride() as usize;
        let values: Vec<T> = stored.decode(attribute.buffer().data(), 0, stride, attribute.size())?;
        let mut numbers = Vec::with_capacity(point_count * declared.width);
        for point in 0..point_count as u32 {
            let index = attribute.mapped_index(PointIndex(point)).0 as usize;
            let value = values.chunks_exact(declared.width).nth(index);
            numbers.extend_from_slice(value.ok_or_else(|| broken("lacks a value"))?);
        }
        Ok(numbers)
    }
}

fn larger_guess(count: u64) -> u64 {
    count.saturating_mul(4).saturating_add(64)
}
