//! The mesh that the texture moves: the rest pose, with each vertex's place in the texture.

use std::sync::Arc;

use glam::Vec3;
use serde_json::json;

use super::grid::Grid;
use crate::Result;
use crate::bake::{FrameSampler, Plan};
use crate::export::engine::{EngineMesh, Vertices, flat_normal};
use crate::export::files::ScriptedFile;
use crate::export::write::script::Script;

pub struct Mesh {
    pub file_name: String,
    pub name: String,
    pub shared: Arc<EngineMesh>,
    /// About how large the file is.
    pub size: usize,
    pub grid: Grid,
    pub scale: f64,
}

/// OpenVAT's readers want the look-up in the second set, so the model's later ones move up.
pub fn new_uv_set(set: usize) -> usize {
    if set == 0 { 0 } else { set + 1 }
}

pub fn expected_size(plan: &Plan, materials: bool) -> Result<usize> {
    EngineMesh::expected_size(plan, materials, size_of::<[f32; 2]>())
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
        let positions = sampler.rest(&plan.positions, self.scale);
        let mut normals = sampler.rest(&plan.normals, 1.0);
        for (vertex, normal) in normals.iter_mut().enumerate() {
            if let Some(face) = plan.mesh.flat_face_of(vertex) {
                let corners = face.map(|corner| Vec3::from(positions[corner as usize]).as_dvec3());
                *normal = flat_normal(corners).as_vec3().into();
            }
        }

        let vertices = Vertices { positions, normals };
        let mut glb = self.shared.glb(plan, &self.name, &vertices, |glb, primitive, attributes| {
            attributes["TEXCOORD_1"] = glb.floats(&primitive.gather(plan, |vertex| self.grid.uv(vertex))).into();
        });
        let node = glb.add("nodes", json!({"name": self.name, "mesh": 0}));
        glb.json["scene"] = glb.add("scenes", json!({"nodes": [node]})).into();
        glb.finish()
    }
}
