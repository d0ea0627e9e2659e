//! The parts of glTF's JSON that are read or written. The reader and the [`Builder`](super::Builder) share them.
//!
//! A property that is only written has `skip_deserializing`, so that a fault in it stops no bake and reading it costs
//! no time. `None` and empty lists are left out of a written file by `to_json`.
//!
//! Few of the `gltf` crate's structs serve here: they refuse animation pointers and scenes without nodes, and their
//! fields depend on which features any other crate in the build turns on.

mod material;

use std::collections::{BTreeMap, BTreeSet};

use gltf::json::accessor::{GenericComponentType, Type, sparse::Sparse};
pub use gltf::json::mesh::Mode;
pub use gltf::json::texture::Sampler as TextureSampler;
pub use gltf::json::validation::Checked;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use material::*;

pub use super::curve::Interpolation;
use super::vrm::VrmExtensions;
use crate::{Error, ErrorCode, Result};

/// Accessor indices by attribute name.
pub type Attributes = BTreeMap<String, usize>;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    pub(super) asset: Asset,
    #[serde(skip_deserializing)]
    pub(super) extensions_used: BTreeSet<String>,
    pub(super) extensions_required: Vec<String>,
    #[serde(skip_serializing)]
    pub(super) extensions: VrmExtensions,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffer_views: Vec<BufferView>,
    pub(super) buffers: Vec<Buffer>,
    /// Materials stay JSON, so that they can be copied whole. Each is parsed as a [`Material`] when it is used.
    pub(super) materials: Vec<Value>,
    pub(super) textures: Vec<Texture>,
    pub(super) samplers: Vec<TextureSampler>,
    pub(super) images: Vec<Image>,
}

impl Root {
    /// The version of glTF that a reader must know, if that is later than 2.0.
    pub fn later_version(&self) -> Option<&str> {
        let version = self.asset.min_version.as_ref()?.as_str()?;
        version.parse().is_ok_and(|number: f64| number > 2.0).then_some(version)
    }
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Asset {
    #[serde(skip_deserializing)]
    pub generator: Option<&'static str>,
    pub min_version: Option<Value>,
    pub version: Option<Value>,
}

impl Asset {
    pub fn check_version(&self) -> Result<()> {
        let Some(version) = &self.version else { return Ok(()) };
        // The version should be text, but may be a number.
        let version = version.as_str().map_or_else(|| version.to_string(), String::from);
        if version.split('.').next() == Some("2") { Ok(()) } else { Err(wrong_version(&version)) }
    }
}

pub(super) fn wrong_version(version: &str) -> Error {
    Error::new(ErrorCode::UnsupportedKind, format_args!("this is glTF {version}; export or convert it as glTF 2.0"))
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Scene {
    pub name: Option<String>,
    #[serde(default)]
    pub nodes: Vec<usize>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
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
    #[serde(skip_serializing)]
    pub extensions: Option<NodeExtensions>,
    /// Why the parser left out a part of the node's transform.
    #[serde(skip)]
    pub flaw: Option<Error>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "KHR_node_visibility")]
    visibility: Option<Visibility>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    instancing: Option<Instancing>,
    #[serde(rename = "VRMC_node_constraint")]
    constraint: Option<IgnoredAny>,
}

#[derive(Clone, Debug, Deserialize)]
struct Visibility {
    visible: Option<bool>,
}

#[derive(Clone, Debug, Deserialize)]
struct Instancing {
    #[serde(default)]
    attributes: Attributes,
}

impl Node {
    /// A node that has nothing but a name.
    pub fn named(name: &str) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }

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

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Mesh {
    #[serde(skip_deserializing)]
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<f32>>,
    /// Exporters put the morph targets' names here.
    pub extras: Value,
}

impl Mesh {
    pub fn morph_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0)
    }
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub material: Option<usize>,
    pub targets: Vec<Attributes>,
    pub indices: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub mode: Checked<Mode>,
    #[serde(skip_serializing)]
    pub extensions: Option<PrimitiveExtensions>,
    #[serde(skip_deserializing)]
    pub extras: Value,
}

#[derive(Clone, Debug, Deserialize)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub(super) draco: Option<Draco>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub buffer_view: usize,
    pub attributes: BTreeMap<String, u32>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    #[serde(skip_deserializing)]
    pub name: Option<String>,
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub(super) samplers: Vec<Sampler>,
}

impl Animation {
    /// An animation that has no channels yet.
    pub fn named(name: &str) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }

    pub fn add_channel(&mut self, target: ChannelTarget, sampler: Sampler) {
        self.channels.push(Channel { sampler: self.samplers.len(), target });
        self.samplers.push(sampler);
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Channel {
    pub(super) sampler: usize,
    pub(super) target: ChannelTarget,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct ChannelTarget {
    pub(super) node: Option<usize>,
    pub(super) path: Path,
    pub(super) extensions: Option<Box<TargetExtensions>>,
}

impl ChannelTarget {
    pub fn node(node: usize, path: Path) -> Self {
        Self { node: Some(node), path, extensions: None }
    }

    /// Targets the property at a JSON pointer, through KHR_animation_pointer.
    pub fn pointer(pointer: String) -> Self {
        let extensions = TargetExtensions { pointer: Some(Pointer { pointer }) };
        Self { node: None, path: Path::Pointer, extensions: Some(Box::new(extensions)) }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Path {
    Translation,
    Rotation,
    Scale,
    Weights,
    Pointer,
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub pointer: Option<Pointer>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Pointer {
    pub pointer: String,
}

/// The keyframes of an animation's channel.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Sampler {
    /// The accessor of the times.
    pub input: usize,
    /// The accessor of the values.
    pub output: usize,
    #[serde(default)]
    pub interpolation: Interpolation,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub byte_offset: usize,
    pub count: usize,
    pub component_type: Checked<GenericComponentType>,
    #[serde(rename = "type")]
    pub shape: Checked<Type>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub normalized: bool,
    pub sparse: Option<Box<Sparse>>,
    #[serde(skip_deserializing)]
    pub min: Box<[f32]>,
    #[serde(skip_deserializing)]
    pub max: Box<[f32]>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    pub byte_stride: Option<usize>,
    #[serde(default)]
    pub extensions: Map<String, Value>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub uri: Option<String>,
    #[serde(skip_deserializing)]
    pub byte_length: usize,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Texture {
    pub source: Option<usize>,
    pub sampler: Option<usize>,
    pub extensions: Map<String, Value>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Image {
    #[serde(skip_deserializing)]
    pub name: Option<String>,
    pub uri: Option<String>,
    pub buffer_view: Option<usize>,
    #[serde(skip_deserializing)]
    pub mime_type: Option<&'static str>,
}

/// An item's name, or `{prefix}_{index}` if it has none.
pub fn name_or(name: Option<&str>, prefix: &str, index: usize) -> String {
    name.filter(|name| !name.is_empty()).map_or_else(|| format!("{prefix}_{index}"), String::from)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The JSON of a type of this module, without nulls, empty lists and empty `extensions`. glTF forbids the first two.
pub(super) fn to_json(item: &impl Serialize) -> Value {
    let mut json = json!(item);
    remove_empty_properties(&mut json);
    json
}

fn remove_empty_properties(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(remove_empty_properties),
        Value::Object(members) => members.retain(|key, member| {
            // An application's `extras` may hold any JSON.
            if key == "extras" {
                return !member.is_null();
            }
            remove_empty_properties(member);
            match member {
                Value::Null => false,
                Value::Array(items) => !items.is_empty(),
                Value::Object(extensions) if key == "extensions" => !extensions.is_empty(),
                _ => true,
            }
        }),
        _ => {}
    }
}
