//! Distances to triangles and segments.

use glam::Vec3;

/// The point of a triangle that is nearest to a given point.
pub struct Nearest {
    /// The barycentric weights of the three corners.
    pub weights: [f32; 3],
    pub distance_squared: f32,
}

/// A triangle's normal, whose length is twice the triangle's area.
pub fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

pub fn longest_edge_squared([a, b, c]: [Vec3; 3]) -> f32 {
    a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a))
}

pub fn distance_squared_to_segment(point: Vec3, start: Vec3, end: Vec3) -> f32 {
    let along = end - start;
    point.distance_squared(start + along * fraction((point - start).dot(along), along.length_squared()))
}

/// The point that has these `weights` of the corners.
pub fn point_at(weights: [f32; 3], [a, b, c]: [Vec3; 3]) -> Vec3 {
    a + (b - a) * weights[1] + (c - a) * weights[2]
}

/// Finds the point of a triangle that is nearest to `point`. The triangle may have no area.
#[inline(always)]
pub fn nearest(point: Vec3, [a, b, c]: [Vec3; 3]) -> Nearest {
    let to_b = b - a;
    let to_c = c - a;
    let to_point = point - a;
    let [of_b, of_c] = nearest_weights(to_point, to_b, to_c);
    let distance_squared = to_point.distance_squared(to_b * of_b + to_c * of_c);
    Nearest { weights: [1.0 - of_b - of_c, of_b, of_c], distance_squared }
}

/// The weights of corners b and c, with corner a at the origin. From Ericson, Real-Time Collision Detection, 5.1.5.
#[inline(always)]
fn nearest_weights(point: Vec3, b: Vec3, c: Vec3) -> [f32; 2] {
    let d1 = b.dot(point);
    let d2 = c.dot(point);
    if d1 <= 0.0 && d2 <= 0.0 {
        return [0.0, 0.0];
    }
    let d3 = b.dot(point - b);
    let d4 = c.dot(point - b);
    if d3 >= 0.0 && d4 <= d3 {
        return [1.0, 0.0];
    }
    let d5 = b.dot(point - c);
    let d6 = c.dot(point - c);
    if d6 >= 0.0 && d5 <= d6 {
        return [0.0, 1.0];
    }
    let area_c = d1 * d4 - d3 * d2;
    if area_c <= 0.0 && d1 >= 0.0 && d3 <= 0.0 {
        return [fraction(d1, d1 - d3), 0.0];
    }
    let area_b = d5 * d2 - d1 * d6;
    if area_b <= 0.0 && d2 >= 0.0 && d6 <= 0.0 {
        return [0.0, fraction(d2, d2 - d6)];
    }
    let area_a = d3 * d6 - d5 * d4;
    if area_a <= 0.0 && d4 >= d3 && d5 >= d6 {
        let of_c = fraction(d4 - d3, (d4 - d3) + (d5 - d6));
        return [1.0 - of_c, of_c];
    }
    let area = area_a + area_b + area_c;
    let of_b = fraction(area_b, area);
    [of_b, fraction(area_c, area).min(1.0 - of_b)]
}

/// `part` divided by `whole`, from 0 to 1.
fn fraction(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 }
}
