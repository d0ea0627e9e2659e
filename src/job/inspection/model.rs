//! Describes a glTF model as it would be baked.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{ClipFileInfo, caveats};
use crate::bake::{BakedClip, Plan};
use crate::gltf::{Curve, Property};
use crate::job::load::LoadRequest;
use crate::job::{BakeJob, LoadedModel};
use crate::model::Model;
use crate::{BakeOptions, Budget, Result, Source, Warning};

/// A track ends where it began if it is off by less than this part of how far it ranges.
const SEAM_RATIO: f64 = 0.01;
/// A track also ends where it began if it is off by less than this part of its size, which is an exporter's noise.
const NOISE_RATIO: f64 = 1e-4;
/// A rotation ends where it began if it is off by less than this, in radians: half a degree.
const SEAM_ANGLE: f64 = 0.0087;

/// A model, as the options would bake it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ModelInfo {
    /// The file's name.
    pub name: String,
    /// The names of the model's scenes.
    pub scenes: Vec<String>,
    /// The index of the scene that is described, if the model has scenes.
    pub scene: Option<usize>,
    /// The nodes whose meshes are baked.
    pub nodes: Vec<NodeInfo>,
    /// The joints of the model's skins, to which `socket` can attach things.
    pub joints: Vec<JointInfo>,
    /// The clips that are baked.
    pub clips: Vec<ClipInfo>,
    /// The files that added clips come from, and how their bones match.
    pub clip_files: Vec<ClipFileInfo>,
    /// The extents along X, Y and Z, in glTF units: at rest, or grown if the model is collapsed at rest.
    pub size: [f32; 3],
    /// Output units per glTF unit.
    pub qscale: f32,
    /// The number of vertices in all parts together.
    pub vertices: usize,
    /// The number of faces in all parts. Faces that a texture makes clear are counted, unless `max_faces` is given.
    pub faces: usize,
    /// If `max_faces` simplified the model, how far its surface moved at most, as a part of its height.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(nullable = false))]
    pub simplification_error: Option<f32>,
    /// The number of frames in all clips together.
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
    /// The node's index in the file.
    pub index: usize,
    /// The node's name, or `node_N`.
    pub name: String,
    /// A pattern that matches this node alone.
    pub pattern: String,
    /// The nearest listed node that this one lies under. Choosing or excluding that node takes this one too.
    pub under: Option<usize>,
    /// The number of vertices in all the node's primitives and instances.
    pub vertices: usize,
    /// The number of faces in all the node's primitives and instances.
    pub faces: usize,
    /// Whether a skin moves the node's mesh.
    pub skinned: bool,
    /// How many morph targets the node's mesh has.
    pub morphs: usize,
}

/// A node that is a joint of a skin.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct JointInfo {
    /// The index of the joint's node in the file.
    pub index: usize,
    /// The joint's name, or `node_N`.
    pub name: String,
    /// A pattern that matches this joint alone.
    pub pattern: String,
    /// The index of the joint's parent node, if that is a joint too.
    pub parent: Option<usize>,
}

/// A clip that moves nodes.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ClipInfo {
    /// The clip's index in the file.
    pub index: usize,
    /// The clip's name, or `clip_N`.
    pub name: String,
    /// A pattern that matches this clip alone.
    pub pattern: String,
    /// How long the clip lasts.
    pub duration_seconds: f32,
    /// The time of the clip's first key. If that is late, `trim` starts the clip there.
    pub first_key_seconds: f32,
    /// How many frames the clip would get.
    pub frames: usize,
    /// Keys a second on the clip's densest track: the most `fps` that adds detail.
    pub key_rate: f32,
    /// Whether the clip's last pose meets its first, so that it suits `loop`.
    pub loops: bool,
}

pub fn describe_model(source: &Source, options: &BakeOptions, budget: &Budget) -> Result<ModelInfo> {
    let BakeJob { settings, exporter } = BakeJob::new(options)?;
    // Colours steer the simplifying.
    let decode_textures = settings.simplify.is_some();
    let loaded =
        LoadedModel::read(source, LoadRequest { decode_textures, ..LoadRequest::for_baking(&settings) }, budget)?;
    let plan = loaded.plan(&settings, budget)?;
    let job = loaded.export_job(&plan, &*exporter, budget);
    let clip_patterns = plan.model.names.clips.exact_patterns();
    Ok(ModelInfo {
        name: source.file_name().into(),
        scenes: plan.model.names.scenes.names().to_vec(),
        scene: plan.model.scene,
        nodes: describe_nodes(&plan),
        joints: describe_joints(&plan.model),
        clips: plan.timeline.clips.iter().filter_map(|clip| describe_clip(&plan, clip, &clip_patterns)).collect(),
        clip_files: plan.model.clip_files.clone(),
        size: plan.size().as_vec3().min(glam::Vec3::MAX).to_array(),
        qscale: exporter.scale(&plan)? as f32,
        vertices: plan.mesh.vertex_count(),
        faces: plan.mesh.faces.len(),
        simplification_error: crate::export::relative_error(&plan),
        frames: plan.timeline.frame_count(),
        expected_bytes: exporter.outline(&plan, &job)?.expected_size,
        warnings: [&job.warnings[..], &caveats::find(&plan, exporter.has_skin_block(&plan))].concat(),
    })
}

fn describe_nodes(plan: &Plan) -> Vec<NodeInfo> {
    let model = &plan.model;
    let hierarchy = &model.hierarchy;
    let is_listed = hierarchy.marks(model.parts.iter().map(|part| part.node));
    let mut listed_above = vec![None; hierarchy.nodes.len()];
    for &node in &hierarchy.order {
        if let Some(parent) = hierarchy.nodes[node].parent {
            listed_above[node] = if is_listed[parent] { Some(parent) } else { listed_above[parent] };
        }
    }
    let patterns = model.names.nodes.exact_patterns();
    let mut nodes = BTreeMap::new();
    for (part, ranges) in model.parts.iter().zip(&plan.mesh.ranges) {
        let index = part.node;
        let node = nodes.entry(index).or_insert_with(|| NodeInfo {
            index,
            name: model.names.nodes.name(index).into(),
            pattern: patterns[index].clone(),
            under: listed_above[index],
            morphs: hierarchy.nodes[index].rest_weights.len(),
            ..NodeInfo::default()
        });
        node.vertices += ranges.vertices.len();
        node.faces += ranges.faces.len();
        node.skinned |= part.skin.is_some();
    }
    nodes.into_values().collect()
}

/// The joints of every skin, each once, parents first.
fn describe_joints(model: &Model) -> Vec<JointInfo> {
    let hierarchy = &model.hierarchy;
    let is_joint = hierarchy.marks(model.skeletons.iter().flatten().copied());
    let patterns = model.names.nodes.exact_patterns();
    let joint = |&index: &usize| JointInfo {
        index,
        name: model.names.nodes.name(index).into(),
        pattern: patterns[index].clone(),
        parent: hierarchy.nodes[index].parent.filter(|&parent| is_joint[parent]),
    };
    hierarchy.order.iter().filter(|&&node| is_joint[node]).map(joint).collect()
}

/// Describes a baked clip. `None` for the rest pose of a model without clips.
fn describe_clip(plan: &Plan, baked: &BakedClip, patterns: &[String]) -> Option<ClipInfo> {
    let clip = &plan.model.clips[baked.source?];
    let densest = clip.curves().map(|(_, curve)| &curve.times).max_by_key(|times| times.len())?;
    let key_rate = (densest.len() - 1) as f32 / (densest.last()? - densest.first()?);
    let rounded_rate = (key_rate * 100.0).round() / 100.0;
    Some(ClipInfo {
        index: clip.index,
        name: baked.name.clone(),
        pattern: patterns[clip.index].clone(),
        duration_seconds: baked.duration() as f32,
        first_key_seconds: clip.first_key_time(),
        frames: baked.frames.len(),
        key_rate: if rounded_rate.is_finite() { rounded_rate } else { 0.0 },
        loops: clip.curves().all(|(property, curve)| ends_as_it_starts(property, curve, baked.start)),
    })
}

fn ends_as_it_starts(property: Property, curve: &Curve, start: f32) -> bool {
    let first = curve.locate(start).key;
    let last = curve.times.len() - 1;
    if property == Property::Rotation {
        return curve.rotation_key(first).dot(curve.rotation_key(last)).abs() > (SEAM_ANGLE / 2.0).cos();
    }
    let range = (0..=last).map(|key| key_distance(curve, first, key)).fold(0.0, f64::max);
    let size = (0..curve.width).map(|component| curve.value(first, component).abs()).fold(1.0, f64::max);
    key_distance(curve, first, last) <= (SEAM_RATIO * range).max(NOISE_RATIO * size)
}

/// The largest difference between the numbers of two keys.
fn key_distance(curve: &Curve, a: usize, b: usize) -> f64 {
    (0..curve.width).map(|component| (curve.value(a, component) - curve.value(b, component)).abs()).fold(0.0, f64::max)
}
