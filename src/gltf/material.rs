//! What a material says about its colour.
//!
//! Only the properties that are baked are parsed, and only of the materials that are used. So a fault in one that
//! only shades, such as the roughness, does not stop a bake.

use glam::{DAffine2, DVec2, Vec3, Vec4};
use gltf::json::texture::WrappingMode;
use serde::Serialize;
use serde_json::Value;

use super::image::IMAGE_EXTENSIONS;
use super::schema::{self, Checked, TextureInfo, TextureSampler};
use super::{Document, lookup};
use crate::{Error, Result};

const DEFAULT_CUTOFF: f32 = 0.5;
const BASE_COLOR_POINTER: &str = "pbrMetallicRoughness/baseColorTexture";
const DIFFUSE_POINTER: &str = "extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture";

pub struct Material {
    pub name: Option<String>,
    /// The base colour factor, in linear light, with alpha.
    pub factor: Vec4,
    pub texture: Option<TextureUse>,
    /// The JSON pointer, from the material, to what `texture` describes.
    pub texture_pointer: &'static str,
    /// The emissive factor times the emissive strength. Zero for an unlit material.
    pub emission: Vec3,
    /// The emissive texture. `None` if there is no emission for it to change.
    pub emissive_texture: Option<TextureUse>,
    pub alpha_mode: AlphaMode,
    pub alpha_cutoff: f32,
    pub double_sided: bool,
    /// Whether the material's shader ignores COLOR_0, as VRM's MToon does.
    pub ignores_vertex_colors: bool,
    /// The material's `extras`, or null.
    pub extras: Value,
}

/// How a material's alpha is meant, as glTF spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub enum AlphaMode {
    /// It is ignored.
    Opaque,
    /// A point is either there or not.
    Mask,
    /// A point is blended with what lies behind it.
    Blend,
}

/// A texture, as one property of a material uses it.
pub struct TextureUse {
    pub index: usize,
    /// The images that can serve, the preferred one first.
    pub images: Vec<usize>,
    pub uv_set: u32,
    pub transform: Option<UvTransform>,
    /// The wrapping modes along U and V.
    pub wrap: [Wrap; 2],
}

/// The properties of KHR_texture_transform.
#[derive(Clone, Copy)]
pub struct UvTransform {
    pub offset: DVec2,
    pub rotation: f64,
    pub scale: DVec2,
}

impl UvTransform {
    pub const IDENTITY: Self = Self { offset: DVec2::ZERO, rotation: 0.0, scale: DVec2::ONE };

    /// The matrix that the extension's sample models need. The shader in its specification turns the other way.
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

impl Document<'_> {
    pub fn material(&self, index: usize) -> Result<Material> {
        let json = lookup(&self.root.materials, index, "materials")?;
        let material = serde_path_to_error::deserialize(json)
            .map_err(|error| Error::broken(error.inner()).at(format_args!("materials[{index}].{}", error.path())))?;
        Ok(self.resolve_material(material, self.has_vrm_0_shader(index)))
    }

    /// The material of a primitive that names none.
    pub fn default_material(&self) -> Material {
        self.resolve_material(schema::Material::default(), false)
    }

    fn resolve_material(&self, material: schema::Material, has_vrm_0_shader: bool) -> Material {
        let metallic = material.pbr_metallic_roughness;
        let (factor, texture, texture_pointer) = match material.extensions.specular_glossiness {
            Some(glossy) => (glossy.diffuse_factor, glossy.diffuse_texture, DIFFUSE_POINTER),
            None => (metallic.base_color_factor, metallic.base_color_texture, BASE_COLOR_POINTER),
        };
        let strength = material.extensions.emissive_strength["emissiveStrength"].as_f64().unwrap_or(1.0);
        let emission = match material.emissive_factor.filter(|_| material.extensions.unlit.is_none()) {
            Some(factor) => (factor.rgba().truncate() * strength as f32).clamp(Vec3::ZERO, Vec3::MAX),
            None => Vec3::ZERO,
        };
        let emissive_texture = material.emissive_texture.filter(|_| emission != Vec3::ZERO);
        Material {
            name: material.name.filter(|name| !name.is_empty()),
            factor: factor.map_or(Vec4::ONE, |factor| factor.rgba()),
            texture: texture.map(|info| self.texture_use(&info)),
            texture_pointer,
            emission,
            emissive_texture: emissive_texture.map(|info| self.texture_use(&info)),
            alpha_mode: match material.alpha_mode.unwrap_or_default().to_ascii_uppercase().as_str() {
                "MASK" => AlphaMode::Mask,
                "BLEND" => AlphaMode::Blend,
                _ => AlphaMode::Opaque,
            },
            alpha_cutoff: material.alpha_cutoff.unwrap_or(DEFAULT_CUTOFF),
            double_sided: material.double_sided,
            ignores_vertex_colors: material.extensions.mtoon.is_some() || has_vrm_0_shader,
            extras: material.extras,
        }
    }

    fn texture_use(&self, info: &TextureInfo) -> TextureUse {
        let transform = info.extensions.transform.as_ref();
        TextureUse {
            index: info.index,
            images: self.images_of(info.index),
            uv_set: transform.and_then(|transform| transform.tex_coord).unwrap_or(info.tex_coord),
            // The numbers are rounded to f32s, as renderers and animation keys have them.
            transform: transform.map(|transform| UvTransform {
                offset: transform.offset.map_or(DVec2::ZERO, DVec2::from).as_vec2().into(),
                rotation: (transform.rotation.unwrap_or(0.0) as f32).into(),
                scale: transform.scale.map_or(DVec2::ONE, DVec2::from).as_vec2().into(),
            }),
            wrap: self.wrap_of(info.index),
        }
    }

    /// The images that a texture can use, the preferred one first. A texture that does not exist has none.
    pub(super) fn images_of(&self, texture: usize) -> Vec<usize> {
        let Some(texture) = self.root.textures.get(texture) else { return Vec::new() };
        let of_extension = |(_, name)| Some(texture.extensions.get(name)?["source"].as_u64()? as usize);
        let images = texture.source.into_iter().chain(IMAGE_EXTENSIONS.into_iter().filter_map(of_extension));
        images.filter(|&image| image < self.root.images.len()).collect()
    }

    /// `None` stands for the default sampler, which also replaces one that does not exist.
    pub(super) fn sampler_of(&self, texture: usize) -> Option<&TextureSampler> {
        self.root.samplers.get(self.root.textures.get(texture)?.sampler?)
    }

    fn wrap_of(&self, texture: usize) -> [Wrap; 2] {
        let Some(sampler) = self.sampler_of(texture) else { return [Wrap::Repeat; 2] };
        [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        })
    }
}
