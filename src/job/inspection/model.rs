//! What is reported of a glTF model.

use serde::Serialize;

use super::ClipFileInfo;
use crate::Warning;

/// A model, as the options would bake it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ModelInfo {
    /// The file's name.
    pub name: String,
    /// The names of its scenes.
    pub scenes: Vec<String>,
    /// The scene that is described, if it has any.
    pub scene: Option<usize>,
    /// The nodes whose meshes are baked.
    pub nodes: Vec<NodeInfo>,
    /// The joints of its skins, to which `socket` can attach things.
    pub joints: Vec<JointInfo>,
    /// The clips that are baked.
    pub clips: Vec<ClipInfo>,
    /// The other files that some of them are from, and how their bones match.
    pub clip_files: Vec<ClipFileInfo>,
    /// The extents along X, Y and Z, in glTF units: at rest, or grown if the model is collapsed at rest.
    pub size: [f32; 3],
    /// Output units per glTF unit.
    pub qscale: f32,
    /// In all parts together.
    pub vertices: usize,
    /// In all parts together. Those that a texture makes clear are counted, unless `max_faces` is given.
    pub faces: usize,
    /// If `max_faces` simplified it, how far the surface moved at most, as a part of the model's height.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub simplification_error: Option<f32>,
    /// In all clips together.
    pub frames: usize,
    /// About how large the output would be, before any compression.
    pub expected_bytes: u64,
    /// What a bake would warn of, and what else may be a surprise. Textures are checked as far as their headers.
    pub warnings: Vec<Warning>,
}

/// A node with a mesh.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct NodeInfo {
    /// Its index in the file.
    pub index: usize,
    /// Its name, or `node_N`.
    pub name: String,
    /// A pattern that matches it alone.
    pub pattern: String,
    /// The nearest of these nodes that it lies under. Choosing or excluding that one takes this one too.
    pub under: Option<usize>,
    /// Over all its primitives and instances.
    pub vertices: usize,
    /// Over all its primitives and instances.
    pub faces: usize,
    /// Whether a skin moves it.
    pub skinned: bool,
    /// How many morph targets its mesh has.
    pub morphs: usize,
}

/// A node that is a joint of a skin.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct JointInfo {
    /// Its node's index in the file.
    pub index: usize,
    /// Its name, or `node_N`.
    pub name: String,
    /// A pattern that matches it alone.
    pub pattern: String,
    /// The index of its parent node, if that is a joint too.
    pub parent: Option<usize>,
}

/// A clip that moves nodes.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ClipInfo {
    /// Its index in the file.
    pub index: usize,
    /// Its name, or `clip_N`.
    pub name: String,
    /// A pattern that matches it alone.
    pub pattern: String,
    /// How long it lasts.
    pub duration_seconds: f32,
    /// When its first key is. If that is late, `trim` starts the clip there.
    pub first_key_seconds: f32,
    /// How many frames it would get.
    pub frames: usize,
    /// Keys a second on its densest track: the most `fps` that adds detail.
    pub key_rate: f32,
    /// Whether its last pose meets its first, so that it suits `loop`.
    pub loops: bool,
}
