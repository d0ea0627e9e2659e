//! Reads any accessor: strided, sparse, quantized or without a view.

use std::ops::RangeInclusive;

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::Checked;

use super::schema::Accessor;
use super::{Document, lookup};
use crate::budget::Reservation;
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

/// The elements of an accessor that are not zero, as most of a morph target's are.
#[derive(Default)]
pub struct SparseVectors {
    /// In rising order.
    pub indices: Vec<u32>,
    pub values: Vec<[f32; 3]>,
}

impl SparseVectors {
    pub const BYTES_PER_ELEMENT: usize = size_of::<u32>() + size_of::<[f32; 3]>();

    /// Keeps those of `elements` that are not zero. They must come in the order of their indices.
    pub fn collect(elements: impl Iterator<Item = (u32, [f32; 3])> + Clone, memory: &mut Reservation) -> Result<Self> {
        let nonzero = elements.filter(|(_, value)| *value != [0.0; 3]);
        let count = nonzero.clone().count();
        memory.add(count, Self::BYTES_PER_ELEMENT, "its elements")?;
        let mut lists = (Vec::with_capacity(count), Vec::with_capacity(count));
        lists.extend(nonzero);
        Ok(Self { indices: lists.0, values: lists.1 })
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, [f32; 3])> {
        self.indices.iter().zip(&self.values).map(|(&index, &value)| (index as usize, value))
    }
}

/// What an accessor's `sparse` replaces: for each index, one element's numbers.
struct Substitutions<T> {
    indices: Vec<u32>,
    numbers: Vec<T>,
    _memory: Reservation,
}

/// Each method adds what it returns to `memory`.
impl Document<'_> {
    /// An accessor whose elements have `N` numbers.
    pub fn elements<T: Number, const N: usize>(&self, index: usize, memory: &mut Reservation) -> Result<Vec<[T; N]>> {
        let mut scratch = self.budget.reservation();
        let (numbers, width) = self.numbers(index, N..=N, &mut scratch)?;
        first_components(&numbers, width, memory).at(format_args!("accessors[{index}]"))
    }

    /// How many elements an accessor says that it has.
    pub fn element_count(&self, index: usize) -> Result<usize> {
        Ok(lookup(&self.root.accessors, index, "accessors")?.count)
    }

    /// An accessor's numbers in a row, and how many of them make an element.
    pub(super) fn numbers<T: Number>(
        &self,
        index: usize,
        widths: RangeInclusive<usize>,
        memory: &mut Reservation,
    ) -> Result<(Vec<T>, usize)> {
        let accessor = lookup(&self.root.accessors, index, "accessors")?;
        let mut read = || {
            let encoding = accessor.encoding(&widths)?;
            let width = encoding.width;
            memory.add(accessor.count, width * size_of::<T>(), "its elements")?;
            self.spend_on_elements(accessor.count)?;
            let mut numbers = match accessor.buffer_view {
                None => vec![T::default(); accessor.count * width],
                Some(view) => {
                    let (bytes, stride) = self.view(view)?;
                    encoding.decode(bytes, accessor.byte_offset, stride.unwrap_or(encoding.size()), accessor.count)?
                }
            };
            if let Some(sparse) = &accessor.sparse {
                let substitutions = self.substitutions::<T>(sparse, encoding, accessor.count).at("sparse")?;
                for (&index, element) in substitutions.indices.iter().zip(substitutions.numbers.chunks_exact(width)) {
                    numbers[index as usize * width..][..width].copy_from_slice(element);
                }
            }
            Ok((numbers, width))
        };
        read().at(format_args!("accessors[{index}]"))
    }

    /// The vectors that are not zero among an accessor's first `count`. One that has no view is never expanded.
    pub(super) fn sparse_vectors(&self, index: usize, count: usize, memory: &mut Reservation) -> Result<SparseVectors> {
        let accessor = lookup(&self.root.accessors, index, "accessors")?;
        let place = format_args!("accessors[{index}]");
        if accessor.buffer_view.is_some() {
            let mut scratch = self.budget.reservation();
            let (numbers, _) = self.numbers::<f32>(index, 3..=3, &mut scratch)?;
            let vectors = numbers.as_chunks().0.iter().copied().take(count);
            return SparseVectors::collect((0..).zip(vectors), memory).at(place);
        }
        let encoding = accessor.encoding(&(3..=3)).at(place)?;
        let Some(sparse) = &accessor.sparse else { return Ok(SparseVectors::default()) };
        let substitutions = self.substitutions::<f32>(sparse, encoding, accessor.count).at("sparse").at(place)?;

        // The indices should rise, but need not. Where one is repeated, the last holds.
        let _scratch = self.budget.reserve(substitutions.indices.len(), 2 * SparseVectors::BYTES_PER_ELEMENT, place)?;
        let vectors = substitutions.numbers.as_chunks().0.iter().copied();
        let mut elements: Vec<_> = substitutions.indices.iter().copied().zip(vectors).rev().collect();
        elements.sort_by_key(|&(index, _)| index);
        elements.dedup_by_key(|(index, _)| *index);
        let wanted = elements.iter().copied().take_while(|&(index, _)| (index as usize) < count);
        SparseVectors::collect(wanted, memory).at(place)
    }

    /// Reads an accessor's `sparse`, and checks its indices against the accessor's `element_count`.
    fn substitutions<T: Number>(
        &self,
        sparse: &Sparse,
        encoding: Encoding,
        element_count: usize,
    ) -> Result<Substitutions<T>> {
        let Checked::Valid(component) = sparse.indices.component_type else {
            return Err(Error::broken("the componentType of its indices is not one of glTF's"));
        };
        let count = sparse.count.0 as usize;
        let memory = self.budget.reserve(count, size_of::<u32>() + encoding.width * size_of::<T>(), "its elements")?;
        self.spend_on_elements(count)?;

        let (index_bytes, _) = self.view(sparse.indices.buffer_view.value())?;
        let (value_bytes, _) = self.view(sparse.values.buffer_view.value())?;
        let index_encoding = Encoding { component: component.0, normalized: false, width: 1 };
        let indices: Vec<u32> =
            index_encoding.decode(index_bytes, sparse.indices.byte_offset.0 as usize, index_encoding.size(), count)?;
        let numbers = encoding.decode(value_bytes, sparse.values.byte_offset.0 as usize, encoding.size(), count)?;
        if let Some(index) = indices.iter().find(|&&index| index as usize >= element_count) {
            return Err(Error::broken(format_args!(
                "index {index} is out of range; there are {element_count} elements"
            )));
        }
        Ok(Substitutions { indices, numbers, _memory: memory })
    }

    /// Any number of things can share one accessor, so the file's size does not bound this work.
    pub(super) fn spend_on_elements(&self, count: usize) -> Result<()> {
        self.budget.spend(count as u64, "reading its elements", "use a smaller file")
    }
}

/// The first `N` numbers of each element. `width` is at least `N`.
pub(super) fn first_components<T: Number, const N: usize>(
    numbers: &[T],
    width: usize,
    memory: &mut Reservation,
) -> Result<Vec<[T; N]>> {
    memory.add(numbers.len() / width, size_of::<[T; N]>(), "its elements")?;
    Ok(numbers.chunks_exact(width).map(|element| std::array::from_fn(|k| element[k])).collect())
}
