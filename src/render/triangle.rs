//! Finds the samples that a triangle covers, and the weights of its corners at each.

use std::ops::Range;

use glam::{I64Vec2, Vec3};

/// Corners are snapped to this many steps in a sample, so that two triangles agree exactly on the edge between them.
const SUBSAMPLES: i64 = 16;

/// A vertex as the camera sees it.
#[derive(Clone, Copy)]
pub struct Corner {
    /// In samples. A greater Z is nearer.
    pub position: Vec3,
    snapped: [i32; 2],
}

impl Corner {
    /// `position` must lie inside the picture to be drawn right.
    #[inline]
    pub fn new(position: Vec3) -> Self {
        Self { position, snapped: [position.x, position.y].map(|value| (value * SUBSAMPLES as f32 + 0.5) as i32) }
    }

    #[inline]
    fn point(&self) -> I64Vec2 {
        self.snapped.map(i64::from).into()
    }
}

/// A triangle that may cover a sample.
pub struct Triangle {
    points: [I64Vec2; 3],
    pub(super) depths: Vec3,
    /// Twice the area. It is negative for a triangle that is seen from the front, since rows run downwards.
    signed_area: i64,
    pub(super) columns: Range<i64>,
    pub(super) rows: Range<i64>,
}

impl Triangle {
    /// `None` if the triangle is culled, or so small that it lies between the samples. `side` is the picture's, in samples.
    #[inline]
    pub fn new(corners: [&Corner; 3], is_double_sided: bool, side: usize) -> Option<Self> {
        let [a, b, c] = corners.map(Corner::point);
        let signed_area = (b - a).perp_dot(c - a);
        if signed_area == 0 || (signed_area > 0 && !is_double_sided) {
            return None;
        }
        // A sample is in the middle of its cell.
        let first = (a.min(b).min(c) + SUBSAMPLES / 2 - 1) / SUBSAMPLES;
        let end = ((a.max(b).max(c) + SUBSAMPLES / 2) / SUBSAMPLES).min(I64Vec2::splat(side as i64));
        let columns = first.x.max(0)..end.x;
        let rows = first.y.max(0)..end.y;
        if columns.is_empty() || rows.is_empty() {
            return None;
        }
        Some(Self {
            points: [a, b, c],
            depths: corners.map(|corner| corner.position.z).into(),
            signed_area,
            columns,
            rows,
        })
    }

    /// How many samples are tested to draw the triangle.
    pub fn steps(&self) -> u64 {
        ((self.columns.end - self.columns.start) * (self.rows.end - self.rows.start)) as u64
    }

    /// The edge opposite a corner, as a function that is positive inside.
    #[inline]
    fn edge(&self, corner: usize) -> Edge {
        let from = self.points[(corner + 1) % 3];
        let along = (self.points[(corner + 2) % 3] - from) * self.signed_area.signum();
        let first_sample = I64Vec2::new(self.columns.start, self.rows.start) * SUBSAMPLES + SUBSAMPLES / 2;
        // A sample right on an edge belongs to only one of the two triangles there, or it would be blended twice.
        let owns_its_samples = along.y < 0 || (along.y == 0 && along.x > 0);
        let value = along.perp_dot(first_sample - from) - i64::from(!owns_its_samples);
        Edge { value, per_column: -along.y * SUBSAMPLES, per_row: along.x * SUBSAMPLES }
    }

    /// Calls `visit` with the index of each sample inside, and the weights of the corners there.
    #[inline]
    pub(super) fn for_each_sample(&self, side: usize, mut visit: impl FnMut(usize, Vec3)) {
        let mut edges = [0, 1, 2].map(|corner| self.edge(corner));
        let to_weight = 1.0 / self.signed_area.abs() as f32;
        for row in self.rows.clone() {
            let mut values = edges.each_ref().map(|edge| edge.value);
            for column in self.columns.clone() {
                if (values[0] | values[1] | values[2]) >= 0 {
                    visit(
                        row as usize * side + column as usize,
                        Vec3::from(values.map(|value| value as f32)) * to_weight,
                    );
                }
                for (value, edge) in values.iter_mut().zip(&edges) {
                    *value += edge.per_column;
                }
            }
            for edge in &mut edges {
                edge.value += edge.per_row;
            }
        }
    }
}

struct Edge {
    /// The edge function at the first sample of the current row.
    value: i64,
    per_column: i64,
    per_row: i64,
}
