//! The mesh that the texture moves: the rest pose as one primitive.

use glam::Vec3;
use serde_json::json;

use super::SCALE;
use super::grid::Grid;
use crate::bake::{FrameSampler, Plan};
use crate::export::files::ScriptedFile;
use crate::export::write::script::Script;
use crate::gltf::GlbWriter;
use crate::model::color::from_srgb_byte;

/// glTF's mode for a primitive without faces.
const POINTS: u32 = 0;

pub struct Mesh {
    pub name: String,
    pub grid: Grid,
}

pub fn expected_size(plan: &Plan) -> usize {
    const JSON_BYTES: usize = 1500;
    JSON_BYTES + size_of::<[f32; 13]>() * plan.mesh.vertex_count() + size_of::<[u16; 3]>() * plan.mesh.faces.len()
}

impl ScriptedFile for Mesh {
    fn name(&self) -> String {
        format!("{}.glb", self.name)
    }

    fn script<'a>(&'a self, plan: &'a Plan) -> Script<'a> {
        let mut script = Script::default();
        script.items(1, expected_size(plan) as f64, |sampler, out, _| out.push(self.glb(sampler)));
        script
    }
}

impl Mesh {
    fn glb(&self, sampler: &mut FrameSampler) -> Vec<u8> {
        let plan = sampler.plan();
        let vertices = 0..self.grid.vertices;
        let unit = |normal: [f32; 3]| Vec3::from(normal).normalize_or(Vec3::Y).to_array();
        let normals: Vec<_> = sampler.rest(&plan.normals, 1.0).into_iter().map(unit).collect();
        let colors: Vec<_> = plan.mesh.colors.rgb.iter().map(|color| color.map(from_srgb_byte)).collect();
        let uvs: Vec<_> = vertices.clone().map(|vertex| plan.uv(vertex)).collect();
        let look_ups: Vec<_> = vertices.map(|vertex| self.grid.uv(vertex)).collect();

        let mut glb = GlbWriter::default();
        let mut primitive = json!({"attributes": {
            "POSITION": glb.floats(&sampler.rest(&plan.positions, SCALE)),
            "NORMAL": glb.floats(&normals),
            "COLOR_0": glb.floats(&colors),
            "TEXCOORD_0": glb.floats(&uvs),
            "TEXCOORD_1": glb.floats(&look_ups),
        }});
        match plan.mesh.faces.as_flattened() {
            [] => primitive["mode"] = POINTS.into(),
            corners => primitive["indices"] = glb.indices(corners).into(),
        }
        let name = &self.name;
        let material = glb.add("materials", json!({"name": name, "pbrMetallicRoughness": {"metallicFactor": 0}}));
        primitive["material"] = material.into();
        let mesh = glb.add("meshes", json!({"name": name, "primitives": [primitive]}));
        let node = glb.add("nodes", json!({"name": name, "mesh": mesh}));
        glb.json["scene"] = glb.add("scenes", json!({"nodes": [node]})).into();
        glb.finish()
    }
}
