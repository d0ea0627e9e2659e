//! The properties of a material that are baked or written.

use glam::Vec4;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::is_default;

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Material {
    pub name: Option<String>,
    pub pbr_metallic_roughness: MetallicRoughness,
    pub emissive_factor: Option<Color>,
    pub emissive_texture: Option<TextureInfo>,
    pub alpha_mode: Option<String>,
    pub alpha_cutoff: Option<f32>,
    #[serde(deserialize_with = "boolean_or_number")]
    pub double_sided: bool,
    pub extensions: MaterialExtensions,
    pub extras: Value,
}

/// Some exporters write 1 for `true`.
fn boolean_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    Value::deserialize(deserializer).map(|value| value == true || value == 1)
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MetallicRoughness {
    pub base_color_factor: Option<Color>,
    pub base_color_texture: Option<TextureInfo>,
    #[serde(skip_deserializing)]
    pub metallic_factor: Option<f32>,
}

impl MetallicRoughness {
    /// A surface that is not metal. By glTF's default it would be metal, which looks dark in most viewers.
    pub fn non_metal(base_color_texture: Option<TextureInfo>) -> Self {
        Self { base_color_factor: None, base_color_texture, metallic_factor: Some(0.0) }
    }
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct MaterialExtensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub specular_glossiness: Option<SpecularGlossiness>,
    #[serde(rename = "KHR_materials_emissive_strength")]
    pub emissive_strength: Value,
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<Value>,
    #[serde(rename = "VRMC_materials_mtoon")]
    pub mtoon: Option<Value>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SpecularGlossiness {
    pub diffuse_factor: Option<Color>,
    pub diffuse_texture: Option<TextureInfo>,
}

/// At least three numbers. Exporters write three where four belong, and four where three do.
#[derive(Debug, Deserialize, Serialize)]
#[serde(try_from = "Vec<f32>")]
pub struct Color(Vec<f32>);

impl Color {
    pub fn rgba(&self) -> Vec4 {
        Vec4::from_array([0, 1, 2, 3].map(|channel| self.0.get(channel).copied().unwrap_or(1.0)))
    }
}

impl TryFrom<Vec<f32>> for Color {
    type Error = String;

    fn try_from(numbers: Vec<f32>) -> Result<Self, String> {
        match numbers.len() {
            3.. => Ok(Self(numbers)),
            count => Err(format!("it has {count} numbers, and a colour needs three")),
        }
    }
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TextureInfo {
    pub index: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tex_coord: u32,
    #[serde(default)]
    pub extensions: TextureInfoExtensions,
}

#[derive(Debug, Default, Deserialize, Serialize)]
pub struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: Option<TextureTransform>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TextureTransform {
    pub offset: Option<[f64; 2]>,
    pub rotation: Option<f64>,
    pub scale: Option<[f64; 2]>,
    pub tex_coord: Option<u32>,
}
