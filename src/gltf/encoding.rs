//! Decodes the elements of an accessor from their stored bytes.

use gltf::json::accessor::ComponentType;

use crate::{Error, Result};

/// A type that components are read into. Each goes through an f64, which holds every stored type exactly.
pub trait Number: Copy + Default {
    fn from_stored(value: f64) -> Self;
}

impl Number for f32 {
    fn from_stored(value: f64) -> Self {
        value as Self
    }
}

impl Number for u32 {
    /// A value that cannot be an index becomes an index that is out of every range.
    fn from_stored(value: f64) -> Self {
        if f64::from(value as Self) == value { value as Self } else { Self::MAX }
    }
}

/// How one element is stored.
#[derive(Clone, Copy)]
pub struct Encoding {
    pub component: ComponentType,
    pub normalized: bool,
    /// The components in an element.
    pub width: usize,
}

impl Encoding {
    /// The bytes of one element.
    pub fn size(self) -> usize {
        self.component.size() * self.width
    }

    /// Decodes `count` elements that start at `offset` and lie `stride` bytes apart.
    pub fn decode<T: Number>(self, bytes: &[u8], offset: usize, stride: usize, count: usize) -> Result<Vec<T>> {
        use ComponentType::{F32, I8, I16, U8, U16, U32};
        let Some(last) = count.checked_sub(1) else { return Ok(Vec::new()) };
        let end = last.saturating_mul(stride).saturating_add(offset).saturating_add(self.size());
        let bytes = bytes.get(offset..end).ok_or_else(|| {
            Error::broken(format_args!("its {count} elements end at byte {end} of a view that has {}", bytes.len()))
        })?;
        let elements = Elements { bytes, stride, count, encoding: self };
        Ok(match self.component {
            I8 => elements.read(|raw| self.normalize(i8::from_le_bytes(raw), i8::MAX)),
            U8 => elements.read(|raw| self.normalize(u8::from_le_bytes(raw), u8::MAX)),
            I16 => elements.read(|raw| self.normalize(i16::from_le_bytes(raw), i16::MAX)),
            U16 => elements.read(|raw| self.normalize(u16::from_le_bytes(raw), u16::MAX)),
            U32 => elements.read(|raw| u32::from_le_bytes(raw).into()),
            F32 => elements.read(|raw| f32::from_le_bytes(raw).into()),
        })
    }

    /// Scales a normalized integer to at most 1. In a signed type, the two lowest values are both -1.
    fn normalize<I: Into<f64>>(self, value: I, largest: I) -> f64 {
        if self.normalized { (value.into() / largest.into()).max(-1.0) } else { value.into() }
    }
}

/// Bytes that are known to hold `count` elements.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    count: usize,
    encoding: Encoding,
}

impl Elements<'_> {
    fn read<T: Number, const N: usize>(&self, component: impl Fn([u8; N]) -> f64) -> Vec<T> {
        let mut numbers = vec![T::default(); self.count * self.encoding.width];
        // Packed elements are one long run, which the compiler turns into vector code.
        let is_packed = self.stride == self.encoding.size();
        let run_length = if is_packed { numbers.len() } else { self.encoding.width };
        for (index, run) in numbers.chunks_exact_mut(run_length).enumerate() {
            let (stored, _) = self.bytes[index * self.stride..].as_chunks();
            for (number, &raw) in run.iter_mut().zip(stored) {
                *number = T::from_stored(component(raw));
            }
        }
        numbers
    }
}
