//! Materials with their textures and images, whole, to be carried into another glTF whose mesh has no tangents.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::material_json::{self, for_each_extension_list, retain_texture_uses, take_uv_set, texture_index};
use super::{Document, EncodedImage, GlbWriter, ImagesByIndex, Unusable, ktx2, lookup};
use crate::budget::Reservation;
use crate::{Budget, Error, Result};

/// Each map is by the index in the file.
#[derive(Default)]
pub struct MaterialSet {
    materials: BTreeMap<usize, Value>,
    /// Only those that have an image that can be used.
    textures: BTreeMap<usize, Texture>,
    images: ImagesByIndex,
    /// The materials that have a normal texture that can be used.
    normal_mapped: BTreeSet<usize>,
    left_out: Vec<LeftOutProperty>,
}

/// A property or an extension of a material that the other glTF cannot have.
pub struct LeftOutProperty {
    pub material: usize,
    pub name: String,
    pub cause: &'static str,
}

struct Texture {
    image: usize,
    sampler: Option<Value>,
}

/// A GLB that has nothing but materials yet.
pub struct EmbeddedMaterials {
    pub glb: GlbWriter,
    /// By the index in the source.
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
            if let Some(image) = self.first_usable_image(&self.images_of(texture), &mut set.images)? {
                set.textures.insert(texture, Texture { image, sampler: self.sampler_json(texture) });
            }
        }
        Ok(set)
    }

    /// A material's JSON, without what would not be valid in the other glTF. Notes in `set` what is left out.
    fn portable_material(&self, index: usize, set: &mut MaterialSet) -> Result<Value> {
        let mut material = lookup(&self.root.materials, index, "materials")?.clone();
        for name in material_json::make_portable(&mut material, &self.material(index)?) {
            set.left_out.push(LeftOutProperty {
                material: index,
                name,
                cause: "it may refer to parts of the file that are not copied",
            });
        }

        let normal_texture = material["normalTexture"].as_object().and_then(texture_index);
        let normal_images = normal_texture.map_or(Vec::new(), |texture| self.images_of(texture));
        if self.first_usable_image(&normal_images, &mut set.images)?.is_some() {
            set.normal_mapped.insert(index);
        } else {
            for name in material_json::remove_what_needs_tangents(&mut material) {
                let cause = "the mesh has no tangents, so the material would need a normal texture";
                set.left_out.push(LeftOutProperty { material: index, name: name.into(), cause });
            }
        }
        Ok(material)
    }

    /// `None` for the default sampler, which also stands in for one that is missing or not valid.
    fn sampler_json(&self, texture: usize) -> Option<Value> {
        let index = self.root.textures.get(texture)?.sampler?;
        serde_json::to_value(self.root.samplers.get(index.value())?).ok()
    }
}

impl MaterialSet {
    /// The images that are left out, and why.
    pub fn unusable_images(&self) -> impl Iterator<Item = (usize, &Unusable)> {
        self.images.iter().filter_map(|(&index, image)| Some((index, image.as_ref().err()?)))
    }

    pub fn left_out(&self) -> &[LeftOutProperty] {
        &self.left_out
    }

    /// Whether a material, by its index in the file, keeps a normal texture.
    pub fn has_normal_texture(&self, material: usize) -> bool {
        self.normal_mapped.contains(&material)
    }

    /// The size of the images' files.
    pub fn image_bytes(&self) -> usize {
        self.images.values().flatten().map(EncodedImage::file_size).sum()
    }

    /// `new_uv_set` gives the number that each of the model's UV sets has in the new file.
    pub fn embed(&self, new_uv_set: fn(usize) -> usize, budget: &Budget) -> Result<EmbeddedMaterials> {
        let memory = budget.reserve(1, self.image_bytes(), "the images")?;
        let mut glb = GlbWriter::default();
        let mut extensions = BTreeSet::new();
        let textures = self.embed_textures(&mut glb, &mut extensions, budget)?;
        // An image format that is not glTF's own has no fallback here.
        if !extensions.is_empty() {
            glb.json["extensionsRequired"] = json!(extensions);
        }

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
            for_each_extension_list(&mut material, &mut |list| extensions.extend(list.keys().cloned()));
            materials.insert(source_index, EmbeddedMaterial { index: glb.add("materials", material), uv_sets });
        }
        if !extensions.is_empty() {
            glb.json["extensionsUsed"] = json!(extensions);
        }
        Ok(EmbeddedMaterials { glb, materials, _memory: memory })
    }

    /// Returns each texture's new index, by its old one.
    fn embed_textures(
        &self,
        glb: &mut GlbWriter,
        extensions: &mut BTreeSet<String>,
        budget: &Budget,
    ) -> Result<BTreeMap<usize, usize>> {
        let mut sources = BTreeMap::new();
        for (&index, image) in &self.images {
            let Ok(image) = image else { continue };
            let bytes = image.bytes(budget)?;
            let bytes = bytes.map_err(|cause| Error::broken(cause).at(format_args!("images[{index}]")))?;
            let (media_type, extension) = media_type_and_extension(&bytes);
            let view = glb.view(bytes);
            let source = json!({"source": glb.add("images", json!({"bufferView": view, "mimeType": media_type}))});
            extensions.extend(extension.map(String::from));
            sources.insert(index, extension.map_or(source.clone(), |name| json!({"extensions": {name: source}})));
        }
        let mut indices = BTreeMap::new();
        for (&index, texture) in &self.textures {
            let mut json = sources[&texture.image].clone();
            if let Some(sampler) = &texture.sampler {
                json["sampler"] = glb.add("samplers", sampler.clone()).into();
            }
            indices.insert(index, glb.add("textures", json));
        }
        Ok(indices)
    }
}

/// Of an image whose header has been read. The extension is the one through which a texture refers to it.
fn media_type_and_extension(image: &[u8]) -> (&'static str, Option<&'static str>) {
    match image {
        [0x89, ..] => ("image/png", None),
        _ if image.starts_with(ktx2::SIGNATURE) => ("image/ktx2", Some("KHR_texture_basisu")),
        [b'R', b'I', b'F', b'F', ..] => ("image/webp", Some("EXT_texture_webp")),
        _ => ("image/jpeg", None),
    }
}
