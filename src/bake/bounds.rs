//! Axis-aligned boxes.

use std::array;

use glam::DVec3;

use super::layout::LANES;
use super::rig::Rows;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The box around vectors that are stored by axis and block.
    pub fn of(axes: &[impl AsRef<[[f64; LANES]]>; 3]) -> Self {
        Self::of_blocks(axes.each_ref().map(|blocks| blocks.as_ref().iter().copied()))
    }

    pub fn of_blocks(axes: [impl Iterator<Item = [f64; LANES]>; 3]) -> Self {
        let [x, y, z] = axes.map(least_and_greatest);
        Self { min: DVec3::new(x.0, y.0, z.0), max: DVec3::new(x.1, y.1, z.1) }
    }

    pub fn around(boxes: &[Self]) -> Self {
        boxes.iter().copied().fold(Self::EMPTY, Self::union)
    }

    pub fn including(self, point: DVec3) -> Self {
        self.union(Self { min: point, max: point })
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// This box, or a box of no size at the origin if this one is empty.
    pub fn or_origin(self) -> Self {
        if self.min.x > self.max.x { Self::EMPTY.including(DVec3::ZERO) } else { self }
    }

    pub fn size(self) -> DVec3 {
        let Self { min, max } = self.or_origin();
        max - min
    }

    /// The largest absolute coordinate of any point in the box.
    pub fn reach(self) -> f64 {
        let Self { min, max } = self.or_origin();
        max.max(-min).max_element()
    }

    /// An upper bound on the absolute coordinates of the points within `margin` of the box, once `matrix` has moved
    /// them.
    #[inline]
    pub fn reach_under(self, matrix: &Rows, margin: f64) -> f64 {
        let Self { min, max } = self.or_origin();
        let centre = (min + max) / 2.0;
        let half_size = (max - min) / 2.0 + margin;
        let reach_along = |row: &[f64; 4]| {
            let linear = DVec3::from_slice(row);
            (linear.dot(centre) + row[3]).abs() + linear.abs().dot(half_size)
        };
        matrix.iter().map(reach_along).fold(0.0, f64::max)
    }
}

/// Finds the least and the greatest number lane by lane, with plain comparisons, so that the loop becomes vector code.
fn least_and_greatest(blocks: impl Iterator<Item = [f64; LANES]>) -> (f64, f64) {
    let mut least = [f64::INFINITY; LANES];
    let mut greatest = [f64::NEG_INFINITY; LANES];
    for block in blocks {
        least = array::from_fn(|lane| if block[lane] < least[lane] { block[lane] } else { least[lane] });
        greatest = array::from_fn(|lane| if block[lane] > greatest[lane] { block[lane] } else { greatest[lane] });
    }
    (least.into_iter().fold(f64::INFINITY, f64::min), greatest.into_iter().fold(f64::NEG_INFINITY, f64::max))
}
