//! Fills triangles, with a depth buffer and several samples for each pixel.

use std::ops::Range;

use glam::{I64Vec2, Vec3, Vec4};

use super::canvas::{BACKGROUND, Rgb, blend};

/// Corners are snapped to this many steps in a sample, so that two triangles agree exactly on the edge between them.
const SUBSAMPLES: i64 = 16;
/// A blended face shows if it is no further than this behind an opaque one, in samples. Decals lie right on theirs.
const DECAL_BIAS: f32 = 0.5;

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
    depths: Vec3,
    /// Twice its area. It is negative for one that is seen from the front, since rows run downwards.
    signed_area: i64,
    columns: Range<i64>,
    rows: Range<i64>,
}

impl Triangle {
    /// `None` if it is culled, or so small that it lies between the samples. `side` is that of the picture.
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

    /// How many samples are tested to draw it.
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
    fn for_each_sample(&self, side: usize, mut visit: impl FnMut(usize, Vec3)) {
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
    /// At the first sample of the current row.
    value: i64,
    per_column: i64,
    per_row: i64,
}

/// The samples of one square frame.
pub struct Samples {
    side: usize,
    /// The samples along each side of a pixel.
    per_pixel: usize,
    colors: Vec<Rgb>,
    depths: Vec<f32>,
    /// The rows and columns that have been drawn on. Most of a frame stays background.
    drawn_rows: Range<usize>,
    drawn_columns: Range<usize>,
}

impl Samples {
    pub const BYTES_EACH: usize = size_of::<Rgb>() + size_of::<f32>();

    pub fn new(pixels: usize, per_pixel: usize) -> Self {
        let side = pixels * per_pixel;
        let colors = vec![BACKGROUND; side * side];
        let depths = vec![f32::NEG_INFINITY; side * side];
        Self { side, per_pixel, colors, depths, drawn_rows: side..0, drawn_columns: side..0 }
    }

    /// `colors` are those of the corners, from 0 to 255.
    #[inline]
    pub fn draw_opaque(&mut self, triangle: &Triangle, colors: [Vec4; 3]) {
        self.mark_drawn(triangle);
        triangle.for_each_sample(self.side, |index, weights| {
            let depth = triangle.depths.dot(weights);
            if depth > self.depths[index] {
                self.depths[index] = depth;
                let [red, green, blue, _] = interpolate(colors, weights);
                self.colors[index] = [red, green, blue];
            }
        });
    }

    /// These must come after the opaque ones, and from the back to the front.
    pub fn draw_blended(&mut self, triangle: &Triangle, colors: [Vec4; 3]) {
        self.mark_drawn(triangle);
        triangle.for_each_sample(self.side, |index, weights| {
            if triangle.depths.dot(weights) + DECAL_BIAS > self.depths[index] {
                let [red, green, blue, alpha] = interpolate(colors, weights);
                self.colors[index] = blend(self.colors[index], [red, green, blue], alpha);
            }
        });
    }

    #[inline]
    fn mark_drawn(&mut self, triangle: &Triangle) {
        for (drawn, own) in [(&mut self.drawn_rows, &triangle.rows), (&mut self.drawn_columns, &triangle.columns)] {
            *drawn = drawn.start.min(own.start as usize)..drawn.end.max(own.end as usize);
        }
    }

    /// Gives each pixel that was drawn on the mean of its samples, and clears them for the next frame.
    pub fn resolve<'a>(&mut self, pixel_rows: impl Iterator<Item = &'a mut [Rgb]>) {
        let per_pixel = self.per_pixel;
        let in_pixels = |samples: &Range<usize>| samples.start / per_pixel..samples.end.div_ceil(per_pixel);
        let rows = in_pixels(&self.drawn_rows);
        for (y, pixels) in pixel_rows.enumerate().filter(|(y, _)| rows.contains(y)) {
            for x in in_pixels(&self.drawn_columns) {
                pixels[x] = self.mean_at(x * per_pixel, y * per_pixel);
            }
        }
        for row in self.drawn_rows.clone() {
            let drawn = row * self.side + self.drawn_columns.start..row * self.side + self.drawn_columns.end;
            self.colors[drawn.clone()].fill(BACKGROUND);
            self.depths[drawn].fill(f32::NEG_INFINITY);
        }
        self.drawn_rows = self.side..0;
        self.drawn_columns = self.side..0;
    }

    /// The pixel whose top left sample this is.
    #[inline]
    fn mean_at(&self, left: usize, top: usize) -> Rgb {
        let mut sums = [0; 3];
        for row in top..top + self.per_pixel {
            for color in &self.colors[row * self.side + left..][..self.per_pixel] {
                sums = [0, 1, 2].map(|channel| sums[channel] + u32::from(color[channel]));
            }
        }
        let per_sample = 1.0 / self.per_pixel.pow(2) as f32;
        sums.map(|sum| (sum as f32 * per_sample + 0.5) as u8)
    }
}

/// The weights may sum to a little less than 1, so the first corner takes what is left.
#[inline]
fn interpolate([a, b, c]: [Vec4; 3], weights: Vec3) -> [u8; 4] {
    (a + (b - a) * weights.y + (c - a) * weights.z + 0.5).to_array().map(|channel| channel as u8)
}
