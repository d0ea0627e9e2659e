//! Looks a texture up at a geometry's vertices and faces.

use glam::{DVec2, Vec2, Vec3};

use super::from_srgb_byte;
use crate::gltf::{Pixels, Wrap};

/// How far a vertex's UV moves into its face, in texels, so that the border of a palette cell takes its own cell.
const NUDGE_TEXELS: f64 = 0.125;

/// A decoded image, and how one geometry maps onto it.
pub struct MappedTexture<'a> {
    pub pixels: &'a Pixels,
    pub wrap: [Wrap; 2],
    pub uvs: &'a [[f32; 2]],
}

impl MappedTexture<'_> {
    /// Each vertex's texel, on the side of its first face.
    pub fn at_vertices(&self, faces: &[[u32; 3]]) -> Vec<Vec3> {
        let mut first_faces = vec![None; self.uvs.len()];
        for face in faces {
            for &vertex in face {
                first_faces[vertex as usize].get_or_insert(face);
            }
        }
        let texel = |(vertex, first_face): (u32, Option<&[u32; 3]>)| {
            let point = self.point(vertex);
            let inwards = first_face.map_or(DVec2::ZERO, |face| self.centre(face) - point);
            self.nearest(point + inwards.clamp_length_max(NUDGE_TEXELS))
        };
        (0..).zip(first_faces).map(texel).collect()
    }

    /// The texel at each face's centre.
    pub fn at_faces(&self, faces: &[[u32; 3]]) -> Vec<Vec3> {
        faces.iter().map(|face| self.nearest(self.centre(face))).collect()
    }

    /// In texels.
    fn point(&self, vertex: u32) -> DVec2 {
        Vec2::from(self.uvs[vertex as usize]).as_dvec2() * DVec2::from(self.pixels.size().map(f64::from))
    }

    fn centre(&self, face: &[u32; 3]) -> DVec2 {
        face.iter().map(|&vertex| self.point(vertex)).sum::<DVec2>() / 3.0
    }

    /// In linear light.
    fn nearest(&self, point: DVec2) -> Vec3 {
        let size = self.pixels.size();
        let [x, y] = [0, 1].map(|axis| wrapped(point[axis], size[axis], self.wrap[axis]));
        self.pixels.get(x, y).map(from_srgb_byte).into()
    }
}

fn wrapped(coordinate: f64, size: u32, wrap: Wrap) -> u32 {
    let texel = coordinate.floor() as i64;
    let size = i64::from(size);
    let inside = match wrap {
        Wrap::Clamp => texel.clamp(0, size - 1),
        Wrap::Repeat => texel.rem_euclid(size),
        Wrap::Mirror => {
            let in_period = texel.rem_euclid(2 * size);
            in_period.min(2 * size - 1 - in_period)
        }
    };
    inside as u32
}
