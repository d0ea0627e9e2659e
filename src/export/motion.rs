//! What every JSON can have with an entry for each frame, beside the vertices: the root motion and the sockets.

use super::json::entries::full_matrix;
use super::write::FLOAT_BYTES;
use super::write::buffer::Buffer;
use super::write::json::Object;
use crate::bake::{Plan, Rows};

const MATRIX_BYTES: f64 = 2.0 + 14.0 * FLOAT_BYTES;
const SOCKET_BYTES: f64 = 60.0;

/// Which of the bake's frames a file has, in its order.
#[derive(Clone, Copy)]
pub enum FrameList<'a> {
    Run { first: usize, count: usize },
    Listed(&'a [usize]),
}

impl FrameList<'_> {
    pub fn of(frames: &std::ops::Range<usize>) -> Self {
        Self::Run { first: frames.start, count: frames.len() }
    }

    pub fn len(self) -> usize {
        match self {
            Self::Run { count, .. } => count,
            Self::Listed(frames) => frames.len(),
        }
    }

    fn get(self, index: usize) -> usize {
        match self {
            Self::Run { first, .. } => first + index,
            Self::Listed(frames) => frames[index],
        }
    }
}

/// Adds `rootMotion`, if it was asked for. `write` appends one coordinate, which it gets in glTF units.
pub fn root_motion<'a>(
    document: &mut Object<'a>,
    plan: &Plan,
    frames: FrameList<'a>,
    write: impl Fn(&mut Buffer, f64) + Copy + Sync + 'a,
) {
    if plan.sampling.root_motion.is_none() {
        return;
    }
    document.object("rootMotion", |object| {
        for (axis, key) in ["x", "y", "z"].into_iter().enumerate() {
            object.list(key, frames.len(), FLOAT_BYTES, move |sampler, out, items| {
                for item in items {
                    write(out, sampler.pose(frames.get(item)).travel[axis]);
                }
            });
        }
    });
}

/// Adds `sockets`, if there are any. With `first_joint`, they are also the joints of a texture from that one on.
pub fn sockets<'a>(
    document: &mut Object<'a>,
    plan: &'a Plan,
    frames: FrameList<'a>,
    scale: f64,
    first_joint: Option<usize>,
) {
    let nodes = &plan.rig.sockets;
    if nodes.is_empty() {
        return;
    }
    let bytes = SOCKET_BYTES + frames.len() as f64 * MATRIX_BYTES;
    document.lines("sockets", 0..nodes.len(), bytes, move |sampler, out, socket, layout| {
        let members = layout.inner();
        out.push("{");
        let mut member = |key: &str, value: serde_json::Value| {
            members.key(out, key);
            members.value(out, &value);
            out.push(",");
        };
        member("name", plan.model.names.nodes.name(nodes[socket]).into());
        member("node", nodes[socket].into());
        if let Some(first_joint) = first_joint {
            member("joint", (first_joint + socket).into());
        }
        members.key(out, "matrices");
        out.push("[");
        for index in 0..frames.len() {
            members.inner().new_line(out);
            out.push("[");
            out.floats(&full_matrix(&scaled(sampler.pose(frames.get(index)).sockets[socket], scale)));
            out.close("]");
            out.push(",");
        }
        members.close(out, "],");
        layout.close(out, "}");
    });
}

/// A matrix for a model whose coordinates are multiplied by `scale`.
pub fn scaled(rows: Rows, scale: f64) -> Rows {
    rows.map(|[x, y, z, translation]| [x, y, z, translation * scale])
}

/// About how many bytes the root motion and the sockets add to a JSON file.
pub fn expected_size(plan: &Plan, frames: usize) -> usize {
    let travel = if plan.sampling.root_motion.is_some() { 3.0 * FLOAT_BYTES } else { 0.0 };
    (frames as f64 * (travel + plan.rig.sockets.len() as f64 * MATRIX_BYTES)) as usize
}
