//! The mesh that the texture moves: the rest pose, with each vertex's place in the texture.

use glam::Vec3;

use super::grid::Grid;
use crate::Result;
use crate::bake::{FrameSampler, Plan};
use crate::export::engine::{EngineMesh, Vertices, flat_normal};
use crate::gltf::Gltf;
use crate::gltf::schema::{Node, Scene};

/// Renumbers one of the model's UV sets. OpenVAT's readers want each vertex's texel in the second set.
pub fn new_uv_set(set: usize) -> usize {
    if set == 0 { 0 } else { set + 1 }
}

pub fn expected_size(plan: &Plan, materials: bool) -> Result<usize> {
    EngineMesh::expected_size(plan, materials, size_of::<[f32; 2]>())
}

pub fn build(mesh: &EngineMesh, name: &str, grid: Grid, scale: f64, sampler: &mut FrameSampler) -> Gltf {
    let plan = sampler.plan();
    let positions = sampler.rest(&plan.positions, scale);
    let mut normals = sampler.rest(&plan.normals, 1.0);
    for (vertex, normal) in normals.iter_mut().enumerate() {
        if let Some(face) = plan.mesh.flat_face_of(vertex) {
            let corners = face.map(|corner| Vec3::from(positions[corner as usize]).as_dvec3());
            *normal = flat_normal(corners).as_vec3().into();
        }
    }

    let vertices = Vertices { positions, normals };
    let (mut builder, mesh) = mesh.build(plan, name, &vertices, |builder, group, attributes| {
        attributes.insert("TEXCOORD_1".into(), builder.add_floats(&group.gather(plan, |vertex| grid.uv(vertex))));
    });
    let node = builder.add_node(None, Node { mesh: Some(mesh), ..Node::named(name) });
    builder.set_scene(Scene { name: None, nodes: vec![node] });
    builder.finish()
}
