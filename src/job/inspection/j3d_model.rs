//! Describes a J3D model.

use serde::Serialize;

use crate::j3d::J3dModel;
use crate::{Budget, Result, Source};

/// A BMD, BDL or BMT.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct J3dModelInfo {
    /// The file's name.
    pub name: String,
    /// The materials, in the order of their indices.
    pub materials: Vec<MaterialInfo>,
    /// The textures, in the order of their indices, which a BTP uses.
    pub textures: Vec<TextureInfo>,
    /// The names of the joints, in the order that a BCK has.
    pub joints: Vec<String>,
    /// How many shapes a BVA must have.
    pub shapes: usize,
}

/// A material of a J3D model.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct MaterialInfo {
    /// The name by which animations find the material.
    pub name: String,
    /// The slots that have a texture matrix for a BTK to move.
    pub matrix_slots: Vec<u8>,
}

/// A texture of a J3D model.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct TextureInfo {
    /// The texture's name, which several textures may share.
    pub name: String,
    /// The width, in pixels.
    pub width: u16,
    /// The height, in pixels.
    pub height: u16,
}

pub(super) fn describe(source: &Source, budget: &Budget) -> Result<J3dModelInfo> {
    let model = J3dModel::read(source.bytes(), budget)?;
    let materials = model.materials.into_iter().flatten();
    let textures = model.textures.into_iter().flatten();
    Ok(J3dModelInfo {
        name: source.file_name().into(),
        materials: materials
            .map(|material| MaterialInfo { name: material.name, matrix_slots: material.matrix_slots })
            .collect(),
        textures: textures
            .map(|texture| TextureInfo { name: texture.name, width: texture.width, height: texture.height })
            .collect(),
        joints: model.joint_names.unwrap_or_default(),
        shapes: model.shape_count.unwrap_or(0),
    })
}
