//! What a material says about its colour.
//!
//! Only the properties that are baked are parsed, and only of the materials that are used. So a fault in one that
//! only shades, such as the roughness, does not stop a bake.

use glam::{DAffine2, DVec2, Vec2, Vec3, Vec4};
use gltf::json::texture::WrappingMode;
use gltf::json::validation::Checked;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Document, lookup};
use crate::{Error, Result};

const DEFAULT_CUTOFF: f32 = 0.5;
const BASE_COLOR_POINTER: &str = "pbrMetallicRoughness/baseColorTexture";
const DIFFUSE_POINTER: &str = "extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture";
/// The extensions that give a texture an image of another format, the preferred one first.
const IMAGE_EXTENSIONS: [&str; 2] = ["EXT_texture_webp", "KHR_texture_basisu"];

#[derive(Clone)]
pub struct Material {
    pub name: Option<String>,
    /// The base colour's, in linear light, with alpha.
    pub factor: Vec4,
    pub texture: Option<TextureUse>,
    /// The JSON pointer, from the material, to what `texture` describes.
    pub texture_pointer: &'static str,
    /// Its factor times its strength. An unlit material has none.
    pub emission: Vec3,
    /// `None` if there is no emission for it to change.
    pub emissive_texture: Option<TextureUse>,
    pub alpha_mode: AlphaMode,
    pub alpha_cutoff: f32,
    pub double_sided: bool,
    /// As VRM's MToon does.
    pub ignores_vertex_colors: bool,
    /// Null if it has none.
    pub extras: Value,
}

impl Default for Material {
    /// glTF's default material.
    fn default() -> Self {
        Self {
            name: None,
            factor: Vec4::ONE,
            texture: None,
            texture_pointer: BASE_COLOR_POINTER,
            emission: Vec3::ZERO,
            emissive_texture: None,
            alpha_mode: AlphaMode::Opaque,
            alpha_cutoff: DEFAULT_CUTOFF,
            double_sided: false,
            ignores_vertex_colors: false,
            extras: Value::Null,
        }
    }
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
#[derive(Clone)]
pub struct TextureUse {
    pub index: usize,
    /// The images that can serve, the preferred one first.
    pub images: Vec<usize>,
    pub uv_set: u32,
    pub transform: Option<UvTransform>,
    /// Along U and V.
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

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct MaterialJson {
    name: Option<String>,
    pbr_metallic_roughness: MetallicRoughness,
    emissive_factor: Option<Color>,
    emissive_texture: Option<TextureInfo>,
    alpha_mode: String,
    alpha_cutoff: Option<f32>,
    /// It should be a boolean, but may be a number.
    double_sided: Value,
    extensions: MaterialExtensions,
    extras: Value,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct MetallicRoughness {
    base_color_factor: Option<Color>,
    base_color_texture: Option<TextureInfo>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MaterialExtensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    specular_glossiness: Option<SpecularGlossiness>,
    #[serde(rename = "KHR_materials_emissive_strength")]
    emissive_strength: Value,
    #[serde(rename = "KHR_materials_unlit")]
    unlit: Option<IgnoredAny>,
    #[serde(rename = "VRMC_materials_mtoon")]
    mtoon: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SpecularGlossiness {
    diffuse_factor: Option<Color>,
    diffuse_texture: Option<TextureInfo>,
}

/// Exporters write three numbers where four belong, and four where three do.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<f32>")]
struct Color(Vec4);

impl TryFrom<Vec<f32>> for Color {
    type Error = String;

    fn try_from(numbers: Vec<f32>) -> Result<Self, String> {
        match numbers[..] {
            [red, green, blue] => Ok(Self(Vec4::new(red, green, blue, 1.0))),
            [red, green, blue, alpha, ..] => Ok(Self(Vec4::new(red, green, blue, alpha))),
            _ => Err(format!("it has {} numbers, and a colour needs three", numbers.len())),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TextureInfo {
    index: usize,
    #[serde(default)]
    tex_coord: u32,
    #[serde(default)]
    extensions: TextureInfoExtensions,
}

#[derive(Default, Deserialize)]
struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    transform: Option<TextureTransform>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TextureTransform {
    offset: Option<[f32; 2]>,
    rotation: Option<f32>,
    scale: Option<[f32; 2]>,
    tex_coord: Option<u32>,
}

impl Document<'_> {
    pub fn material(&self, index: usize) -> Result<Material> {
        let json = lookup(&self.root.materials, index, "materials")?;
        let material: MaterialJson = serde_path_to_error::deserialize(json)
            .map_err(|error| Error::broken(error.inner()).at(format_args!("materials[{index}].{}", error.path())))?;
        let metallic = material.pbr_metallic_roughness;
        let (factor, texture, texture_pointer) = match material.extensions.specular_glossiness {
            Some(glossy) => (glossy.diffuse_factor, glossy.diffuse_texture, DIFFUSE_POINTER),
            None => (metallic.base_color_factor, metallic.base_color_texture, BASE_COLOR_POINTER),
        };
        let strength = material.extensions.emissive_strength["emissiveStrength"].as_f64().unwrap_or(1.0);
        let emission = match material.emissive_factor.filter(|_| material.extensions.unlit.is_none()) {
            Some(Color(factor)) => (factor.truncate() * strength as f32).clamp(Vec3::ZERO, Vec3::MAX),
            None => Vec3::ZERO,
        };
        let emissive_texture = material.emissive_texture.filter(|_| emission != Vec3::ZERO);
        Ok(Material {
            name: material.name.filter(|name| !name.is_empty()),
            factor: factor.map_or(Vec4::ONE, |Color(factor)| factor),
            texture: texture.map(|info| self.texture_use(&info)),
            texture_pointer,
            emission,
            emissive_texture: emissive_texture.map(|info| self.texture_use(&info)),
            alpha_mode: match material.alpha_mode.to_ascii_uppercase().as_str() {
                "MASK" => AlphaMode::Mask,
                "BLEND" => AlphaMode::Blend,
                _ => AlphaMode::Opaque,
            },
            alpha_cutoff: material.alpha_cutoff.unwrap_or(DEFAULT_CUTOFF),
            double_sided: material.double_sided == true || material.double_sided == 1,
            ignores_vertex_colors: material.extensions.mtoon.is_some() || self.has_vrm_0_shader(index),
            extras: material.extras,
        })
    }

    fn texture_use(&self, info: &TextureInfo) -> TextureUse {
        let transform = info.extensions.transform.as_ref();
        TextureUse {
            index: info.index,
            images: self.images_of(info.index),
            uv_set: transform.and_then(|transform| transform.tex_coord).unwrap_or(info.tex_coord),
            transform: transform.map(|transform| UvTransform {
                offset: transform.offset.map_or(Vec2::ZERO, Vec2::from).into(),
                rotation: transform.rotation.unwrap_or(0.0).into(),
                scale: transform.scale.map_or(Vec2::ONE, Vec2::from).into(),
            }),
            wrap: self.wrap_of(info.index),
        }
    }

    /// A texture that does not exist has no images. It is as missing as its image would be: white, with a warning.
    pub(super) fn images_of(&self, texture: usize) -> Vec<usize> {
        let Some(texture) = self.root.textures.get(texture) else { return Vec::new() };
        let of_extension = |name| Some(texture.extensions.as_ref()?.others.get(name)?["source"].as_u64()? as usize);
        let mut images = vec![texture.source.value()];
        images.extend(IMAGE_EXTENSIONS.into_iter().filter_map(of_extension));
        images.retain(|&image| image < self.root.images.len());
        images
    }

    /// A sampler that does not exist counts as the default one.
    fn wrap_of(&self, texture: usize) -> [Wrap; 2] {
        let sampler =
            self.root.textures.get(texture).and_then(|texture| self.root.samplers.get(texture.sampler?.value()));
        let Some(sampler) = sampler else { return [Wrap::Repeat; 2] };
        [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        })
    }
}
