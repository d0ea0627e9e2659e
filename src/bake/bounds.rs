//! Axis-aligned boxes.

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

    /// Around vectors that are stored by axis and block.
    pub fn of(axes: &[impl AsRef<[[f64; LANES]]>; 3]) -> Self {
        Self::of_blocks(axes.each_ref().map(|blocks| blocks.as_ref().iter().copied()))
    }

    pub fn of_blocks(axes: [impl Iterator<Item = [f64; LANES]>; 3]) -> Self {
        let ends = axes.map(|blocks| {
            // Lane by lane, with plain comparisons, so that it becomes vector code.
            let (mut low, mut high) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
            for block in blocks {
                low = std::array::from_fn(|lane| if block[lane] < low[lane] { block[lane] } else { low[lane] });
                high = std::array::from_fn(|lane| if block[lane] > high[lane] { block[lane] } else { high[lane] });
            }
            (low.into_iter().fold(f64::INFINITY, f64::min), high.into_iter().fold(f64::NEG_INFINITY, f64::max))
        });
        Self { min: ends.map(|(low, _)| low).into(), max: ends.map(|(_, high)| high).into() }
    }

    pub fn including(self, point: DVec3) -> Self {
        self.union(Self { min: point, max: point })
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// An empty box becomes the origin.
    pub fn or_origin(self) -> Self {
        if self.min.x > self.max.x { Self::EMPTY.including(DVec3::ZERO) } else { self }
    }

    pub fn size(self) -> DVec3 {
        self.or_origin().max - self.or_origin().min
    }

    /// The largest coordinate, in size, of any point inside.
    pub fn reach(self) -> f64 {
        self.or_origin().max.max(-self.or_origin().min).max_element()
    }

    /// No point within `margin` of the box has a larger coordinate than this, once `matrix` has moved it.
    #[inline]
    pub fn reach_under(self, matrix: &Rows, margin: f64) -> f64 {
        let Self { min, max } = self.or_origin();
        let (centre, half) = ((min + max) / 2.0, (max - min) / 2.0 + margin);
        let along = |row: &[f64; 4]| {
            (DVec3::from_slice(row).dot(centre) + row[3]).abs() + DVec3::from_slice(row).abs().dot(half)
        };
        matrix.iter().map(along).fold(0.0, f64::max)
    }
}
