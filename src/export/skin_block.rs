//! The document's `skin`: joints, their matrices in every frame, and the weights that rebuild the frames from them.

use std::ops::Range;

use foldhash::HashMap;
use glam::{DQuat, Vec3};
use serde::Serialize;

use super::buffer::Buffer;
use super::entries::entry_bytes;
use super::json::{Bulk, FLOAT_BYTES, integer_bytes};
use super::json_script::Object;
use crate::bake::{Plan, Rows};
use crate::gltf::schema::name_or;

const MATRIX_BYTES: f64 = 12.0 * FLOAT_BYTES + 18.0;

pub fn is_written(plan: &Plan) -> bool {
    plan.options.skin && !plan.model.skins.is_empty()
}

/// All four rows, as they are written.
pub fn full_matrix(rows: &Rows) -> [f32; 16] {
    let rows = [rows[0], rows[1], rows[2], [0.0, 0.0, 0.0, 1.0]];
    std::array::from_fn(|k| rows[k / 4][k % 4] as f32 + 0.0)
}

pub fn members<'a>(skin: &mut Object<'a>, plan: &'a Plan, frames: Range<usize>, bulk: Bulk, longest_name: usize) {
    let (joint_count, vertices) = (plan.rig.joints.len(), 0..plan.mesh.vertex_count());
    joints(skin, plan, longest_name);
    skin.integers("jointNodes", &plan.rig.joints, 4.0, |joint| joint.node as i32);
    if bulk == Bulk::Inside {
        let bytes = joint_count as f64 * (MATRIX_BYTES + skin.layout.inner().inner().break_bytes());
        skin.lines("jointMatrices", frames, bytes, |oven, out, frame, layout| {
            out.push("[");
            for rows in oven.pose(frame).joints {
                layout.inner().new_line(out);
                out.push("[");
                out.floats(&full_matrix(rows)[..12]);
                out.push("0.0,0.0,0.0,1.0],");
            }
            layout.close(out, "]");
        });
    }
    skin.object("weights", |weights| {
        let bytes = 5.0 + 2.0 * integer_bytes(0.0, joint_count as f64);
        weights.lines("joints", vertices.clone(), bytes, |_, out, vertex, _| {
            out.push("[");
            out.integers(&strongest_four(plan, vertex), |&(joint, _)| joint as i32);
            out.close("]");
        });
        weights.lines("weights", vertices.clone(), 2.5 * FLOAT_BYTES, |_, out, vertex, _| {
            floats(out, strongest_four(plan, vertex).map(|(_, weight)| weight as f32));
        });
    });
    let axes = plan.options.axes.matrix().as_mat3();
    skin.lines("bindPositions", vertices, 3.0 * FLOAT_BYTES + 1.0, move |_, out, vertex, _| {
        let (_, geometry, own) = plan.mesh.origin(&plan.model, vertex);
        floats(out, (axes * Vec3::from(geometry.positions.base[own])).to_array());
    });
}

fn floats<const N: usize>(out: &mut Buffer, numbers: [f32; N]) {
    out.push("[");
    out.floats(&numbers);
    out.close("]");
}

/// A vertex's joints and weights, the strongest first. An unused slot has joint 0 and weight 0.
fn strongest_four(plan: &Plan, vertex: usize) -> [(usize, f64); 4] {
    let (part, geometry, own) = plan.mesh.origin(&plan.model, vertex);
    let ((joints, weights), mut slots) = (geometry.influences_of(own), [(0, 0.0); 4]);
    for (&joint, &weight) in joints.iter().zip(weights) {
        if let Some(place) = slots.iter().position(|&(_, other)| weight > other) {
            slots.copy_within(place..3, place + 1);
            slots[place] = (plan.rig.bindings[part].first_joint + joint as usize, weight);
        }
    }
    let total: f64 = slots.iter().map(|(_, weight)| weight).sum();
    slots.map(|(joint, weight)| (joint, weight / total))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct JointEntry {
    index: usize,
    node: usize,
    name: String,
    parent: i64,
    inverse_bind_matrix: [f32; 16],
    bind_local: BindLocal,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct BindLocal {
    translation: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
}

fn joints<'a>(skin: &mut Object<'a>, plan: &'a Plan, longest_name: usize) {
    let (joints, hierarchy, axes) = (&plan.rig.joints, &plan.model.hierarchy, plan.options.axes);
    // A node can be a joint several times. Its child prefers the one of its own skin, and else takes the first.
    let first_joints = std::sync::LazyLock::new(move || {
        let keys = joints
            .iter()
            .enumerate()
            .rev()
            .flat_map(|(k, joint)| [((joint.node, joint.skin_start), k), ((joint.node, None), k)]);
        keys.collect::<HashMap<_, _>>()
    });
    let bytes = entry_bytes(skin.layout, 9, longest_name) + 18.0 * FLOAT_BYTES;
    skin.lines("joints", 0..joints.len(), bytes, move |_, out, index, layout| {
        let (joint, turn) = (&joints[index], axes.matrix());
        let node = &hierarchy.nodes[joint.node];
        let parent = node
            .parent
            .and_then(|parent| first_joints.get(&(parent, joint.skin_start)).or(first_joints.get(&(parent, None))));
        // A mirror turns a rotation's axis round.
        let DQuat { x, y, z, w } = node.rest.rotation;
        let axis = turn * glam::dvec3(x, y, z) * turn.determinant();
        let narrow = |number: f64| number as f32 + 0.0;
        let entry = JointEntry {
            index,
            node: joint.node,
            name: name_or(node.name.as_deref(), "joint", index),
            parent: parent.map_or(-1, |&parent| parent as i64),
            inverse_bind_matrix: full_matrix(&plan.rig.output_rows(joint.inverse_bind)),
            bind_local: BindLocal {
                translation: (turn * node.rest.translation).to_array().map(narrow),
                rotation: [w, axis.x, axis.y, axis.z].map(narrow),
                scale: axes.reorder(node.rest.scale).to_array().map(narrow),
            },
        };
        layout.value(out, &entry);
    });
}
