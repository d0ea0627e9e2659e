//! The entries of the document's lists of clips, parts and joints. The library gives them as they are.

use foldhash::HashMap;
use glam::DVec3;
use serde::Serialize;

use crate::Axes;
use crate::bake::{Bounds, Plan, Rows};
use crate::export::write::json::{Layout, plain_number};
use crate::gltf::AlphaMode;
use crate::gltf::schema::name_or;
use crate::model::Trs;

/// A clip, and where its frames are.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ClipEntry {
    /// The clip's name, or `clip_N`.
    pub name: String,
    /// The clip's first frame.
    pub start_frame: usize,
    /// The clip's last frame, inclusive.
    pub end_frame: usize,
    /// How many frames the clip has.
    pub frame_count: usize,
    /// How long the clip lasts.
    pub duration_seconds: f32,
    /// The frames a second at which to play the clip.
    #[serde(serialize_with = "plain_number")]
    pub fps: f64,
    /// Whether the clip's first frame follows its last.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub r#loop: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<BoundsEntry>,
}

/// With `bounds`: a clip's exact bounding box.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct BoundsEntry {
    min: [i32; 3],
    max: [i32; 3],
}

/// One primitive of one instance of one node.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct PartEntry {
    /// The name of the part's node, or `node_N`.
    pub name: String,
    /// The index of the part's node in the file.
    pub node: usize,
    /// The name of the part's material.
    pub material: Option<String>,
    /// Where the part's vertices start.
    pub first_vertex: usize,
    /// How many vertices the part has.
    pub vertex_count: usize,
    /// Where the part's faces start.
    pub first_face: usize,
    /// How many faces the part has.
    pub face_count: usize,
    /// How the part's alpha is meant.
    pub alpha_mode: AlphaMode,
    /// Whether the part's faces are seen from behind too.
    pub double_sided: bool,
}

/// A joint of a skin, or the one that stands for an unskinned node.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct JointEntry {
    /// The joint's place in the list of joints.
    pub index: usize,
    /// The index of the joint's node in the file.
    pub node: usize,
    /// The name of the joint's node, or `joint_N`.
    pub name: String,
    /// The joint of its direct parent node, or -1.
    pub parent: i64,
    /// The inverse bind matrix, row by row.
    pub inverse_bind_matrix: [f32; 16],
    /// The transform of the joint's node at rest.
    pub bind_local: BindLocal,
}

/// A transform, relative to the parent node.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct BindLocal {
    /// The translation, in glTF units.
    pub translation: [f32; 3],
    /// The rotation, as a quaternion in the order w, x, y, z.
    pub rotation: [f32; 4],
    /// The scale along each axis.
    pub scale: [f32; 3],
}

impl ClipEntry {
    pub(super) const MEMBERS: usize = 6;

    /// `first_frame` is the frame of the timeline with which the document starts.
    pub(crate) fn new(plan: &Plan, clip: usize, first_frame: usize, bounds: Option<Bounds>) -> Self {
        let clip = &plan.timeline.clips[clip];
        let rounded = |corner: DVec3| corner.to_array().map(|value| value.round_ties_even() as i32);
        Self {
            name: clip.name.clone(),
            start_frame: clip.frames.start - first_frame,
            end_frame: clip.frames.end - 1 - first_frame,
            frame_count: clip.frames.len(),
            duration_seconds: clip.duration() as f32,
            fps: plan.timeline.rate_of(clip),
            r#loop: clip.looped,
            bounds: bounds.map(|Bounds { min, max }| BoundsEntry { min: rounded(min), max: rounded(max) }),
        }
    }
}

impl PartEntry {
    pub(super) const MEMBERS: usize = 9;

    pub(crate) fn new(plan: &Plan, part: usize) -> Self {
        let node = plan.model.parts[part].node;
        let geometry = plan.model.geometry_of(part);
        let ranges = &plan.mesh.ranges[part];
        Self {
            name: plan.model.names.nodes.name(node).into(),
            node,
            material: geometry.material.name.clone(),
            first_vertex: ranges.vertices.start,
            vertex_count: ranges.vertices.len(),
            first_face: ranges.faces.start,
            face_count: ranges.faces.len(),
            alpha_mode: geometry.material.alpha_mode,
            double_sided: geometry.material.double_sided,
        }
    }
}

/// Finds a node's joint. A node can be a joint several times: once for each skin, and once for its own mesh.
pub struct JointsByNode {
    /// The index of a joint, by its node and the index of its skin's first joint.
    in_skin: HashMap<(usize, usize), usize>,
    first: HashMap<usize, usize>,
}

impl JointsByNode {
    pub fn new(plan: &Plan) -> Self {
        let mut by_node = Self { in_skin: HashMap::default(), first: HashMap::default() };
        for (index, joint) in plan.rig.joints.iter().enumerate() {
            by_node.first.entry(joint.node).or_insert(index);
            if let Some(skin_start) = joint.skin_start {
                by_node.in_skin.entry((joint.node, skin_start)).or_insert(index);
            }
        }
        by_node
    }

    /// The node's joint in this skin, or else its first.
    fn find(&self, node: usize, skin_start: Option<usize>) -> Option<usize> {
        let in_skin = skin_start.and_then(|start| self.in_skin.get(&(node, start)));
        in_skin.or(self.first.get(&node)).copied()
    }
}

impl JointEntry {
    pub(super) const MEMBERS: usize = 9;

    pub(crate) fn new(plan: &Plan, index: usize, by_node: &JointsByNode) -> Self {
        let joint = &plan.rig.joints[index];
        let node = &plan.model.hierarchy.nodes[joint.node];
        let parent = node.parent.and_then(|parent| by_node.find(parent, joint.skin_start));
        Self {
            index,
            node: joint.node,
            name: name_or(node.name.as_deref(), "joint", index),
            parent: parent.map_or(-1, |parent| parent as i64),
            inverse_bind_matrix: full_matrix(&plan.rig.output_rows(joint.inverse_bind)),
            bind_local: BindLocal::new(node.rest, plan.sampling.axes),
        }
    }
}

impl BindLocal {
    fn new(Trs { translation, rotation, scale }: Trs, axes: Axes) -> Self {
        let turn = axes.matrix();
        // A mirror also turns a rotation's axis round.
        let rotation_axis = turn * rotation.xyz() * turn.determinant();
        Self {
            translation: (turn * translation).to_array().map(narrow),
            rotation: [rotation.w, rotation_axis.x, rotation_axis.y, rotation_axis.z].map(narrow),
            scale: axes.reorder(scale).to_array().map(narrow),
        }
    }
}

/// Converts to an f32 that is never -0.
fn narrow(number: f64) -> f32 {
    number as f32 + 0.0
}

/// A matrix with all its four rows, as it is written.
pub fn full_matrix(&[x, y, z]: &Rows) -> [f32; 16] {
    bytemuck::cast([x, y, z, [0.0, 0.0, 0.0, 1.0]].map(|row| row.map(narrow)))
}

/// The longest text of an entry of each list. It is found once, since under `split` every clip repeats the lists.
#[derive(Clone, Copy)]
pub(super) struct LongestNames {
    pub part: usize,
    pub joint: usize,
}

impl LongestNames {
    pub fn of(plan: &Plan) -> Self {
        let model = &plan.model;
        let of_node = |node: usize| model.hierarchy.nodes[node].name.as_ref().map_or(0, String::len);
        let of_material = |part: usize| model.geometry_of(part).material.name.as_ref().map_or(0, String::len);
        let parts = model.parts.iter().enumerate().map(|(index, part)| of_node(part.node) + of_material(index));
        let joints = plan.rig.joints.iter().map(|joint| of_node(joint.node));
        Self { part: parts.max().unwrap_or(0), joint: joints.max().unwrap_or(0) }
    }
}

/// About how long an entry is. The longest name counts for all, so that no batch is far larger than planned.
pub(super) fn entry_bytes(layout: Layout, members: usize, longest_name: usize) -> f64 {
    const MEMBER_BYTES: f64 = 15.0;
    members as f64 * (MEMBER_BYTES + layout.inner().inner().break_bytes()) + longest_name as f64
}
