//! Reads any accessor: strided, sparse, quantized or without a view.

use std::ops::RangeInclusive;

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::Checked;

use super::schema::Accessor;
use super::{Document, lookup};
use crate::error::At;
use crate::{Error, Result};

/// What components are read into. An f64 holds every stored type exactly, so it is the go-between.
pub trait Number: Copy + Default + bytemuck::Pod {
    fn from_stored(value: f64) -> Self;
}

impl Number for f32 {
    fn from_stored(value: f64) -> Self {
        value as Self
    }
}

impl Number for u32 {
    /// What cannot be an index becomes one that is out of every range.
    fn from_stored(value: f64) -> Self {
        if f64::from(value as Self) == value { value as Self } else { Self::MAX }
    }
}

/// How one element is stored.
#[derive(Clone, Copy)]
pub(super) struct Encoding {
    pub component: ComponentType,
    pub normalized: bool,
    pub width: usize,
}

impl Encoding {
    pub fn size(self) -> usize {
        self.component.size() * self.width
    }

    /// Decodes `count` elements that lie `stride` bytes apart.
    pub fn decode<T: Number>(self, bytes: &[u8], offset: usize, stride: usize, count: usize) -> Result<Vec<T>> {
        let Some(last) = count.checked_sub(1) else { return Ok(Vec::new()) };
        let end = last.saturating_mul(stride).saturating_add(offset).saturating_add(self.size());
        let bytes = bytes.get(offset..end).ok_or_else(|| {
            Error::broken(format_args!("its {count} elements end at byte {end} of a view that has {}", bytes.len()))
        })?;
        let unit = |value: f64, most: f64| if self.normalized { (value / most).max(-1.0) } else { value };
        let mut out = vec![T::default(); count * self.width];
        match self.component {
            ComponentType::I8 => self.fill(&mut out, bytes, stride, |raw| unit(i8::from_le_bytes(raw).into(), 127.0)),
            ComponentType::U8 => self.fill(&mut out, bytes, stride, |raw| unit(u8::from_le_bytes(raw).into(), 255.0)),
            ComponentType::I16 => {
                self.fill(&mut out, bytes, stride, |raw| unit(i16::from_le_bytes(raw).into(), 32767.0))
            }
            ComponentType::U16 => {
                self.fill(&mut out, bytes, stride, |raw| unit(u16::from_le_bytes(raw).into(), 65535.0))
            }
            ComponentType::U32 => self.fill(&mut out, bytes, stride, |raw| u32::from_le_bytes(raw).into()),
            ComponentType::F32 => self.fill(&mut out, bytes, stride, |raw| f32::from_le_bytes(raw).into()),
        }
        Ok(out)
    }

    fn fill<T: Number, const N: usize>(
        self,
        out: &mut [T],
        bytes: &[u8],
        stride: usize,
        read: impl Fn([u8; N]) -> f64,
    ) {
        // Packed elements are one long run, which the compiler turns into vector code.
        let run = if stride == self.size() { out.len() } else { self.width };
        for (index, numbers) in out.chunks_exact_mut(run).enumerate() {
            for (number, raw) in numbers.iter_mut().zip(bytes[index * stride..].as_chunks().0) {
                *number = T::from_stored(read(*raw));
            }
        }
    }
}

impl Accessor {
    pub(super) fn encoding(&self, widths: &RangeInclusive<usize>) -> Result<Encoding> {
        let (Checked::Valid(component), Checked::Valid(shape)) = (self.component_type, self.shape) else {
            return Err(Error::broken("its type or componentType is not one of glTF's"));
        };
        if !widths.contains(&shape.multiplicity()) || shape == Type::Mat2 {
            let (shape, wanted) = (format!("{shape:?}").to_uppercase(), widths.start());
            return Err(Error::broken(format_args!(
                "its type is {shape}, where elements of {wanted} numbers are needed"
            )));
        }
        Ok(Encoding { component: component.0, normalized: self.normalized, width: shape.multiplicity() })
    }
}

impl Document<'_> {
    /// An accessor whose elements have `N` numbers.
    pub fn elements<T: Number, const N: usize>(&self, index: usize) -> Result<Vec<[T; N]>> {
        self.budget.charge_briefly(
            self.element_count(index)?,
            size_of::<[T; N]>(),
            format_args!("accessors[{index}]"),
        )?;
        Ok(self.numbers(index, N..=N)?.0.as_chunks().0.to_vec())
    }

    /// How many elements an accessor says that it has.
    pub fn element_count(&self, index: usize) -> Result<usize> {
        Ok(lookup(&self.root.accessors, index, "accessors")?.count)
    }

    /// An accessor's numbers in a row, and how many of them make an element.
    pub(super) fn numbers<T: Number>(&self, index: usize, widths: RangeInclusive<usize>) -> Result<(Vec<T>, usize)> {
        let accessor = lookup(&self.root.accessors, index, "accessors")?;
        let read = || {
            let encoding = accessor.encoding(&widths)?;
            self.budget.charge(accessor.count, encoding.width * size_of::<T>(), "its elements")?;
            let mut numbers = match accessor.buffer_view {
                None => vec![T::default(); accessor.count * encoding.width],
                Some(view) => {
                    let (bytes, stride) = self.view(view)?;
                    encoding.decode(bytes, accessor.byte_offset, stride.unwrap_or(encoding.size()), accessor.count)?
                }
            };
            if let Some(sparse) = &accessor.sparse {
                self.substitute(sparse, encoding, &mut numbers).at("sparse")?;
            }
            Ok((numbers, encoding.width))
        };
        read().at(format_args!("accessors[{index}]"))
    }

    fn substitute<T: Number>(&self, sparse: &Sparse, encoding: Encoding, numbers: &mut [T]) -> Result<()> {
        let Checked::Valid(component) = sparse.indices.component_type else {
            return Err(Error::broken("the componentType of its indices is not one of glTF's"));
        };
        let (count, indices, values) = (sparse.count.0 as usize, &sparse.indices, &sparse.values);
        self.budget.charge(count, 4 + encoding.width * size_of::<T>(), "its elements")?;
        let index_encoding = Encoding { component: component.0, normalized: false, width: 1 };
        let (index_bytes, value_bytes) =
            (self.view(indices.buffer_view.value())?.0, self.view(values.buffer_view.value())?.0);
        let indices: Vec<u32> =
            index_encoding.decode(index_bytes, indices.byte_offset.0 as usize, index_encoding.size(), count)?;
        let values: Vec<T> = encoding.decode(value_bytes, values.byte_offset.0 as usize, encoding.size(), count)?;
        let elements = numbers.len() / encoding.width;
        for (&index, value) in indices.iter().zip(values.chunks_exact(encoding.width)) {
            let element = numbers.chunks_exact_mut(encoding.width).nth(index as usize);
            let beyond = || Error::broken(format_args!("index {index} is out of range; there are {elements} elements"));
            element.ok_or_else(beyond)?.copy_from_slice(value);
        }
        Ok(())
    }
}
