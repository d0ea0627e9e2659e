//! Normals for a primitive that has none: the average of the faces at each vertex, by area.

use glam::{DVec3, Vec3};

use crate::budget::Reservation;
use crate::gltf::SparseVectors;
use crate::{Budget, Result};

/// The normals of the base shape, and the change that each morph target makes to them.
pub fn from_faces(
    positions: &[[f32; 3]],
    morph_targets: &[SparseVectors],
    faces: &[[u32; 3]],
    budget: &Budget,
    memory: &mut Reservation,
) -> Result<(Vec<[f32; 3]>, Vec<SparseVectors>)> {
    let shapes = 1 + morph_targets.iter().filter(|target| !target.indices.is_empty()).count();
    let steps = (shapes as u64).saturating_mul((positions.len() + faces.len()) as u64);
    budget.spend(steps, "making its normals", "export the model with normals")?;
    let _scratch = budget.reserve(positions.len(), 2 * size_of::<DVec3>() + size_of::<[f32; 3]>(), "its normals")?;

    let base = average(positions, &SparseVectors::default(), faces);
    let mut changes = Vec::new();
    for target in morph_targets {
        budget.check_cancelled()?;
        let morphed = if target.indices.is_empty() { Vec::new() } else { average(positions, target, faces) };
        let differences = morphed.iter().zip(&base).map(|(&after, &before)| Vec3::from(after) - Vec3::from(before));
        changes.push(SparseVectors::collect((0..).zip(differences.map(Vec3::into)), memory)?);
    }
    Ok((base, changes))
}

fn average(positions: &[[f32; 3]], morph_target: &SparseVectors, faces: &[[u32; 3]]) -> Vec<[f32; 3]> {
    let mut points: Vec<DVec3> = positions.iter().map(|&position| Vec3::from(position).into()).collect();
    for (vertex, delta) in morph_target.iter() {
        points[vertex] += Vec3::from(delta).as_dvec3();
    }
    let mut sums = vec![DVec3::ZERO; points.len()];
    for face in faces {
        let [a, b, c] = face.map(|vertex| points[vertex as usize]);
        let normal_times_area = (b - a).cross(c - a);
        for &vertex in face {
            sums[vertex as usize] += normal_times_area;
        }
    }
    sums.iter().map(|sum| sum.normalize_or_zero().as_vec3().into()).collect()
}
