//! Ember's joints. Units are metres, and Ember faces +Z.

use glam::{Mat4, Vec3, vec3};
use serde_json::json;

use crate::writer::GlbWriter;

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
    /// In the model's space.
    position: Vec3,
}

/// In the order of [`Joint`].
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
    /// Both its node and its place in the skin.
    pub fn index(self) -> usize {
        self as usize
    }

    /// At rest, in the model's space.
    pub fn position(self) -> Vec3 {
        REST_POSE[self.index()].position
    }

    /// At rest, from its parent.
    pub fn translation(self) -> Vec3 {
        REST_POSE[self.index()].translation()
    }

    pub fn add_child(self, glb: &mut GlbWriter, child: usize) {
        let children = &mut glb.json["nodes"][self.index()]["children"];
        match children.as_array_mut() {
            Some(list) => list.push(child.into()),
            None => *children = json!([child]),
        }
    }
}

/// Adds the joints as the file's first nodes, and returns the index of their skin.
pub fn add_skin(glb: &mut GlbWriter) -> usize {
    let mut nodes = Vec::new();
    for joint in &REST_POSE {
        let node = glb.add("nodes", json!({"name": joint.name, "translation": joint.translation().to_array()}));
        if let Some(parent) = joint.parent {
            parent.add_child(glb, node);
        }
        nodes.push(node);
    }
    let inverse_binds = REST_POSE.map(|joint| Mat4::from_translation(-joint.position).to_cols_array());
    let inverse_binds = glb.floats(&inverse_binds);
    glb.add("skins", json!({"joints": nodes, "inverseBindMatrices": inverse_binds}))
}
