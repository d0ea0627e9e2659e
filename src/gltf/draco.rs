//! KHR_draco_mesh_compression.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder, PointIndex};
use gltf::json::accessor::ComponentType;

use super::accessor::{Encoding, Number};
use crate::budget::Reservation;
use crate::{Budget, Error, Result};

/// The decoder's tables, beside the attribute values.
const BYTES_PER_FACE: u64 = 128;
const BYTES_PER_POINT: u64 = 128;
/// Decoding a point or a face takes about as long as decoding so many pixels.
const STEPS_PER_ELEMENT: u64 = 16;

/// One decoded primitive.
pub struct DracoMesh {
    mesh: draco_core::Mesh,
    _memory: Reservation,
}

impl DracoMesh {
    /// The stream states its own sizes, so the decoder is held to what the accessors promised, and that is charged.
    pub fn decode(stream: &[u8], promised_points: usize, promised_faces: usize, budget: &Budget) -> Result<Self> {
        // Some exporters write the counts from before compression, which can split points.
        let (mut points, mut faces) = (promised_points as u64, promised_faces as u64);
        loop {
            let bytes = points.saturating_mul(BYTES_PER_POINT);
            let all_bytes = bytes.saturating_add(faces.saturating_mul(BYTES_PER_FACE));
            let memory = budget.reserve(all_bytes as usize, 1, "its Draco data")?;
            let steps = points.saturating_add(faces).saturating_mul(STEPS_PER_ELEMENT);
            budget.spend(steps, "decoding its Draco data", "use a smaller file")?;
            let limits =
                DecodeLimits::default().with_max_points(points).with_max_faces(faces).with_max_decoded_bytes(bytes);
            let mut mesh = draco_core::Mesh::new();
            match MeshDecoder::new().decode(&mut DecoderBuffer::new(stream).with_limits(limits), &mut mesh) {
                Ok(()) => return Ok(Self { mesh, _memory: memory }),
                Err(error) if error.kind() == ErrorKind::LimitExceeded => {
                    (points, faces) = (points * 4 + 64, faces * 4 + 64)
                }
                Err(error) => return Err(Error::broken(format_args!("its Draco data cannot be decoded: {error}"))),
            }
        }
    }

    pub fn face_count(&self) -> usize {
        self.mesh.faces().len()
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// The attribute `id`, which the glTF accessor describes as `declared`.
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
        memory.add(self.mesh.num_points() + attribute.size(), declared.width * size_of::<T>(), "its Draco data")?;
        let (data, stride) = (attribute.buffer().data(), attribute.byte_stride() as usize);
        let values: Vec<T> = Encoding { component, ..declared }.decode(data, 0, stride, attribute.size())?;
        let mut numbers = Vec::with_capacity(self.mesh.num_points() * declared.width);
        for point in 0..self.mesh.num_points() as u32 {
            let value = values.chunks_exact(declared.width).nth(attribute.mapped_index(PointIndex(point)).0 as usize);
            numbers.extend_from_slice(value.ok_or_else(|| broken("lacks a value"))?);
        }
        Ok(numbers)
    }
}
