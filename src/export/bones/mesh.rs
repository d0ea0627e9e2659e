//! The skinned mesh, in its bind pose.

use glam::Mat4;

use super::skin::{SLOTS_PER_SET, Skin, bind_vector};
use super::texture;
use crate::Result;
use crate::bake::{FrameSampler, Plan};
use crate::export::engine::{EngineMesh, MaterialGroup, Vertices, flat_normal};
use crate::export::json::entries::full_matrix;
use crate::gltf::schema::{self, Attributes, Node, Scene};
use crate::gltf::{Builder, Gltf};
use crate::model::Attribute;

/// About how much a joint's node and its inverse bind matrix add to the file.
const JOINT_BYTES: usize = 100;

pub fn expected_size(plan: &Plan, skin: &Skin, materials: bool) -> Result<usize> {
    let set_bytes = SLOTS_PER_SET * (size_of::<u16>() + size_of::<f32>());
    Ok(EngineMesh::expected_size(plan, materials, skin.sets * set_bytes)? + JOINT_BYTES * skin.nodes(plan).count())
}

pub fn build(mesh: &EngineMesh, skin: &Skin, name: &str, scale: f64, sampler: &mut FrameSampler) -> Gltf {
    let plan = sampler.plan();
    let rest = sampler.rest_pose();
    let vertices = bind_vertices(plan, rest.weights, scale);
    let (mut builder, mesh) = mesh.build(plan, name, &vertices, |builder, group, attributes| {
        add_weights(builder, plan, skin, group, attributes);
    });

    // A joint's matrix may shear, which a node cannot. So the nodes stay put, and the rest pose, for viewers that
    // know nothing of the texture, is in the inverse bind matrices.
    let by_columns = |rows| Mat4::from_cols_array(&full_matrix(&rows)).transpose().to_cols_array();
    let at_rest: Vec<_> = texture::matrices(skin, rest, scale).map(by_columns).collect();
    let inverse_bind_matrices = Some(builder.add_floats(&at_rest));
    let names = skin.nodes(plan).map(|node| plan.model.names.nodes.name(node));
    let joints: Vec<_> = names.map(|name| builder.add_node(None, Node::named(name))).collect();
    let skeleton = builder.add_node(None, Node { children: joints.clone(), ..Node::named("joints") });
    let skin = builder.add_skin(schema::Skin { name: Some(super::SKIN_NAME.into()), joints, inverse_bind_matrices });
    let node = builder.add_node(None, Node { mesh: Some(mesh), skin: Some(skin), ..Node::named(name) });
    builder.set_scene(Scene { name: None, nodes: vec![node, skeleton] });
    builder.finish()
}

/// The vertices before any joint moves them. `weights` are the morph weights of the rest pose.
fn bind_vertices(plan: &Plan, weights: &[f64], scale: f64) -> Vertices {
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
        positions: all.clone().map(|vertex| (position(vertex) * scale).as_vec3().into()).collect(),
        normals: all.map(|vertex| normal(vertex).as_vec3().into()).collect(),
    }
}

fn add_weights(builder: &mut Builder, plan: &Plan, skin: &Skin, group: &MaterialGroup, attributes: &mut Attributes) {
    let slots = group.gather(plan, |vertex| skin.slots(plan, vertex));
    for set in 0..skin.sets {
        let of_set = slots.iter().map(|slots| slots.as_chunks::<SLOTS_PER_SET>().0[set]);
        let joints: Vec<_> = of_set.clone().map(|slots| slots.map(|slot| slot.joint)).collect();
        let weights: Vec<_> = of_set.map(|slots| slots.map(|slot| slot.weight)).collect();
        attributes.insert(format!("JOINTS_{set}"), builder.add_joints(&joints));
        attributes.insert(format!("WEIGHTS_{set}"), builder.add_floats(&weights));
    }
}
