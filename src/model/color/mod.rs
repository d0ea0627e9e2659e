//! The pass that gives vertices and faces their colour and alpha, and finds the faces that are clear.

mod shader;
mod srgb;
mod texture;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec4;

pub use srgb::{from_srgb_byte, to_srgb_byte};

use super::Geometry;
use super::geometry::MappedTexture;
use crate::budget::Reservation;
use crate::error::At;
use crate::gltf::{AlphaMode, DecodingCost, EncodedImage, Images, Pixels, TexelPlace, Unusable};
use crate::warning::Warnings;
use crate::{Budget, Result, WarningCode, parallel};
use shader::Shader;

/// Finding out which texels are shown pays if an image has at least this many texels for each sample.
const LEAST_TEXELS_PER_SAMPLE: u64 = 256;

#[derive(Clone, Copy)]
pub struct ColorOptions {
    pub faces: bool,
    /// If this is false, textures are checked as far as their headers, and count as white.
    pub decode_textures: bool,
}

/// The colours of one geometry, in linear light, with alpha.
pub struct Colors {
    pub vertices: Vec<Vec4>,
    /// The colour of each face. Empty unless face colours were asked for.
    pub faces: Vec<Vec4>,
    /// For each face, whether nothing of it can be seen. Empty for an opaque material.
    pub clear_faces: Vec<bool>,
    _memory: Reservation,
}

/// The geometries that share a base colour image. That image is decoded once, and each emissive one in turn.
#[derive(Default)]
struct Task {
    base_image: Option<usize>,
    geometries_by_emissive_image: BTreeMap<Option<usize>, Vec<usize>>,
}

/// What a [`Task`] found.
#[derive(Default)]
struct Sampled {
    /// The colours, by the geometry's index.
    colors: BTreeMap<usize, Colors>,
    /// Why an image could not be decoded, by the image's index.
    unusable: BTreeMap<usize, Unusable>,
}

struct Pass<'a> {
    geometries: &'a [Geometry],
    images: &'a Images,
    options: ColorOptions,
    budget: &'a Budget,
}

/// The colours of each geometry. Images are decoded, sampled and dropped, a few at a time.
pub fn sample(
    geometries: &[Geometry],
    images: &Images,
    options: ColorOptions,
    budget: &Budget,
    warnings: &mut Warnings,
) -> Result<Vec<Colors>> {
    for geometry in geometries {
        geometry.textures().for_each(|mapped| warn(geometry, mapped, warnings));
    }
    let pass = Pass { geometries, images, options, budget };
    let tasks = pass.tasks();
    let mut scratch = budget.reservation();
    let at_once = pass.reserve_for_decoding(&tasks, &mut scratch)?;
    let mut all = Sampled::default();
    for sampled in parallel::try_map_at_most(at_once, &tasks, |task| pass.run(task))? {
        all.colors.extend(sampled.colors);
        all.unusable.extend(sampled.unusable);
    }
    for (image, cause) in all.unusable {
        warnings.add(WarningCode::TextureUnusable, format_args!("images[{image}] counts as white: {cause}"));
    }
    Ok(all.colors.into_values().collect())
}

fn warn(geometry: &Geometry, MappedTexture { texture, uvs }: MappedTexture, warnings: &mut Warnings) {
    if texture.images.is_empty() {
        let message = format!("textures[{}] counts as white: it has no PNG, JPEG, WebP or KTX2 image", texture.index);
        warnings.add(WarningCode::TextureUnusable, message);
    } else if uvs.is_none() {
        let place = &geometry.place;
        let message = format!("{place}: there is no TEXCOORD_{}, so it shows the texel at (0, 0)", texture.uv_set);
        warnings.add(WarningCode::TextureWithoutUvs, message);
    }
}

impl Pass<'_> {
    fn tasks(&self) -> Vec<Task> {
        let image_of = |mapped: Option<MappedTexture>| self.images.index_for(&mapped?.texture.images);
        let mut by_base_image: BTreeMap<_, Task> = BTreeMap::new();
        for (index, geometry) in self.geometries.iter().enumerate() {
            let base_image = image_of(geometry.base_texture());
            let task = by_base_image.entry(base_image).or_insert_with(|| Task { base_image, ..Task::default() });
            task.geometries_by_emissive_image.entry(image_of(geometry.emissive_texture())).or_default().push(index);
        }
        by_base_image.into_values().collect()
    }

    fn cost_of(&self, image: Option<usize>) -> DecodingCost {
        let image =
            image.filter(|_| self.options.decode_textures).and_then(|index| self.images.get(index).as_ref().ok());
        image.map_or(DecodingCost::default(), |image| image.header.cost)
    }

    fn task_cost(&self, task: &Task) -> DecodingCost {
        let base = self.cost_of(task.base_image);
        let others = task.geometries_by_emissive_image.keys().filter(|&&image| image != task.base_image);
        let others = others.map(|&image| self.cost_of(image));
        DecodingCost {
            pixels: others.clone().map(|cost| cost.pixels).fold(base.pixels, u64::saturating_add),
            memory: base.memory.saturating_add(others.map(|cost| cost.memory).max().unwrap_or(0)),
        }
    }

    /// Counts the work of all `tasks`, reserves memory, and returns how many of the tasks may run at once.
    ///
    /// Only the largest task must fit, so whether a model is refused does not depend on the number of threads.
    fn reserve_for_decoding(&self, tasks: &[Task], memory: &mut Reservation) -> Result<usize> {
        let mut costs: Vec<_> = tasks.iter().map(|task| (self.task_cost(task), task)).collect();
        costs.sort_by_key(|(cost, _)| Reverse(cost.memory));
        let Some(((largest, task), others)) = costs.split_first() else { return Ok(1) };
        let images = task.geometries_by_emissive_image.keys().copied().chain([task.base_image]);
        if let Some(image) = images.max_by_key(|&image| self.cost_of(image).memory).flatten() {
            memory.add(1, largest.memory as usize, "its pixels").at(format_args!("images[{image}]"))?;
        }
        let pixels = costs.iter().map(|(cost, _)| cost.pixels).fold(0, u64::saturating_add);
        self.budget.spend(pixels, "decoding the textures", "use smaller textures, or choose with `node`")?;
        let others = others.iter().take(parallel::thread_count() - 1);
        Ok(1 + others.take_while(|(cost, _)| cost.memory == 0 || memory.add_if_spare(cost.memory)).count())
    }

    fn run(&self, task: &Task) -> Result<Sampled> {
        let mut sampled = Sampled::default();
        let base = self.decode(task, task.base_image, &mut sampled)?;
        for (&emissive_image, geometries) in &task.geometries_by_emissive_image {
            let is_the_base = emissive_image == task.base_image;
            let other = if is_the_base { None } else { self.decode(task, emissive_image, &mut sampled)? };
            let emissive = if is_the_base { &base } else { &other };
            for &index in geometries {
                let shader = Shader::new(&self.geometries[index], base.as_ref(), emissive.as_ref());
                sampled.colors.insert(index, shader.colors(self.options.faces, self.budget)?);
            }
        }
        Ok(sampled)
    }

    /// Decodes one of a task's images. `None` if the image counts as white.
    fn decode(&self, task: &Task, image: Option<usize>, sampled: &mut Sampled) -> Result<Option<Pixels>> {
        let Some(index) = image else { return Ok(None) };
        let decoded = match self.images.get(index) {
            Ok(_) if !self.options.decode_textures => return Ok(None),
            Ok(encoded) => encoded.decode(self.shown_texels(task, index, encoded)?, self.budget)?,
            Err(cause) => Err(cause.clone()),
        };
        Ok(decoded.map_err(|cause| sampled.unusable.insert(index, cause)).ok())
    }

    /// Finds the texels of a PNG that a task will ask for, by shading with an image that only notes them.
    ///
    /// `None` if the texels are many, or if a material is not opaque, since then the choice depends on their alphas.
    fn shown_texels(&self, task: &Task, index: usize, encoded: &EncodedImage) -> Result<Option<Vec<TexelPlace>>> {
        let Some(size) = encoded.header.png_size else { return Ok(None) };
        let is_base = task.base_image == Some(index);
        let mut users = Vec::new();
        for (&emissive_image, geometries) in &task.geometries_by_emissive_image {
            let is_emissive = emissive_image == Some(index);
            if is_base || is_emissive {
                users.extend(geometries.iter().map(|&geometry| (&self.geometries[geometry], is_emissive)));
            }
        }
        let face_samples = |geometry: &Geometry| if self.options.faces { geometry.faces.len() } else { 0 };
        let samples: usize = users.iter().map(|(geometry, _)| geometry.vertex_count() + face_samples(geometry)).sum();
        let are_few = samples as u64 <= encoded.header.cost.pixels / LEAST_TEXELS_PER_SAMPLE;
        if !are_few || users.iter().any(|(geometry, _)| geometry.material.alpha_mode != AlphaMode::Opaque) {
            return Ok(None);
        }

        let places = Rc::default();
        let image = Pixels::Recording(size, Rc::clone(&places));
        for (geometry, is_emissive) in users {
            let shader = Shader::new(geometry, is_base.then_some(&image), is_emissive.then_some(&image));
            shader.colors(self.options.faces, self.budget)?;
        }
        Ok(Some(places.take()))
    }
}
