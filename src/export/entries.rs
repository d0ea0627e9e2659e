//! The document's lists of clips and of parts.

use serde::Serialize;

use super::json_script::{Layout, Object, plain_number};
use crate::bake::{Bounds, Plan, Span, Take};
use crate::model::Part;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct ClipEntry<'a> {
    name: &'a str,
    start_frame: usize,
    end_frame: usize,
    frame_count: usize,
    duration_seconds: f32,
    #[cfg_attr(feature = "server", schema(value_type = f64))]
    fps: serde_json::Value,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    r#loop: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<BoundsEntry>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct BoundsEntry {
    min: [i32; 3],
    max: [i32; 3],
}

/// The longest text of an entry of each list. It is found once, since under `split` every clip repeats the lists.
#[derive(Clone, Copy)]
pub struct LongestNames {
    pub part: usize,
    pub joint: usize,
}

impl LongestNames {
    pub fn of(plan: &Plan) -> Self {
        let model = &plan.model;
        let material_len = |part: &Part| model.geometries[part.geometry].material_name.as_ref().map_or(0, String::len);
        let parts = model.parts.iter().map(|part| model.hierarchy.name_len(part.node) + material_len(part));
        let joints = plan.rig.joints.iter().map(|joint| model.hierarchy.name_len(joint.node));
        Self { part: parts.max().unwrap_or(0), joint: joints.max().unwrap_or(0) }
    }
}

pub fn clips<'a>(document: &mut Object<'a>, plan: &'a Plan, take: &Take) {
    let (spans, first_frame) = (if plan.model.clips.is_empty() { 0..0 } else { take.spans.clone() }, take.frames.start);
    let bytes = entry_bytes(
        document.layout,
        6,
        plan.timeline.spans[spans.clone()].iter().map(|span| span.name.len()).max().unwrap_or(0),
    );
    document.lines("animationClips", spans, bytes, move |_, out, index, layout| {
        let span @ Span { name, frames, .. } = &plan.timeline.spans[index];
        let rounded = |corner: glam::DVec3| corner.to_array().map(|value| value.round_ties_even() as i32);
        let bounds = plan.options.bounds.then(|| plan.bounds(index..index + 1));
        let entry = ClipEntry {
            name,
            start_frame: frames.start - first_frame,
            end_frame: frames.end - 1 - first_frame,
            frame_count: frames.len(),
            duration_seconds: span.duration() as f32,
            fps: plain_number(plan.options.fps),
            r#loop: span.looped,
            bounds: bounds.map(|Bounds { min, max }| BoundsEntry { min: rounded(min), max: rounded(max) }),
        };
        layout.value(out, &entry);
    });
}

/// About how long a small object is. The longest name counts for all, so that no batch is far larger than planned.
pub fn entry_bytes(layout: Layout, members: usize, longest_name: usize) -> f64 {
    members as f64 * (15.0 + layout.inner().inner().break_bytes()) + longest_name as f64
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct PartEntry<'a> {
    name: String,
    node: usize,
    material: Option<&'a str>,
    first_vertex: usize,
    vertex_count: usize,
    first_face: usize,
    face_count: usize,
}

pub fn parts<'a>(document: &mut Object<'a>, plan: &'a Plan, longest_name: usize) {
    let model = &plan.model;
    let material = |part: usize| model.geometries[model.parts[part].geometry].material_name.as_deref();
    let bytes = entry_bytes(document.layout, 7, longest_name);
    document.lines("parts", 0..model.parts.len(), bytes, move |_, out, part, layout| {
        let (node, ranges) = (model.parts[part].node, &plan.mesh.ranges[part]);
        let entry = PartEntry {
            name: model.hierarchy.name(node),
            node,
            material: material(part),
            first_vertex: ranges.vertices.start,
            vertex_count: ranges.vertices.len(),
            first_face: ranges.faces.start,
            face_count: ranges.faces.len(),
        };
        layout.value(out, &entry);
    });
}
