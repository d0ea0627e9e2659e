//! Reads any accessor: strided, sparse, quantized or without a view.

use std::ops::RangeInclusive;

use gltf::json::accessor::Type;
use gltf::json::accessor::sparse::Sparse;

use super::encoding::{Encoding, Number};
use super::schema::{Accessor, Checked};
use super::{Document, lookup};
use crate::budget::Reservation;
use crate::error::At;
use crate::{Error, Result};

impl Accessor {
    /// How the accessor's elements are stored. `widths` are the numbers of components that the caller can use.
    pub(super) fn encoding(&self, widths: &RangeInclusive<usize>) -> Result<Encoding> {
        let (Checked::Valid(component), Checked::Valid(shape)) = (self.component_type, self.shape) else {
            return Err(Error::broken("its type or componentType is not one of glTF's"));
        };
        if !widths.contains(&shape.multiplicity()) || shape == Type::Mat2 {
            let shape = format!("{shape:?}").to_uppercase();
            let cause = format!("its type is {shape}, where elements of {} numbers are needed", widths.start());
            return Err(Error::broken(cause));
        }
        Ok(Encoding { component: component.0, normalized: self.normalized, width: shape.multiplicity() })
    }
}

/// The elements of an accessor that are not zero, as most of a morph target's are.
#[derive(Default)]
pub struct SparseVectors {
    /// The indices of the elements, in rising order.
    pub indices: Vec<u32>,
    pub values: Vec<[f32; 3]>,
}

impl SparseVectors {
    pub const BYTES_PER_ELEMENT: usize = size_of::<u32>() + size_of::<[f32; 3]>();

    /// Keeps the `elements` that are not zero. They must come in the order of their indices.
    pub fn collect(elements: impl Iterator<Item = (u32, [f32; 3])> + Clone, memory: &mut Reservation) -> Result<Self> {
        let nonzero = elements.filter(|(_, value)| *value != [0.0; 3]);
        let count = nonzero.clone().count();
        memory.add(count, Self::BYTES_PER_ELEMENT, "its elements")?;
        let mut sparse = Self { indices: Vec::with_capacity(count), values: Vec::with_capacity(count) };
        for (index, value) in nonzero {
            sparse.indices.push(index);
            sparse.values.push(value);
        }
        Ok(sparse)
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

/// Each of these methods adds the size of its result to `memory`.
impl Document<'_> {
    /// Reads an accessor whose elements have `N` numbers.
    pub fn elements<T: Number, const N: usize>(&self, index: usize, memory: &mut Reservation) -> Result<Vec<[T; N]>> {
        let mut scratch = self.budget.reservation();
        let (numbers, width) = self.numbers(index, N..=N, &mut scratch)?;
        resized(&numbers, width, T::default(), memory).at(format_args!("accessors[{index}]"))
    }

    /// How many elements an accessor says that it has.
    pub fn element_count(&self, index: usize) -> Result<usize> {
        Ok(lookup(&self.root.accessors, index, "accessors")?.count)
    }

    /// Reads an accessor's numbers as one flat list, and how many of them make an element.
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
                    let bytes = self.view(view)?;
                    let stride = self.root.buffer_views[view].byte_stride.filter(|&stride| stride > 0);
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

    /// The non-zero vectors among an accessor's first `count`. An accessor without a view is never expanded.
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

        let index_bytes = self.view(sparse.indices.buffer_view.value())?;
        let value_bytes = self.view(sparse.values.buffer_view.value())?;
        let index_encoding = Encoding { component: component.0, normalized: false, width: 1 };
        let indices: Vec<u32> =
            index_encoding.decode(index_bytes, sparse.indices.byte_offset.0 as usize, index_encoding.size(), count)?;
        let numbers = encoding.decode(value_bytes, sparse.values.byte_offset.0 as usize, encoding.size(), count)?;
        if let Some(index) = indices.iter().find(|&&index| index as usize >= element_count) {
            let cause = format!("index {index} is out of range; there are {element_count} elements");
            return Err(Error::broken(cause));
        }
        Ok(Substitutions { indices, numbers, _memory: memory })
    }

    /// Counts the work of reading. Many things can share one accessor, so the file's size does not bound that work.
    fn spend_on_elements(&self, count: usize) -> Result<()> {
        self.budget.spend(count as u64, "reading its elements", "use a smaller file")
    }
}

/// Splits `numbers` into elements of `width`, each cut to `N` numbers or padded with `filler`.
pub(super) fn resized<T: Number, const N: usize>(
    numbers: &[T],
    width: usize,
    filler: T,
    memory: &mut Reservation,
) -> Result<Vec<[T; N]>> {
    memory.add(numbers.len() / width, size_of::<[T; N]>(), "its elements")?;
    Ok(numbers
        .chunks_exact(width)
        .map(|element| std::array::from_fn(|k| element.get(k).copied().unwrap_or(filler)))
        .collect())
}
