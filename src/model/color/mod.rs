//! The pass that gives vertices and faces their base colour: factor × texture × COLOR_0, in linear light.

mod srgb;
mod texels;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::Vec3;

pub use srgb::{from_srgb_byte, to_srgb_byte};

use super::{Geometry, Images};
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::{EncodedImage, Material, Pixels, Unusable};
use crate::warning::Warnings;
use crate::{Budget, Result, WarningCode, parallel};
use texels::MappedTexture;

#[derive(Clone, Copy)]
pub struct ColorOptions {
    pub faces: bool,
    /// Without this, textures are checked as far as their headers, and count as white.
    pub decode_textures: bool,
}

/// One geometry's.
pub struct Colors {
    pub vertices: Vec<Vec3>,
    /// Empty unless face colours were asked for.
    pub faces: Vec<Vec3>,
    _memory: Reservation,
}

/// The colours of each geometry. Each image is decoded once, sampled, and dropped.
pub fn sample(
    geometries: &[Geometry],
    images: &Images,
    options: ColorOptions,
    budget: &Budget,
    warnings: &mut Warnings,
) -> Result<Vec<Colors>> {
    let mut colors = Vec::new();
    let mut users_by_image: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, geometry) in geometries.iter().enumerate() {
        if let Some(material) = &geometry.material {
            warn(material, geometry, warnings);
        }
        colors.push(Colors::untextured(geometry, options, budget)?);
        if let Some(image) = geometry.texture().and_then(|texture| images.index_for(texture)) {
            users_by_image.entry(image).or_default().push(index);
        }
    }

    let mut scratch = budget.reservation();
    let decoded = users_by_image.keys().filter(|_| options.decode_textures).filter_map(|&image| images.get(image).ok());
    let at_once = reserve_for_decoding(decoded.collect(), budget, &mut scratch)?;
    let users_by_image: Vec<_> = users_by_image.into_iter().collect();
    let sampled = parallel::try_map_at_most(at_once, &users_by_image, |(image, users)| {
        let pixels = match images.get(*image) {
            Ok(image) if options.decode_textures => image.decode(budget)?,
            Ok(_) => return Ok(Ok(Vec::new())),
            Err(cause) => Err(cause.clone()),
        };
        sample_image(pixels, users.iter().map(|&user| &geometries[user]), options, budget)
    })?;
    for ((image, users), texels) in users_by_image.iter().zip(sampled) {
        match texels {
            Ok(texels) => users.iter().zip(texels).for_each(|(&user, texels)| colors[user].multiply(&texels)),
            Err(cause) => {
                warnings.add(WarningCode::TextureUnusable, format_args!("images[{image}] counts as white: {cause}"))
            }
        }
    }
    Ok(colors)
}

/// Warns of what a material has that is not baked.
fn warn(material: &Material, geometry: &Geometry, warnings: &mut Warnings) {
    let index = material.index;
    if material.emits {
        warnings.add_once(WarningCode::Emission, format_args!("materials[{index}]: emission is not baked"));
    }
    if material.is_transparent {
        warnings.add_once(WarningCode::Transparency, format_args!("materials[{index}]: transparency is not baked"));
    }
    let Some(texture) = &material.texture else { return };
    if texture.images.is_empty() {
        let message = format!("textures[{}] counts as white: it has no PNG, JPEG, WebP or KTX2 image", texture.index);
        warnings.add(WarningCode::TextureUnusable, message);
    } else if geometry.uvs.is_none() {
        let message =
            format!("{}: its texture counts as white: there is no TEXCOORD_{}", geometry.place, texture.uv_set);
        warnings.add(WarningCode::TextureWithoutUvs, message);
    }
}

/// Counts the work of decoding all `images`, and reserves the memory for as many at once as it returns.
///
/// Only the largest must fit, so whether a model is refused does not depend on the number of threads.
fn reserve_for_decoding(mut images: Vec<&EncodedImage>, budget: &Budget, memory: &mut Reservation) -> Result<usize> {
    images.sort_by_key(|image| Reverse(image.cost().memory));
    let Some((largest, others)) = images.split_first() else { return Ok(1) };
    memory.add(largest.cost().memory as usize, 1, "its pixels").at(format_args!("images[{}]", largest.index()))?;
    let pixels = images.iter().map(|image| image.cost().pixels).fold(0, u64::saturating_add);
    budget.spend(pixels, "decoding the textures", "use smaller textures, or choose with `node`")?;
    let others = others.iter().take(parallel::thread_count() - 1);
    Ok(1 + others.take_while(|image| memory.add_if_spare(image.cost().memory)).count())
}

/// The texels of each of an image's users.
fn sample_image<'a>(
    pixels: Result<Pixels, Unusable>,
    users: impl Iterator<Item = &'a Geometry>,
    options: ColorOptions,
    budget: &Budget,
) -> Result<Result<Vec<Colors>, Unusable>> {
    let pixels = match pixels {
        Ok(pixels) => pixels,
        Err(cause) => return Ok(Err(cause)),
    };
    let mut texels = Vec::new();
    for geometry in users {
        let (Some(texture), Some(uvs)) = (geometry.texture(), &geometry.uvs) else { continue };
        let texture = MappedTexture { pixels: &pixels, wrap: texture.wrap, uvs };
        let faces = if options.faces { &geometry.faces[..] } else { &[] };
        let memory = budget.reserve(uvs.len() + faces.len(), size_of::<(Vec3, usize)>(), "the colours")?;
        texels.push(Colors {
            vertices: texture.at_vertices(&geometry.faces),
            faces: texture.at_faces(faces),
            _memory: memory,
        });
    }
    Ok(Ok(texels))
}

impl Colors {
    fn untextured(geometry: &Geometry, options: ColorOptions, budget: &Budget) -> Result<Self> {
        let faces = if options.faces { &geometry.faces[..] } else { &[] };
        let memory = budget.reserve(geometry.vertex_count() + faces.len(), size_of::<Vec3>(), "the colours")?;
        let factor = geometry.material.as_ref().map_or(Vec3::ONE, |material| material.factor);
        let vertices: Vec<_> = match &geometry.vertex_colors {
            Some(colors) => colors.iter().map(|&color| factor * Vec3::from(color)).collect(),
            None => vec![factor; geometry.vertex_count()],
        };
        let mean = |face: &[u32; 3]| face.iter().map(|&vertex| vertices[vertex as usize]).sum::<Vec3>() / 3.0;
        Ok(Self { faces: faces.iter().map(mean).collect(), vertices, _memory: memory })
    }

    fn multiply(&mut self, by: &Self) {
        let all = self.vertices.iter_mut().chain(&mut self.faces);
        for (color, factor) in all.zip(by.vertices.iter().chain(&by.faces)) {
            *color *= factor;
        }
    }
}
