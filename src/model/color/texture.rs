//! Looks a texture up at a geometry's vertices, and inside its faces.

use glam::{DVec2, DVec3, Vec2, Vec4};

use super::from_srgb_byte;
use crate::gltf::{Pixels, Wrap};
use crate::model::geometry::MappedTexture;

/// How far a vertex's UV moves into its face, in texels, so that the border of a palette cell takes its own cell.
const NUDGE_TEXELS: f64 = 0.125;

/// An image, and how one geometry maps onto it. A sample is the nearest texel, in linear light.
pub struct TextureSampler<'a> {
    image: &'a Pixels,
    size: DVec2,
    wrap: [Wrap; 2],
    /// `None` if the geometry has no coordinates, and so shows the texel at `origin` all over.
    uvs: Option<&'a [[f32; 2]]>,
    origin: DVec2,
}

impl<'a> TextureSampler<'a> {
    pub fn new(image: &'a Pixels, MappedTexture { texture, uvs }: MappedTexture<'a>) -> Self {
        let size = DVec2::from(image.size().map(f64::from));
        let origin = texture.transform.map_or(DVec2::ZERO, |transform| transform.offset);
        Self { image, size, wrap: texture.wrap, uvs, origin }
    }

    /// A vertex's texel, on the side of its first face.
    pub fn at_vertex(&self, vertex: u32, first_face: Option<&[u32; 3]>) -> Vec4 {
        let point = self.point(vertex);
        let inwards = first_face.map_or(DVec2::ZERO, |face| self.centre(face) - point);
        self.nearest(point + inwards.clamp_length_max(NUDGE_TEXELS))
    }

    pub fn at_centre(&self, face: &[u32; 3]) -> Vec4 {
        self.nearest(self.centre(face))
    }

    /// The texel at the point that has these barycentric `weights` in a face.
    pub fn inside(&self, face: &[u32; 3], weights: DVec3) -> Vec4 {
        let [a, b, c] = face.map(|vertex| self.point(vertex));
        self.nearest(a * weights.x + b * weights.y + c * weights.z)
    }

    /// A vertex's place in the image, in texels.
    fn point(&self, vertex: u32) -> DVec2 {
        self.uvs.map_or(self.origin, |uvs| Vec2::from(uvs[vertex as usize]).into()) * self.size
    }

    fn centre(&self, face: &[u32; 3]) -> DVec2 {
        face.iter().map(|&vertex| self.point(vertex)).sum::<DVec2>() / 3.0
    }

    fn nearest(&self, point: DVec2) -> Vec4 {
        let [x, y] = [0, 1].map(|axis| wrapped(point[axis], self.size[axis] as i64, self.wrap[axis]));
        let [red, green, blue, alpha] = self.image.get(x, y);
        Vec4::new(from_srgb_byte(red), from_srgb_byte(green), from_srgb_byte(blue), f32::from(alpha) / 255.0)
    }
}

fn wrapped(coordinate: f64, size: i64, wrap: Wrap) -> u32 {
    let texel = coordinate.floor() as i64;
    let inside = match wrap {
        _ if (0..size).contains(&texel) => texel,
        Wrap::Clamp => texel.clamp(0, size - 1),
        Wrap::Repeat => texel.rem_euclid(size),
        Wrap::Mirror => {
            let in_period = texel.rem_euclid(2 * size);
            in_period.min(2 * size - 1 - in_period)
        }
    };
    inside as u32
}
