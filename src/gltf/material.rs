//! What a material says about its base colour.

use glam::{DAffine2, DVec2, Vec2, Vec3};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked;
use serde_json::Value;

use super::{Document, lookup};
use crate::Result;
use crate::error::At;

pub struct Material<'a> {
    pub name: Option<&'a str>,
    /// In linear light.
    pub factor: Vec3,
    pub texture: Option<TextureUse>,
    /// The pointer, from the material, to the texture that `texture` describes.
    pub texture_pointer: &'static str,
    pub emits: bool,
    pub is_transparent: bool,
    pub extras: Option<&'a str>,
}

#[derive(Clone)]
pub struct TextureUse {
    pub index: usize,
    /// The images that can serve, the preferred one first.
    pub images: Vec<usize>,
    pub uv_set: u32,
    pub transform: Option<UvTransform>,
    pub wrap: [Wrap; 2],
}

/// KHR_texture_transform.
#[derive(Clone, Copy)]
pub struct UvTransform {
    pub offset: DVec2,
    pub rotation: f64,
    pub scale: DVec2,
}

impl UvTransform {
    pub const IDENTITY: Self = Self { offset: DVec2::ZERO, rotation: 0.0, scale: DVec2::ONE };

    /// As the extension's sample models have it. The shader in its text turns the other way.
    pub fn matrix(self) -> DAffine2 {
        DAffine2::from_scale_angle_translation(self.scale, -self.rotation, self.offset)
    }
}

#[derive(Clone, Copy)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

/// Takes out what only shades, so that a fault there does not stop a bake, and gives each colour its right length.
pub(super) fn tidy(material: &mut Value) {
    for owner in ["", "/pbrMetallicRoughness", "/extensions/KHR_materials_pbrSpecularGlossiness"] {
        let Some(members) = material.pointer_mut(owner).and_then(Value::as_object_mut) else { continue };
        let is_read = |key: &str| ["baseColor", "diffuse", "emissiveFactor"].iter().any(|start| key.starts_with(start));
        members.retain(|key, _| is_read(key) || !(key.ends_with("Texture") || key.ends_with("Factor")));
        for (key, length) in [("baseColorFactor", 4), ("diffuseFactor", 4), ("emissiveFactor", 3)] {
            if let Some(color) = members.get_mut(key).and_then(Value::as_array_mut).filter(|color| color.len() >= 3) {
                color.resize(length, 1.into());
            }
        }
    }
}

impl Document<'_> {
    pub fn material(&self, index: usize) -> Result<Material<'_>> {
        let material = lookup(&self.root.materials, index, "materials")?;
        let (pbr, extensions) = (&material.pbr_metallic_roughness, material.extensions.as_ref());
        let (factor, texture, texture_pointer) = match extensions.and_then(|all| all.pbr_specular_glossiness.as_ref()) {
            Some(gloss) => (
                gloss.diffuse_factor.0,
                &gloss.diffuse_texture,
                "extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture",
            ),
            None => (pbr.base_color_factor.0, &pbr.base_color_texture, "pbrMetallicRoughness/baseColorTexture"),
        };
        let transmission =
            extensions.and_then(|all| all.others.get("KHR_materials_transmission")?["transmissionFactor"].as_f64());
        Ok(Material {
            name: material.name.as_deref().filter(|name| !name.is_empty()),
            factor: Vec3::from_slice(&factor),
            texture: texture
                .as_ref()
                .map(|info| self.texture_use(info))
                .transpose()
                .at(format_args!("materials[{index}]"))?,
            texture_pointer,
            emits: material.emissive_factor.0 != [0.0; 3],
            is_transparent: matches!(material.alpha_mode, Checked::Valid(AlphaMode::Mask | AlphaMode::Blend))
                || transmission.is_some_and(|factor| factor > 0.0),
            extras: material.extras.as_deref().map(|raw| raw.get()),
        })
    }

    fn texture_use(&self, info: &Info) -> Result<TextureUse> {
        let index = info.index.value();
        // A texture that is not there is as missing as its image would be: white, with a warning.
        let texture = self.root.textures.get(index);
        let sampler = texture.and_then(|texture| texture.sampler);
        let sampler = sampler.map(|sampler| lookup(&self.root.samplers, sampler.value(), "samplers")).transpose()?;
        let wrap = sampler.map_or([Wrap::Repeat; 2], |sampler| {
            [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
                Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
                Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
                _ => Wrap::Repeat,
            })
        });
        let alternative = |name| Some(texture?.extensions.as_ref()?.others.get(name)?["source"].as_u64()? as usize);
        let images = [
            texture.map(|texture| texture.source.value()),
            alternative("EXT_texture_webp"),
            alternative("KHR_texture_basisu"),
        ];
        let transform = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref());
        Ok(TextureUse {
            index,
            images: images.into_iter().flatten().filter(|&image| image < self.root.images.len()).collect(),
            uv_set: transform.and_then(|transform| transform.tex_coord).unwrap_or(info.tex_coord),
            transform: transform.map(|transform| UvTransform {
                offset: Vec2::from(transform.offset.0).into(),
                rotation: transform.rotation.0.into(),
                scale: Vec2::from(transform.scale.0).into(),
            }),
            wrap,
        })
    }
}
