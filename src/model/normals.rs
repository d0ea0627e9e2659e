//! Normals for a primitive that has none.

use glam::{DVec3, Vec3};

use super::Morphable;
use crate::{Budget, Result};

/// Averages the faces at each vertex, by area. Each morph target gets the change that it makes to them.
pub fn from_faces(positions: &Morphable, faces: &[[u32; 3]], budget: &Budget) -> Result<Morphable> {
    let averaged = |morph: &[[f32; 3]]| {
        budget.charge(positions.base.len() + faces.len(), size_of::<[f32; 3]>(), "its normals")?;
        let point = |vertex: usize| {
            Vec3::from(positions.base[vertex]).as_dvec3()
                + morph.get(vertex).map_or(DVec3::ZERO, |&by| Vec3::from(by).into())
        };
        let mut sums = vec![DVec3::ZERO; positions.base.len()];
        for face in faces {
            let [a, b, c] = face.map(|vertex| point(vertex as usize));
            face.iter().for_each(|&vertex| sums[vertex as usize] += (b - a).cross(c - a));
        }
        Ok(sums.into_iter().map(|sum| sum.normalize_or_zero().as_vec3()))
    };
    let base: Vec<Vec3> = averaged(&[])?.collect();
    let change = |morph: &Vec<[f32; 3]>| match morph[..] {
        [] => Ok(Vec::new()),
        _ => averaged(morph)
            .map(|normals| normals.zip(&base).map(|(normal, &before)| (normal - before).into()).collect()),
    };
    let morphs = positions.morphs.iter().map(change).collect::<Result<_>>()?;
    Ok(Morphable { base: base.into_iter().map(Vec3::into).collect(), morphs })
}
