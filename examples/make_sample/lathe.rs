//! Meshes made as pots are: by turning a profile about an axis.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec2, Vec3};
use serde_json::json;

use crate::Joint;
use crate::paint::Glaze;
use crate::writer::GlbWriter;

const UNSIGNED_BYTE: u32 = 5121;

/// Two joints, and the second one's share of a vertex.
pub type Hold = (Joint, Joint, f32);

#[derive(Default)]
pub struct Mesh {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    holds: Vec<Hold>,
    corners: Vec<u32>,
}

/// The profile of a ball of radius 1.
pub fn ball(rings: usize) -> Vec<(f32, f32)> {
    let point = |ring: usize| Vec2::from_angle(PI * (ring as f32 / rings as f32 - 0.5));
    (0..=rings).map(|ring| (if ring % rings == 0 { 0.0 } else { point(ring).x }, point(ring).y)).collect()
}

impl Mesh {
    /// `profile` is radii and heights from the bottom up. It gets lighter as it goes.
    pub fn turn(
        &mut self,
        profile: &[(f32, f32)],
        sides: u32,
        place: Affine3A,
        glaze: Glaze,
        hold: impl Fn(Vec3) -> Hold,
    ) {
        let (first, last) = (self.positions.len() as u32, profile.len() - 1);
        for (ring, &(radius, height)) in profile.iter().enumerate() {
            let along = Vec2::from(profile[(ring + 1).min(last)]) - Vec2::from(profile[ring.saturating_sub(1)]);
            for side in 0..sides {
                let out = Vec2::from_angle(TAU * side as f32 / sides as f32);
                let position = place.transform_point3(Vec3::new(out.y * radius, height, out.x * radius));
                let normal =
                    place.matrix3.inverse().transpose() * Vec3::new(out.y * along.y, -along.x, out.x * along.y);
                self.positions.push(position.into());
                self.normals.push(normal.normalize().into());
                self.uvs.push(glaze.uv(ring as f32 / last as f32));
                self.holds.push(hold(position));
                if ring < last {
                    let [a, b] = [side, (side + 1) % sides].map(|side| first + ring as u32 * sides + side);
                    self.corners.extend([a, b, b + sides].into_iter().filter(|_| radius > 0.0));
                    self.corners.extend([a, b + sides, a + sides].into_iter().filter(|_| profile[ring + 1].0 > 0.0));
                }
            }
        }
    }

    pub fn add_to(&self, glb: &mut GlbWriter, skinned: bool) -> usize {
        let mut attributes = json!({"POSITION": glb.floats(&self.positions), "NORMAL": glb.floats(&self.normals), "TEXCOORD_0": glb.floats(&self.uvs)});
        if skinned {
            let joints = self
                .holds
                .iter()
                .flat_map(|&(a, b, share)| [a as u8 * u8::from(share < 1.0), b as u8 * u8::from(share > 0.0), 0, 0]);
            attributes["JOINTS_0"] = glb.accessor(UNSIGNED_BYTE, 4, self.holds.len(), joints).into();
            attributes["WEIGHTS_0"] = glb
                .floats(&self.holds.iter().map(|&(.., share)| [1.0 - share, share, 0.0, 0.0]).collect::<Vec<_>>())
                .into();
        }
        let indices = glb.indices(&self.corners);
        glb.add("meshes", json!({"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}))
    }
}
