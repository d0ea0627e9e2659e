//! Ember's joints. Units are metres, and Ember faces +Z.

use framekiln::gltf_builder::Builder;
use framekiln::gltf_builder::schema::{Node, Skin};
use glam::{Mat4, Vec3, vec3};

#[derive(Clone, Copy)]
pub enum Joint {
    Root,
    Hips,
    Chest,
    Flame,
    ArmL,
    ArmR,
    LegL,
    LegR,
}

struct RestJoint {
    name: &'static str,
    parent: Option<Joint>,
    /// The position in the model's space.
    position: Vec3,
}

/// The joints at rest, in the order of [`Joint`].
const REST_POSE: [RestJoint; 8] = [
    RestJoint { name: "root", parent: None, position: Vec3::ZERO },
    RestJoint { name: "hips", parent: Some(Joint::Root), position: vec3(0.0, 0.3, 0.0) },
    RestJoint { name: "chest", parent: Some(Joint::Hips), position: vec3(0.0, 0.55, 0.0) },
    RestJoint { name: "flame", parent: Some(Joint::Chest), position: vec3(0.0, 1.1, 0.0) },
    RestJoint { name: "arm.l", parent: Some(Joint::Chest), position: vec3(0.33, 0.62, 0.0) },
    RestJoint { name: "arm.r", parent: Some(Joint::Chest), position: vec3(-0.33, 0.62, 0.0) },
    RestJoint { name: "leg.l", parent: Some(Joint::Hips), position: vec3(0.15, 0.28, 0.0) },
    RestJoint { name: "leg.r", parent: Some(Joint::Hips), position: vec3(-0.15, 0.28, 0.0) },
];

impl RestJoint {
    fn translation(&self) -> Vec3 {
        self.position - self.parent.map_or(Vec3::ZERO, Joint::position)
    }
}

impl Joint {
    /// The index of the joint's node, which is also its index in the skin.
    pub fn index(self) -> usize {
        self as usize
    }

    /// The joint's rest position, in the model's space.
    pub fn position(self) -> Vec3 {
        REST_POSE[self.index()].position
    }

    /// The joint's rest position, relative to its parent.
    pub fn translation(self) -> Vec3 {
        REST_POSE[self.index()].translation()
    }
}

/// Adds the joints as the file's first nodes, and returns the index of their skin.
pub fn add_skin(builder: &mut Builder) -> usize {
    let mut joints = Vec::new();
    for joint in &REST_POSE {
        let node = Node { translation: Some(joint.translation().as_dvec3().into()), ..Node::named(joint.name) };
        joints.push(builder.add_node(joint.parent.map(Joint::index), node));
    }
    let inverse_binds = REST_POSE.map(|joint| Mat4::from_translation(-joint.position).to_cols_array());
    let inverse_bind_matrices = Some(builder.add_floats(&inverse_binds));
    builder.add_skin(Skin { name: None, joints, inverse_bind_matrices })
}
