//! The shape of a bake's JSON document.

use utoipa::ToSchema;

use crate::{ClipEntry, JointEntry, PartEntry, Warning};

/// A model's vertices in every frame of every clip. The `base`, `frames`, `face` and `v` arrays with a capital are
/// the legacy arrays, which repeat the others.
#[derive(ToSchema)]
#[schema(rename_all = "camelCase")]
pub struct BakedDocument {
    frames: Vec<BakedFrame>,
    faces: Faces,
    vcol: Colors,
    /// The colour of each face, with `face_colors`.
    fcol: Option<Colors>,
    /// The texture coordinates of each vertex, with `uvs`.
    uv: Option<Uvs>,
    base_x: Option<Vec<i32>>,
    base_y: Option<Vec<i32>>,
    base_z: Option<Vec<i32>>,
    frames_x: Option<Vec<Vec<i32>>>,
    frames_y: Option<Vec<Vec<i32>>>,
    frames_z: Option<Vec<Vec<i32>>>,
    face_a: Option<Vec<u32>>,
    face_b: Option<Vec<u32>>,
    face_c: Option<Vec<u32>>,
    v_r: Option<Vec<u32>>,
    v_g: Option<Vec<u32>>,
    v_b: Option<Vec<u32>>,
    fps: f64,
    animation_clips: Vec<ClipEntry>,
    /// Output units per glTF unit.
    qscale: f32,
    /// The travel that `root_motion` took out of the frames.
    root_motion: Option<RootMotion>,
    /// The joints and weights, if a baked part is skinned.
    skin: Option<Skin>,
    /// The nodes that `socket` chose.
    sockets: Option<Vec<Socket>>,
    parts: Vec<PartEntry>,
    /// The bake's warnings, if there are any.
    warnings: Option<Vec<Warning>>,
}

/// One frame, with a number for each vertex in each array. The normals, of length 127, come with `normals`.
#[derive(ToSchema)]
pub struct BakedFrame {
    vx: Vec<i32>,
    vy: Vec<i32>,
    vz: Vec<i32>,
    nx: Option<Vec<i32>>,
    ny: Option<Vec<i32>>,
    nz: Option<Vec<i32>>,
}

/// The vertices of each triangle, anticlockwise from the front.
#[derive(ToSchema)]
pub struct Faces {
    a: Vec<u32>,
    b: Vec<u32>,
    c: Vec<u32>,
}

/// Colour channels, from 0 to 255.
#[derive(ToSchema)]
pub struct Colors {
    r: Vec<u32>,
    g: Vec<u32>,
    b: Vec<u32>,
    /// Alpha, if a material is not opaque.
    a: Option<Vec<u32>>,
}

#[derive(ToSchema)]
pub struct Uvs {
    u: Vec<f32>,
    v: Vec<f32>,
}

/// The root's travel, with a number for each frame in each array, in output units.
#[derive(ToSchema)]
pub struct RootMotion {
    x: Vec<i32>,
    y: Vec<i32>,
    z: Vec<i32>,
}

#[derive(ToSchema)]
#[schema(rename_all = "camelCase")]
pub struct Skin {
    joints: Vec<JointEntry>,
    joint_nodes: Vec<u32>,
    /// The matrix of each joint in each frame: 16 numbers, row by row.
    joint_matrices: Vec<Vec<[f32; 16]>>,
    weights: Weights,
    /// Each vertex's position before skinning, in glTF units.
    bind_positions: Vec<[f32; 3]>,
}

/// A node that things can be attached to.
#[derive(ToSchema)]
pub struct Socket {
    name: String,
    node: u32,
    /// The node's world matrix in each frame: 16 numbers, row by row, in glTF units.
    matrices: Vec<[f32; 16]>,
}

/// The four joints that move each vertex, and their weights, the strongest first.
#[derive(ToSchema)]
pub struct Weights {
    joints: Vec<[u32; 4]>,
    weights: Vec<[f32; 4]>,
}
