//! The parts of glTF's JSON that a bake reads.
//!
//! The `gltf` crate's types serve where they take every real file. The others are here: the crate refuses
//! animation pointers and scenes without nodes, and spends much of a parse on accessor bounds that go unused.

use std::collections::BTreeMap;

use gltf::json;
use json::accessor::{GenericComponentType, Type, sparse::Sparse};
use json::validation::Checked;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Interpolation;
use super::vrm::VrmExtensions;
use crate::{Error, ErrorCode, Result};

/// Accessor indices by attribute name.
pub type Attributes = BTreeMap<String, usize>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    pub(super) asset: Asset,
    pub(super) extensions_required: Vec<String>,
    pub(super) extensions: VrmExtensions,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffer_views: Vec<json::buffer::View>,
    pub(super) buffers: Vec<json::Buffer>,
    /// Each is parsed when it is used.
    pub(super) materials: Vec<serde_json::Value>,
    pub(super) textures: Vec<json::Texture>,
    pub(super) samplers: Vec<json::texture::Sampler>,
    pub(super) images: Vec<json::Image>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Asset {
    pub min_version: Option<serde_json::Value>,
    pub version: Option<serde_json::Value>,
}

impl Asset {
    pub fn check_version(&self) -> Result<()> {
        let Some(version) = &self.version else { return Ok(()) };
        // It should be text, but may be a number.
        let version = version.as_str().map_or_else(|| version.to_string(), String::from);
        if version.split('.').next() == Some("2") { Ok(()) } else { Err(wrong_version(&version)) }
    }
}

pub(super) fn wrong_version(version: &str) -> Error {
    Error::new(ErrorCode::UnsupportedKind, format_args!("this is glTF {version}; export or convert it as glTF 2.0"))
}

impl Root {
    /// The version that a reader must know, if it is past 2.0.
    pub fn later_version(&self) -> Option<&str> {
        let version = self.asset.min_version.as_ref()?.as_str()?;
        version.parse().is_ok_and(|number: f64| number > 2.0).then_some(version)
    }
}

#[derive(Deserialize)]
pub struct Scene {
    pub name: Option<String>,
    #[serde(default)]
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub weights: Option<Vec<f32>>,
    extensions: Option<NodeExtensions>,
    /// Why a part of its transform has been left out.
    #[serde(skip)]
    pub flaw: Option<Error>,
}

#[derive(Deserialize)]
struct NodeExtensions {
    #[serde(rename = "KHR_node_visibility")]
    visibility: Option<Visibility>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    instancing: Option<Instancing>,
    #[serde(rename = "VRMC_node_constraint")]
    constraint: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Visibility {
    visible: Option<bool>,
}

#[derive(Deserialize)]
struct Instancing {
    #[serde(default)]
    attributes: Attributes,
}

impl Node {
    pub fn is_hidden(&self) -> bool {
        self.extensions.as_ref().and_then(|all| all.visibility.as_ref()?.visible) == Some(false)
    }

    pub fn has_constraint(&self) -> bool {
        self.extensions.as_ref().is_some_and(|all| all.constraint.is_some())
    }

    pub fn instance_attributes(&self) -> Option<&Attributes> {
        let attributes = &self.extensions.as_ref()?.instancing.as_ref()?.attributes;
        (!attributes.is_empty()).then_some(attributes)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<f32>>,
    /// Exporters put the morph targets' names here.
    pub(super) extras: serde_json::Value,
}

impl Mesh {
    pub fn morph_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub material: Option<usize>,
    pub targets: Vec<Attributes>,
    pub(super) indices: Option<usize>,
    pub(super) mode: Checked<json::mesh::Mode>,
    pub(super) extensions: Option<PrimitiveExtensions>,
}

#[derive(Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub buffer_view: usize,
    pub attributes: BTreeMap<String, u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub(super) samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub(super) sampler: usize,
    pub(super) target: ChannelTarget,
}

#[derive(Deserialize)]
pub(super) struct ChannelTarget {
    pub node: Option<usize>,
    pub path: Path,
    pub extensions: Option<Box<TargetExtensions>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Path {
    Translation,
    Rotation,
    Scale,
    Weights,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub(super) struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub pointer: Option<Pointer>,
}

#[derive(Deserialize)]
pub(super) struct Pointer {
    pub pointer: String,
}

#[derive(Deserialize)]
pub(super) struct Sampler {
    pub input: usize,
    pub output: usize,
    #[serde(default)]
    pub interpolation: Interpolation,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub count: usize,
    pub component_type: Checked<GenericComponentType>,
    #[serde(rename = "type")]
    pub shape: Checked<Type>,
    #[serde(default)]
    pub normalized: bool,
    pub sparse: Option<Box<Sparse>>,
}

/// An item's name, or `{prefix}_{index}` if it has none.
pub fn name_or(name: Option<&str>, prefix: &str, index: usize) -> String {
    name.filter(|name| !name.is_empty()).map_or_else(|| format!("{prefix}_{index}"), String::from)
}
