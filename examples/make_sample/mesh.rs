//! Meshes made of surfaces of revolution.

use std::f32::consts::{PI, TAU};

use framekiln::gltf_builder::Builder;
use framekiln::gltf_builder::schema::{self, Attributes, Primitive};
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, vec2, vec3};

use crate::palette::Swatch;
use crate::skeleton::Joint;

/// The radius (x) and the height (y) of each ring of a surface, from the bottom up.
pub type Profile = [Vec2];

/// The profile of a sphere of radius 1.
pub fn sphere(segments: usize) -> Vec<Vec2> {
    let ring = |index: usize| {
        let latitude = PI * (index as f32 / segments as f32 - 0.5);
        let point = Vec2::from_angle(latitude);
        let is_pole = index == 0 || index == segments;
        if is_pole { vec2(0.0, point.y) } else { point }
    };
    (0..=segments).map(ring).collect()
}

pub fn transform(position: Vec3, size: Vec3, [yaw, pitch, roll]: [f32; 3]) -> Affine3A {
    let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
    Affine3A::from_scale_rotation_translation(size, rotation, position)
}

/// Which joints move the vertices of a surface.
#[derive(Clone, Copy)]
pub enum Binding {
    Rigid(Joint),
    /// The weight passes from `lower` at the height `bottom` to `upper` at `top`.
    Blend {
        lower: Joint,
        upper: Joint,
        bottom: f32,
        top: f32,
    },
}

impl Binding {
    fn influences_at(self, position: Vec3) -> Influences {
        match self {
            Self::Rigid(joint) => Influences::new(joint, joint, 0.0),
            Self::Blend { lower, upper, bottom, top } => {
                let upper_weight = (position.y - bottom) / (top - bottom);
                Influences::new(lower, upper, upper_weight.clamp(0.0, 1.0))
            }
        }
    }
}

/// One vertex's JOINTS_0 and WEIGHTS_0.
struct Influences {
    joints: [u16; 4],
    weights: [f32; 4],
}

impl Influences {
    fn new(first: Joint, second: Joint, second_weight: f32) -> Self {
        let first_weight = 1.0 - second_weight;
        // glTF wants joint 0 in a slot that has no weight.
        let slot = |joint: Joint, weight: f32| if weight > 0.0 { joint as u16 } else { 0 };
        Self {
            joints: [slot(first, first_weight), slot(second, second_weight), 0, 0],
            weights: [first_weight, second_weight, 0.0, 0.0],
        }
    }
}

#[derive(Default)]
pub struct Mesh {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    /// Empty if the mesh is not skinned.
    influences: Vec<Influences>,
    indices: Vec<u32>,
}

impl Mesh {
    /// Adds the surface that `profile` sweeps about Y. Its colour gets lighter from the first ring to the last.
    pub fn revolve(&mut self, profile: &Profile, sides: u32, transform: Affine3A, swatch: Swatch) {
        self.add_faces(profile, sides);
        let normal_matrix = transform.matrix3.inverse().transpose();
        let last_ring = profile.len() - 1;
        for (ring, &Vec2 { x: radius, y: height }) in profile.iter().enumerate() {
            let tangent = profile[(ring + 1).min(last_ring)] - profile[ring.saturating_sub(1)];
            for side in 0..sides {
                let Vec2 { x: cos, y: sin } = Vec2::from_angle(TAU * side as f32 / sides as f32);
                let position = transform.transform_point3(vec3(sin * radius, height, cos * radius));
                let normal = normal_matrix * vec3(sin * tangent.y, -tangent.x, cos * tangent.y);
                self.positions.push(position.into());
                self.normals.push(normal.normalize().into());
                self.uvs.push(swatch.uv(ring as f32 / last_ring as f32));
            }
        }
    }

    /// Joins the rings that are about to be added. A ring of radius 0 gets no degenerate faces.
    fn add_faces(&mut self, profile: &Profile, sides: u32) {
        let mut ring_start = self.positions.len() as u32;
        for [lower, upper] in profile.array_windows() {
            for side in 0..sides {
                let here = ring_start + side;
                let next = ring_start + (side + 1) % sides;
                if lower.x > 0.0 {
                    self.indices.extend([here, next, next + sides]);
                }
                if upper.x > 0.0 {
                    self.indices.extend([here, next + sides, here + sides]);
                }
            }
            ring_start += sides;
        }
    }

    /// Skins the vertices that were added since the last call.
    pub fn bind(&mut self, binding: Binding) {
        let unbound = &self.positions[self.influences.len()..];
        self.influences.extend(unbound.iter().map(|&position| binding.influences_at(position.into())));
    }

    /// Adds this mesh to a glTF, and returns its index there.
    pub fn add_to(&self, builder: &mut Builder, material: usize) -> usize {
        let mut attributes = Attributes::from([
            ("POSITION".into(), builder.add_floats(&self.positions)),
            ("NORMAL".into(), builder.add_floats(&self.normals)),
            ("TEXCOORD_0".into(), builder.add_floats(&self.uvs)),
        ]);
        if !self.influences.is_empty() {
            let joints: Vec<_> = self.influences.iter().map(|vertex| vertex.joints).collect();
            let weights: Vec<_> = self.influences.iter().map(|vertex| vertex.weights).collect();
            attributes.insert("JOINTS_0".into(), builder.add_joints(&joints));
            attributes.insert("WEIGHTS_0".into(), builder.add_floats(&weights));
        }
        let indices = Some(builder.add_indices(&self.indices));
        let primitive = Primitive { attributes, indices, material: Some(material), ..Primitive::default() };
        builder.add_mesh(schema::Mesh { primitives: vec![primitive], ..schema::Mesh::default() })
    }
}
