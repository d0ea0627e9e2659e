//! The document's `skin`: joints, their matrices in every frame, and the weights that rebuild the frames from them.

use std::ops::Range;
use std::sync::LazyLock;

use super::entries::{JointEntry, JointsByNode, entry_bytes, full_matrix};
use crate::bake::Plan;
use crate::export::write::buffer::Buffer;
use crate::export::write::json::Object;
use crate::export::write::{FLOAT_BYTES, integer_bytes};

/// Every matrix ends with the same row.
const LAST_ROW: &str = "0.0,0.0,0.0,1.0],";

// About how many bytes each item takes as text. Half of a vertex's four slots are usually unused.
const MATRIX_BYTES: f64 = 1.0 + 12.0 * FLOAT_BYTES + LAST_ROW.len() as f64;
const JOINT_FLOATS_BYTES: f64 = 18.0 * FLOAT_BYTES;
const NODE_BYTES: f64 = 4.0;
const UNUSED_SLOTS_BYTES: f64 = 5.0;
const WEIGHTS_BYTES: f64 = 2.5 * FLOAT_BYTES;
const POSITION_BYTES: f64 = 1.0 + 3.0 * FLOAT_BYTES;

/// Adds the members of the skin block. Without `frames`, the joint matrices are left out.
pub fn members<'a>(skin: &mut Object<'a>, plan: &'a Plan, frames: Option<Range<usize>>, longest_name: usize) {
    joints(skin, plan, longest_name);
    skin.integers("jointNodes", &plan.rig.joints, NODE_BYTES, |joint| joint.node as i32);
    if let Some(frames) = frames {
        joint_matrices(skin, plan, frames);
    }
    skin.object("weights", |object| weights(object, plan));
    skin.lines("bindPositions", 0..plan.mesh.vertex_count(), POSITION_BYTES, move |_, out, vertex, _| {
        float_list(out, &plan.bind_position(vertex));
    });
}

fn joints<'a>(skin: &mut Object<'a>, plan: &'a Plan, longest_name: usize) {
    // The index of the joints is made late, since a script that is only sized does not need it.
    let by_node = LazyLock::new(move || JointsByNode::new(plan));
    let bytes = entry_bytes(skin.layout, JointEntry::MEMBERS, longest_name) + JOINT_FLOATS_BYTES;
    skin.lines("joints", 0..plan.rig.joints.len(), bytes, move |_, out, joint, layout| {
        layout.value(out, &JointEntry::new(plan, joint, &by_node));
    });
}

fn joint_matrices(skin: &mut Object, plan: &Plan, frames: Range<usize>) {
    let bytes = plan.rig.joints.len() as f64 * (MATRIX_BYTES + skin.layout.inner().inner().break_bytes());
    skin.lines("jointMatrices", frames, bytes, |sampler, out, frame, layout| {
        out.push("[");
        for rows in sampler.pose(frame).joints {
            layout.inner().new_line(out);
            out.push("[");
            out.floats(&full_matrix(rows)[..12]);
            out.push(LAST_ROW);
        }
        layout.close(out, "]");
    });
}

fn weights<'a>(object: &mut Object<'a>, plan: &'a Plan) {
    let vertices = 0..plan.mesh.vertex_count();
    let joints_bytes = UNUSED_SLOTS_BYTES + 2.0 * integer_bytes(0.0, plan.rig.joints.len() as f64);
    object.lines("joints", vertices.clone(), joints_bytes, |_, out, vertex, _| {
        out.push("[");
        out.integers(&plan.strongest_influences(vertex), |influence| influence.joint as i32);
        out.close("]");
    });
    object.lines("weights", vertices, WEIGHTS_BYTES, |_, out, vertex, _| {
        float_list(out, &plan.strongest_influences(vertex).map(|influence| influence.weight as f32));
    });
}

#[inline]
fn float_list(out: &mut Buffer, numbers: &[f32]) {
    out.push("[");
    out.floats(numbers);
    out.close("]");
}
