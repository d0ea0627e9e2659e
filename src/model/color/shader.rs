//! What a geometry's material shows: its base colour, its emission and its alpha, in linear light.

use std::sync::LazyLock;

use glam::{DVec3, Vec3, Vec4};

use super::Colors;
use super::texture::TextureSampler;
use crate::gltf::{AlphaMode, Material, Pixels};
use crate::model::Geometry;
use crate::{Budget, Result};

/// A point whose alpha is under this counts as fully transparent.
const CLEAR: f32 = 0.02;

/// The centres of the 16 equal triangles that a face divides into, as weights of its corners.
static FACE_SAMPLES: LazyLock<Vec<DVec3>> = LazyLock::new(|| {
    const DIVISIONS: u8 = 4;
    let mut samples = Vec::new();
    // Each cell of the grid has a triangle that points up, and, away from the far edge, one that points down.
    for (centre, cells) in [(1.0 / 3.0, DIVISIONS), (2.0 / 3.0, DIVISIONS - 1)] {
        for row in 0..cells {
            for column in 0..cells - row {
                let [u, v] = [row, column].map(|cell| (f64::from(cell) + centre) / f64::from(DIVISIONS));
                samples.push(DVec3::new(u, v, 1.0 - u - v));
            }
        }
    }
    samples
});

/// Computes the colours of one geometry. A texture that is absent, or cannot be used, counts as white.
pub struct Shader<'a> {
    geometry: &'a Geometry,
    material: &'a Material,
    base_texture: Option<TextureSampler<'a>>,
    emissive_texture: Option<TextureSampler<'a>>,
}

impl<'a> Shader<'a> {
    pub fn new(geometry: &'a Geometry, base: Option<&'a Pixels>, emissive: Option<&'a Pixels>) -> Self {
        let sampler = |image: Option<&'a Pixels>, mapped: Option<_>| Some(TextureSampler::new(image?, mapped?));
        Self {
            geometry,
            material: &geometry.material,
            base_texture: sampler(base, geometry.base_texture()),
            emissive_texture: sampler(emissive, geometry.emissive_texture()),
        }
    }

    pub fn colors(&self, with_faces: bool, budget: &Budget) -> Result<Colors> {
        let faces = &self.geometry.faces;
        let colored_faces = if with_faces { faces.len() } else { 0 };
        let mut memory =
            budget.reserve(self.geometry.vertex_count() + colored_faces, size_of::<Vec4>(), "the colours")?;
        let mut vertices = self.at_vertices(budget)?;
        if self.material.alpha_mode == AlphaMode::Opaque {
            let faces = faces[..colored_faces].iter().map(|face| self.at_centre(face)).collect();
            return Ok(Colors { vertices, faces, clear_faces: Vec::new(), _memory: memory });
        }

        budget.spend((faces.len() * FACE_SAMPLES.len()) as u64, "sampling the faces", "choose with `node`")?;
        memory.add(faces.len(), size_of::<bool>(), "the colours")?;
        let _scratch = budget.reserve(vertices.len(), size_of::<Mean>(), "the colours")?;
        let mut around_vertices = vec![Mean::default(); vertices.len()];
        let mut face_colors = Vec::with_capacity(colored_faces);
        let mut clear_faces = Vec::with_capacity(faces.len());
        for face in faces {
            budget.check_cancelled()?;
            let samples = FACE_SAMPLES.iter().map(|&weights| self.inside(face, weights));
            let is_clear = samples.clone().all(|sample| sample.w < CLEAR);
            clear_faces.push(is_clear);
            let has_clear_corner = face.iter().any(|&vertex| vertices[vertex as usize].w < CLEAR);
            let mean = if !is_clear && (with_faces || has_clear_corner) { Mean::of(samples) } else { Mean::default() };
            for &vertex in face {
                around_vertices[vertex as usize].add(mean);
            }
            if with_faces {
                face_colors.push(mean.color());
            }
        }
        // The colour of a clear texel is never seen, and is often black or junk.
        for (color, around) in vertices.iter_mut().zip(around_vertices).filter(|(color, _)| color.w < CLEAR) {
            *color = around.color();
        }
        Ok(Colors { vertices, faces: face_colors, clear_faces, _memory: memory })
    }

    fn at_vertices(&self, budget: &Budget) -> Result<Vec<Vec4>> {
        let vertices = 0..self.geometry.vertex_count() as u32;
        if self.base_texture.is_none() && self.emissive_texture.is_none() {
            return Ok(vertices.map(|vertex| self.shade(self.tint(vertex), |_| Vec4::ONE)).collect());
        }
        let _scratch = budget.reserve(vertices.len(), size_of::<usize>(), "the colours")?;
        let mut first_faces = vec![None; vertices.len()];
        for face in &self.geometry.faces {
            for &vertex in face {
                first_faces[vertex as usize].get_or_insert(face);
            }
        }
        let shade = |(vertex, face)| self.shade(self.tint(vertex), |texture| texture.at_vertex(vertex, face));
        Ok(vertices.zip(first_faces).map(shade).collect())
    }

    fn at_centre(&self, face: &[u32; 3]) -> Vec4 {
        let tint = face.iter().map(|&vertex| self.tint(vertex)).sum::<Vec4>() / 3.0;
        self.shade(tint, |texture| texture.at_centre(face))
    }

    fn inside(&self, face: &[u32; 3], weights: DVec3) -> Vec4 {
        // Blending equal tints could land just under a cutoff that they equal.
        let [a, b, c] = face.map(|vertex| self.tint(vertex));
        let tint = a + (b - a) * weights.y as f32 + (c - a) * weights.z as f32;
        self.shade(tint, |texture| texture.inside(face, weights))
    }

    /// The base colour's factor times COLOR_0.
    fn tint(&self, vertex: u32) -> Vec4 {
        let colors = self.geometry.vertex_colors.as_ref();
        colors.map_or(self.material.factor, |colors| self.material.factor * Vec4::from(colors[vertex as usize]))
    }

    /// The colour at one point: each channel is the larger of the base colour and the emission.
    fn shade(&self, tint: Vec4, texel_of: impl Fn(&TextureSampler) -> Vec4) -> Vec4 {
        let base = self.base_texture.as_ref().map_or(tint, |texture| tint * texel_of(texture));
        let emissive_texel = self.emissive_texture.as_ref().map_or(Vec3::ONE, |texture| texel_of(texture).truncate());
        let emission = self.material.emission * emissive_texel;
        // Light that is brighter than white keeps its hue, where cutting each channel off would not.
        let emission = emission / emission.max_element().max(1.0);
        let alpha = match self.material.alpha_mode {
            AlphaMode::Opaque => 1.0,
            AlphaMode::Mask => f32::from(base.w >= self.material.alpha_cutoff),
            AlphaMode::Blend => base.w.clamp(0.0, 1.0),
        };
        base.truncate().max(emission).extend(alpha)
    }
}

/// The alpha-weighted mean colour of some samples, and their mean alpha.
#[derive(Clone, Copy, Default)]
struct Mean {
    weighted_colors: Vec3,
    alphas: f32,
    count: usize,
}

impl Mean {
    fn of(samples: impl Iterator<Item = Vec4>) -> Self {
        let mut mean = Self::default();
        for sample in samples {
            mean.add(Self { weighted_colors: sample.truncate() * sample.w, alphas: sample.w, count: 1 });
        }
        mean
    }

    fn add(&mut self, other: Self) {
        self.weighted_colors += other.weighted_colors;
        self.alphas += other.alphas;
        self.count += other.count;
    }

    /// The mean colour, or transparent black if every sample was transparent.
    fn color(self) -> Vec4 {
        if self.alphas > 0.0 {
            (self.weighted_colors / self.alphas).extend(self.alphas / self.count as f32)
        } else {
            Vec4::ZERO
        }
    }
}
