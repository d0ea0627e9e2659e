//! The skinned mesh, in its bind pose.

use std::array;
use std::sync::Arc;

use glam::Mat4;
use serde_json::{Value, json};

use super::skin::{SLOTS_PER_SET, Skin, bind_vector};
use super::texture;
use crate::Result;
use crate::bake::{FrameSampler, Plan};
use crate::export::engine::{EngineMesh, Primitive, Vertices, flat_normal};
use crate::export::files::ScriptedFile;
use crate::export::json::entries::full_matrix;
use crate::export::write::script::Script;
use crate::gltf::GlbWriter;
use crate::model::Attribute;

/// glTF's component type for a `u16`.
const UNSIGNED_SHORT: u32 = 5123;
/// A joint's node and its matrix.
const JOINT_BYTES: usize = 100;

pub struct Mesh {
    pub file_name: String,
    pub name: String,
    pub shared: Arc<EngineMesh>,
    pub skin: Arc<Skin>,
    /// About how large the file is.
    pub size: usize,
    pub scale: f64,
}

pub fn expected_size(plan: &Plan, skin: &Skin, materials: bool) -> Result<usize> {
    let set_bytes = SLOTS_PER_SET * (size_of::<u16>() + size_of::<f32>());
    Ok(EngineMesh::expected_size(plan, materials, skin.sets * set_bytes)? + JOINT_BYTES * skin.nodes(plan).count())
}

impl ScriptedFile for Mesh {
    fn name(&self) -> String {
        self.file_name.clone()
    }

    fn script<'a>(&'a self, _: &'a Plan) -> Script<'a> {
        let mut script = Script::default();
        script.items(1, self.size as f64, |sampler, out, _| out.push(self.glb(sampler)));
        script
    }
}

impl Mesh {
    fn glb(&self, sampler: &mut FrameSampler) -> Vec<u8> {
        let plan = sampler.plan();
        let rest = sampler.rest_pose();
        let vertices = self.vertices(plan, rest.weights);
        let mut glb = self.shared.glb(plan, &self.name, &vertices, |glb, primitive, attributes| {
            self.add_weights(glb, plan, primitive, attributes);
        });

        // A joint's matrix may shear, which a node cannot. So the nodes stay put, and the rest pose, for viewers that
        // know nothing of the texture, is in the inverse bind matrices.
        let by_columns = |rows| Mat4::from_cols_array(&full_matrix(&rows)).transpose().to_cols_array();
        let at_rest: Vec<_> = texture::matrices(&self.skin, rest, self.scale).map(by_columns).collect();
        let at_rest = glb.floats(&at_rest);
        let names = self.skin.nodes(plan).map(|node| plan.model.names.nodes.name(node));
        let joints: Vec<_> = names.map(|name| glb.add("nodes", json!({"name": name}))).collect();
        let skeleton = glb.add("nodes", json!({"name": "joints", "children": joints}));
        let skin =
            glb.add("skins", json!({"name": super::SKIN_NAME, "joints": joints, "inverseBindMatrices": at_rest}));
        let node = glb.add("nodes", json!({"name": self.name, "mesh": 0, "skin": skin}));
        glb.json["scene"] = glb.add("scenes", json!({"nodes": [node, skeleton]})).into();
        glb.finish()
    }

    fn vertices(&self, plan: &Plan, weights: &[f64]) -> Vertices {
        let position = |vertex: usize| bind_vector(plan, weights, Attribute::Position, vertex);
        let normal = |vertex: usize| match plan.mesh.flat_face_of(vertex) {
            Some(mut corners) => {
                // A face may have been turned over for a joint's mirror, which also turns its normal. So this takes
                // the corners as they were stored, and allows only for the mirror of the axes.
                corners.sort_unstable();
                flat_normal(corners.map(|corner| position(corner as usize))) * plan.rig.axes().determinant()
            }
            None => bind_vector(plan, weights, Attribute::Normal, vertex),
        };
        let all = 0..plan.mesh.vertex_count();
        Vertices {
            positions: all.clone().map(|vertex| (position(vertex) * self.scale).as_vec3().into()).collect(),
            normals: all.map(|vertex| normal(vertex).as_vec3().into()).collect(),
        }
    }

    fn add_weights(&self, glb: &mut GlbWriter, plan: &Plan, primitive: &Primitive, attributes: &mut Value) {
        let slots = primitive.gather(plan, |vertex| self.skin.slots(plan, vertex));
        for set in 0..self.skin.sets {
            let first = set * SLOTS_PER_SET;
            let joints = slots.iter().flat_map(|slots| &slots[first..][..SLOTS_PER_SET]);
            let joint_bytes = joints.flat_map(|slot| slot.joint.to_le_bytes());
            let joints = glb.accessor(UNSIGNED_SHORT, SLOTS_PER_SET, slots.len(), joint_bytes);
            let weights: Vec<[f32; SLOTS_PER_SET]> =
                slots.iter().map(|slots| array::from_fn(|at| slots[first + at].weight)).collect();
            attributes[format!("JOINTS_{set}")] = joints.into();
            attributes[format!("WEIGHTS_{set}")] = glb.floats(&weights).into();
        }
    }
}
