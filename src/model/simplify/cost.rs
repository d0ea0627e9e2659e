//! How much a collapse would show. Weights and penalties are lengths; costs are their squares.

use std::iter;

use super::collapse::{Collapse, MovedFace, NewFace};
use super::mesh::Mesh;
use super::triangle::{self, distance_squared_to_segment};
use super::vertices::{Vertices, contrast};

/// A face that looks wholly wrong counts as a distance of this fraction of its side.
const APPEARANCE_WEIGHT: f32 = 0.75;
/// This fraction of an edge's length is added to its cost, so that flat regions thin out evenly.
const LENGTH_WEIGHT: f32 = 0.02;
/// The penalty for turning a face over, as a fraction of the model's size.
const FLIP_PENALTY: f32 = 0.02;
/// The penalty for stretching a face across a UV seam, as a fraction of the model's size.
const UV_SEAM_PENALTY: f32 = 0.05;
/// A face counts as turned over if the cosine between its old and new normal is less than this.
const LEAST_COSINE: f32 = 0.2;
/// Only this many of a face's samples are tried, so that a cost takes the same time however many the face has.
const SAMPLES_PER_FACE: usize = 8;

/// How well a face stands for a removed vertex.
#[derive(Clone, Copy)]
pub struct Fit {
    pub vertex: u32,
    /// The face that stands for the vertex. `None` if the vertex's whole piece is gone.
    pub face: Option<u32>,
    /// The squared distance from the vertex to the face, in the worst pose.
    pub distance_squared: f32,
    /// The squared distance together with the difference in appearance.
    pub cost: f32,
}

/// A collapse's cost, or `None` if that is `limit` or more. `border` lists the neighbours along an open border.
pub fn collapse_cost(mesh: &Mesh, collapse: &Collapse, border: &[u32], limit: f32) -> Option<f32> {
    let vertices = mesh.vertices;
    let from = vertices.site_position(collapse.from);
    let to = vertices.site_position(collapse.to);
    let of_faces = collapse.moved.iter().map(|moved| penalty(mesh, moved)).fold(0.0, f32::max);
    let penalties = of_faces + squared(LENGTH_WEIGHT) * from.distance_squared(to);

    // The samples notice a surface that shrinks, but not one that grows over a notch in its border.
    let ends = border.iter().filter(|&&site| site != collapse.to).map(|&site| vertices.site_position(site));
    let mut worst = ends.map(|end| distance_squared_to_segment(from, to, end)).fold(0.0, f32::max);

    let samples = collapse.old_faces().flat_map(|face| mesh.samples(face).take(SAMPLES_PER_FACE));
    for vertex in collapse.orphans.iter().copied().chain(samples) {
        if penalties + worst >= limit {
            return None;
        }
        worst = worst.max(best_fit(vertices, collapse, vertex, worst, limit).cost);
    }
    for moved in &collapse.moved {
        if penalties + worst >= limit {
            return None;
        }
        worst = bulge(mesh, collapse, moved.new, worst);
    }
    Some(penalties + worst).filter(|&cost| cost < limit)
}

/// The squared distance from the middles of a face's new edges to the old faces, or `floor` if that is more.
///
/// The samples alone would let a face bridge a hollow, so long as it passed near them.
fn bulge(mesh: &Mesh, collapse: &Collapse, new: NewFace, floor: f32) -> f32 {
    let vertices = mesh.vertices;
    let to = vertices.site_position(collapse.to);
    let mut worst = floor;
    for corner in new.corners.into_iter().filter(|&corner| vertices.site(corner) != collapse.to) {
        let middle = to.midpoint(vertices.position(corner, 0));
        let mut least = f32::INFINITY;
        for face in iter::once(new.face).chain(collapse.old_faces()) {
            least = least.min(triangle::nearest(middle, vertices.triangle(mesh.corners(face), 0)).distance_squared);
            if least <= worst {
                break;
            }
        }
        worst = worst.max(least);
    }
    worst
}

fn penalty(mesh: &Mesh, moved: &MovedFace) -> f32 {
    let old = triangle::normal(mesh.vertices.triangle(mesh.corners(moved.new.face), 0));
    let new = triangle::normal(mesh.vertices.triangle(moved.new.corners, 0));
    let old_area = old.length();
    let new_area = new.length();
    let mut cost = squared(APPEARANCE_WEIGHT) * moved.contrast * new_area;
    if old_area > 0.0 && old.dot(new) <= LEAST_COSINE * old_area * new_area {
        cost += squared(FLIP_PENALTY) + new_area;
    }
    if moved.crosses_uv_seam {
        cost += squared(UV_SEAM_PENALTY);
    }
    cost
}

/// The target that best stands for a vertex. The search ends at a cost of `enough`, and ignores those over `limit`.
pub fn best_fit(vertices: &Vertices, collapse: &Collapse, vertex: u32, enough: f32, limit: f32) -> Fit {
    if collapse.targets.is_empty() {
        return lost(vertices, vertex, vertices.of_sites[collapse.to as usize]);
    }
    let mut best = Fit { vertex, face: None, distance_squared: limit, cost: limit };
    for &target in &collapse.targets {
        best = fit(vertices, target, vertex, enough, best.cost).unwrap_or(best);
        if best.cost <= enough {
            break;
        }
    }
    best
}

/// The fit of a vertex whose piece shrinks to nothing at `last`.
fn lost(vertices: &Vertices, vertex: u32, last: u32) -> Fit {
    let in_pose = |pose| vertices.position(vertex, pose).distance_squared(vertices.position(last, pose));
    let distance_squared = (0..vertices.poses.count).map(in_pose).fold(0.0, f32::max);
    Fit { vertex, face: None, distance_squared, cost: distance_squared }
}

/// How well a face fits a vertex. `None` from a cost of `limit` up. A cost up to `enough` may be given too low.
fn fit(vertices: &Vertices, NewFace { face, corners }: NewFace, vertex: u32, enough: f32, limit: f32) -> Option<Fit> {
    let nearest_in = |pose| triangle::nearest(vertices.position(vertex, pose), vertices.triangle(corners, pose));
    let nearest = nearest_in(0);
    if nearest.distance_squared >= limit {
        return None;
    }
    let own = vertices.get(vertex);
    let is_same_geometry = own.geometry == vertices.get(corners[0]).geometry;
    let contrast =
        if is_same_geometry { contrast(&own.appearance, &vertices.blend(corners, nearest.weights)) } else { 1.0 };
    let of_appearance =
        squared(APPEARANCE_WEIGHT) * contrast * triangle::normal(vertices.triangle(corners, 0)).length();

    let mut distance_squared = nearest.distance_squared;
    for pose in 1..vertices.poses.count {
        if distance_squared + of_appearance >= limit {
            return None;
        }
        // The nearest point is no farther than the one that was nearest at rest, which is far quicker to find.
        let same_point = triangle::point_at(nearest.weights, vertices.triangle(corners, pose));
        let at_most = vertices.position(vertex, pose).distance_squared(same_point);
        if at_most > distance_squared && at_most + of_appearance > enough {
            distance_squared = distance_squared.max(nearest_in(pose).distance_squared);
        }
    }
    let cost = distance_squared + of_appearance;
    (cost < limit).then_some(Fit { vertex, face: Some(face), distance_squared, cost })
}

const fn squared(length: f32) -> f32 {
    length * length
}
