//! What is reported of J3D animations, J3D models and archives.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{AnimationType, Warning};

/// A texture animation.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct BtkInfo {
    /// The file's name.
    pub name: String,
    /// Whether the file is the JSON form.
    pub is_json: bool,
    /// 0 plays once, 1 once and rewinds, 2 repeats, 3 goes there and back, 4 does so for ever.
    pub loop_mode: u8,
    /// Angles reach ±180 × 2ⁿ degrees.
    pub angle_scale: i8,
    /// In frames.
    pub duration: u16,
    /// Whether it uses Maya's UV matrix.
    pub maya: bool,
    /// One for each texture matrix that moves.
    pub animations: Vec<AnimationInfo>,
    /// The size of the file's other form.
    pub expected_bytes: u64,
    /// What a conversion would warn of.
    pub warnings: Vec<Warning>,
    /// What was not checked against a model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// One animation of a BTK.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct AnimationInfo {
    /// The material that it drives.
    pub material: String,
    /// The texture matrix that it drives.
    pub slot: u8,
    /// The number of keys on each track that has more than one.
    pub keys: BTreeMap<String, usize>,
}

/// A BRK, BPK, BTP, BVA or BCK.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct J3dAnimationInfo {
    /// The file's name.
    pub name: String,
    /// Which of them it is.
    #[serde(rename = "type")]
    pub animation_type: AnimationType,
    /// Whether the file is the JSON form.
    pub is_json: bool,
    /// As in a BTK.
    pub loop_mode: u8,
    /// In frames.
    pub duration: u16,
    /// One for each colour, texture slot, shape or joint that it drives.
    pub records: Vec<RecordInfo>,
    /// The size of the file's other form.
    pub expected_bytes: u64,
    /// What a conversion would warn of.
    pub warnings: Vec<Warning>,
    /// What was not checked against a model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// One record of an animation.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct RecordInfo {
    /// Where it is in the JSON: `joints[2]`.
    pub place: String,
    /// The material that it drives, unless it drives a joint or a shape.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub material: Option<String>,
    /// The number of keys on each track that has more than one.
    pub keys: BTreeMap<String, usize>,
}

/// A BMD, BDL or BMT.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct J3dModelInfo {
    /// The file's name.
    pub name: String,
    /// In the order of their indices.
    pub materials: Vec<MaterialInfo>,
    /// In the order of their indices, which a BTP uses.
    pub textures: Vec<TextureInfo>,
    /// Their names, in the order that a BCK has.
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
    /// The name by which animations find it.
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
    /// Several may have the same.
    pub name: String,
    /// In pixels.
    pub width: u16,
    /// In pixels.
    pub height: u16,
}

/// A RARC archive.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ArchiveInfo {
    /// The file's name.
    pub name: String,
    /// `Yaz0` or `Yay0`, if it is compressed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub compression: Option<&'static str>,
    /// Its files, folder by folder.
    pub members: Vec<MemberInfo>,
    /// Those of its members, each after the member's path.
    pub warnings: Vec<Warning>,
    /// What was not checked against a model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// A file in an archive.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct MemberInfo {
    /// Without the name of the root folder.
    pub path: String,
    /// Its size as it is stored.
    pub bytes: usize,
    /// By its content: a type of animation, `bmd`, `bdl`, `bmt` or `rarc`.
    #[serde(rename = "type")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub member_type: Option<&'static str>,
    /// For an animation, the path at which `unpack` writes its JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub json_path: Option<String>,
    /// For an animation, what it holds in a few words.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub summary: Option<String>,
    /// The model that it was checked against.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub model: Option<String>,
    /// What a game would play wrongly.
    pub warnings: Vec<Warning>,
}
