//! Materials with their textures and images, whole, to be carried into another glTF whose mesh has no tangents.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::material_json::{self, retain_texture_uses, take_uv_set, texture_index};
use super::schema::TextureSampler;
use super::{Builder, Document, Images, Unusable, lookup};
use crate::budget::Reservation;
use crate::{Budget, Error, Result};

/// Some materials of a file, with their textures and images. Each map is keyed by the index in that file.
#[derive(Default)]
pub struct MaterialSet {
    materials: BTreeMap<usize, Value>,
    /// The textures that have an image that can be used.
    textures: BTreeMap<usize, Texture>,
    images: Images,
    /// The materials that have a normal texture that can be used.
    pub normal_mapped: BTreeSet<usize>,
    pub left_out: Vec<LeftOutProperty>,
}

/// A property or an extension of a material that the other glTF cannot have.
pub struct LeftOutProperty {
    pub material: usize,
    pub name: String,
    pub cause: &'static str,
}

struct Texture {
    image: usize,
    sampler: Option<TextureSampler>,
}

/// A glTF under construction that has nothing but materials yet.
pub struct EmbeddedMaterials {
    pub builder: Builder,
    /// Keyed by each material's index in the model's file.
    pub materials: BTreeMap<usize, EmbeddedMaterial>,
    _memory: Reservation,
}

#[derive(Clone, Copy)]
pub struct EmbeddedMaterial {
    pub index: usize,
    /// How many of the model's UV sets its textures need.
    pub uv_sets: usize,
}

impl Document<'_> {
    /// Reads the materials of `indices`, and the headers of their images.
    pub fn material_set(&self, indices: impl Iterator<Item = usize>) -> Result<MaterialSet> {
        let mut set = MaterialSet::default();
        let mut textures = BTreeSet::new();
        for index in indices.collect::<BTreeSet<_>>() {
            let mut material = self.portable_material(index, &mut set)?;
            retain_texture_uses(&mut material, &mut |info| {
                textures.extend(texture_index(info));
                true
            });
            set.materials.insert(index, material);
        }
        for texture in textures {
            if let Some(image) = set.images.add_first_usable(self, &self.images_of(texture))? {
                set.textures.insert(texture, Texture { image, sampler: self.sampler_of(texture).cloned() });
            }
        }
        Ok(set)
    }

    /// A material's JSON, without what would not be valid in the other glTF. Notes in `set` what is left out.
    fn portable_material(&self, index: usize, set: &mut MaterialSet) -> Result<Value> {
        let mut material = lookup(&self.root.materials, index, "materials")?.clone();
        for name in material_json::make_portable(&mut material, &self.material(index)?) {
            let cause = "it may refer to parts of the file that are not copied";
            set.left_out.push(LeftOutProperty { material: index, name, cause });
        }

        let normal_texture = material["normalTexture"].as_object().and_then(texture_index);
        let normal_images = normal_texture.map_or(Vec::new(), |texture| self.images_of(texture));
        if set.images.add_first_usable(self, &normal_images)?.is_some() {
            set.normal_mapped.insert(index);
        } else {
            for name in material_json::remove_what_needs_tangents(&mut material) {
                let cause = "the mesh has no tangents, so the material would need a normal texture";
                set.left_out.push(LeftOutProperty { material: index, name: name.into(), cause });
            }
        }
        Ok(material)
    }
}

impl MaterialSet {
    /// The images that are left out, and why.
    pub fn unusable_images(&self) -> impl Iterator<Item = (usize, &Unusable)> {
        self.images.iter().filter_map(|(index, image)| Some((index, image.as_ref().err()?)))
    }

    /// The total size of the image files, in bytes.
    pub fn image_bytes(&self) -> usize {
        self.images.iter().flat_map(|(_, image)| image).map(|image| image.file_size).sum()
    }

    /// Starts a glTF with these materials. `new_uv_set` gives the number that each of the model's UV sets has there.
    pub fn embed(&self, new_uv_set: fn(usize) -> usize, budget: &Budget) -> Result<EmbeddedMaterials> {
        let memory = budget.reserve(1, self.image_bytes(), "the images")?;
        let mut builder = Builder::default();
        let textures = self.embed_textures(&mut builder, budget)?;
        let mut materials = BTreeMap::new();
        for (&source_index, material) in &self.materials {
            let mut material = material.clone();
            let mut uv_sets = 0;
            retain_texture_uses(&mut material, &mut |info| {
                let Some(&texture) = texture_index(info).and_then(|index| textures.get(&index)) else { return false };
                let uv_set = take_uv_set(info);
                uv_sets = uv_sets.max(uv_set + 1);
                info.insert("index".into(), texture.into());
                info.insert("texCoord".into(), new_uv_set(uv_set).into());
                true
            });
            let index = builder.add_material_json(material);
            materials.insert(source_index, EmbeddedMaterial { index, uv_sets });
        }
        Ok(EmbeddedMaterials { builder, materials, _memory: memory })
    }

    /// Adds the images and the textures. Returns each texture's new index, keyed by its old one.
    fn embed_textures(&self, builder: &mut Builder, budget: &Budget) -> Result<BTreeMap<usize, usize>> {
        let mut images = BTreeMap::new();
        for (index, image) in self.images.iter() {
            let Ok(image) = image else { continue };
            let file = image.bytes(budget)?;
            let file = file.map_err(|cause| Error::broken(cause).at(format_args!("images[{index}]")))?;
            images.insert(index, builder.add_image(None, &file));
        }
        let mut textures = BTreeMap::new();
        for (&index, texture) in &self.textures {
            textures.insert(index, builder.add_texture(images[&texture.image], texture.sampler.clone()));
        }
        Ok(textures)
    }
}
