//! `format=bones`.

use glam::{DMat4, DVec3, Vec3};
use serde_json::{Value, json};

use super::bundle;
use super::engine_files::{Mesh, Texture};
use crate::support::model::*;
use crate::support::*;

struct Bones {
    info: Value,
    mesh: Mesh,
    texture: Texture,
}

impl Bones {
    fn of(model: &[u8], mut options: Value) -> Self {
        options["format"] = "bones".into();
        options["fps"] = 2.into();
        let files = bundle(model, options);
        Self {
            info: parse(&files["model_bones.json"]),
            mesh: Mesh::read(&files["model_bones.glb"]),
            texture: Texture::read(&files["model_bones.exr"]),
        }
    }

    fn matrix(&self, joint: usize, row: usize) -> DMat4 {
        let [x, y, z, w] = [0, 1, 2, 3].map(|column| self.texture.texel(4 * joint + column, row));
        DMat4::from_cols(x, y, z, w)
    }

    /// Skins the first primitive as a shader would.
    fn positions(&self, row: usize) -> Vec<DVec3> {
        let bind_positions = self.mesh.floats::<3>(0, "POSITION");
        let mut positions = vec![DVec3::ZERO; bind_positions.len()];
        let sets = self.mesh.attribute_names(0).into_iter().filter_map(|name| name.strip_prefix("JOINTS_"));
        for set in sets {
            let joints = self.mesh.joints(0, &format!("JOINTS_{set}"));
            let weights = self.mesh.floats::<4>(0, &format!("WEIGHTS_{set}"));
            for (vertex, position) in positions.iter_mut().enumerate() {
                let bound = Vec3::from(bind_positions[vertex]).as_dvec3();
                for (joint, weight) in joints[vertex].into_iter().zip(weights[vertex]) {
                    *position += f64::from(weight) * self.matrix(joint.into(), row).transform_point3(bound);
                }
            }
        }
        positions
    }
}

#[test]
fn the_sample_plays_as_its_json_at_any_scale_and_axes() {
    const HEIGHT: f64 = 1e4;
    let shaping = json!({"fps": 2, "target": HEIGHT, "axes": "-x,z,y", "root_motion": "auto"});
    let expected = frames(&bake(EMBER, shaping.clone()));
    let mut options = shaping;
    options["materials"] = false.into();
    let bones = Bones::of(EMBER, options);
    assert!(bones.texture.has_halves());
    assert_eq!(bones.texture.size(), [4 * (bones.info["joints"].as_array().unwrap().len() + 1), expected.len()]);
    for (row, expected) in expected.iter().enumerate() {
        let positions = bones.positions(row);
        assert_eq!(positions.len(), expected.len());
        for (position, expected) in positions.iter().zip(expected) {
            assert!(position.abs_diff_eq(expected.map(f64::from).into(), HEIGHT / 1000.0), "row {row}");
        }
    }
}

#[test]
fn only_joints_that_move_a_vertex_or_are_a_socket_are_kept() {
    let model = Model::triangle().skinned(&[[1.0, 0.0, 0.0], [2.0, 0.0, 0.0], [3.0, 0.0, 0.0]]).weighted(
        0,
        &[[1, 0, 0, 0]; 3],
        &[[1.0, 0.0, 0.0, 0.0]; 3],
    );
    let bones = Bones::of(&model.glb(), json!({"socket": ["node_3"], "scale": 10}));
    assert_eq!(bones.info["joints"], json!([{"name": "node_2", "node": 2}, {"name": "node_3", "node": 3}]));
    assert_eq!(bones.positions(0)[1], DVec3::new(30.0, 0.0, 0.0));

    let socket = &bones.info["sockets"][0];
    assert_eq!(socket["joint"], 1);
    assert_eq!(socket["matrices"][0][3], 30.0);
    assert_eq!(bones.matrix(1, 0), DMat4::from_translation(DVec3::new(30.0, 0.0, 0.0)));
}

#[test]
fn a_loop_ends_with_its_first_frame_and_states_its_true_rate() {
    let model = Model::triangle().slide(&[0.0, 0.8], &[0.0, 1.0]).slide(&[0.0], &[4.0]);
    let bones = Bones::of(&model.glb(), json!({"loop": ["0"]}));
    let xs: Vec<_> = (0..4).map(|row| bones.positions(row)[0].x).collect();
    assert_eq!(xs, [0.0, 0.5, 0.0, 4.0]);

    let bounds = json!({"min": [0.0, 0.0, 0.0], "max": [1.5, 1.0, 0.0]});
    let looped = json!({"startFrame": 0, "endFrame": 2, "framerate": 2.5, "looping": true, "durationSeconds": 0.8, "bounds": bounds});
    assert_eq!(bones.info["animations"]["clip_0"], looped);
    assert_eq!(bones.info["animations"]["clip_1"]["startFrame"], 3);
}

#[test]
fn up_to_eight_joints_move_a_vertex() {
    let translations: Vec<_> = (0..9).map(|joint| [joint as f32, 0.0, 0.0]).collect();
    let eight = Model::triangle().skinned(&translations).weighted(0, &[[0, 1, 2, 3]; 3], &[[0.125; 4]; 3]).weighted(
        1,
        &[[4, 5, 6, 7]; 3],
        &[[0.125; 4]; 3],
    );
    assert_eq!(Bones::of(&eight.glb(), json!({})).positions(0)[0].x, 3.5);

    let nine = eight.weighted(2, &[[8; 4]; 3], &[[0.1, 0.0, 0.0, 0.0]; 3]);
    assert_refused(nine.prepare(json!({"format": "bones"})), &["9 joints", "`format` vat"]);
}

#[test]
fn a_far_journey_gets_full_floats() {
    let bones = Bones::of(&Model::triangle().slide(&[0.0, 1.0], &[0.0, 100.03]).glb(), json!({}));
    assert!(!bones.texture.has_halves());
    assert!((bones.positions(2)[0].x - 100.03).abs() < 1e-4);
}

#[test]
fn a_morph_is_part_of_the_mesh_while_it_rests_and_refused_when_it_moves() {
    let model = Model::triangle()
        .morph(&[[[0.0, 0.0, 2.0]; 3]])
        .set("meshes/0/weights", [0.5])
        .slide(&[0.0], &[0.0])
        .clip("weights", "LINEAR", &[0.0, 1.0], &[[0.5], [1.0]]);
    assert_eq!(Bones::of(&model.glb(), json!({"clip": ["0"]})).positions(0)[0], DVec3::Z);
    assert_refused(model.prepare(json!({"format": "bones"})), &["clip_1", "morph targets", "`format` vat"]);
}
