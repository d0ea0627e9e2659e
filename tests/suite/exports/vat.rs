//! `format=vat`.

use glam::DVec3;
use serde_json::json;

use super::bundle;
use super::engine_files::{Mesh, Texture};
use crate::support::model::*;
use crate::support::*;

/// The widest texture. More vertices wrap into further blocks of rows.
const WIDTH: usize = 8192;
const NORMAL_LENGTH: f64 = 127.0;

/// The texture has Blender's axes, with Z up.
fn to_gltf_axes(vector: DVec3) -> DVec3 {
    DVec3::new(vector.x, vector.z, -vector.y)
}

fn vector(numbers: [i32; 3]) -> DVec3 {
    numbers.map(f64::from).into()
}

/// Points spread over the unit cube, which all have one normal and turn for a second.
fn turning_points(count: usize) -> Model {
    let point = |k: usize| [(k % 100) as f32 / 100.0, (k / 100) as f32 / 100.0, (k % 7) as f32 / 7.0];
    let points: Vec<_> = (0..count).map(point).collect();
    let still = Model::of(&points).attribute("NORMAL", &vec![[1.0, 0.0, 0.0]; count]);
    still.clip("rotation", "LINEAR", &[0.0, 1.0], &[NO_TURN, [0.5; 4]])
}

#[test]
fn a_texture_that_wraps_rebuilds_every_frame() {
    const VERTICES: usize = WIDTH + 7;
    const FRAMES: usize = 3;
    /// Two blocks, each with a row for each frame. As many rows of normals follow.
    const OFFSET_ROWS: usize = 2 * FRAMES;
    const SCALE: f64 = 1e5;

    let model = turning_points(VERTICES);
    let files = bundle(&model.glb(), json!({"fps": 2, "format": "vat"}));
    let info = parse(&files["model-remap_info.json"]);
    let clip = &info["animations"]["clip_0"];
    assert_eq!([&clip["startFrame"], &clip["endFrame"], &clip["framerate"]], [1, FRAMES, 2]);

    let texture = Texture::read(&files["model_vat.exr"]);
    assert_eq!(texture.size(), [WIDTH, 2 * OFFSET_ROWS]);
    assert!(texture.has_halves());

    let min = DVec3::from_slice(&numbers(&info["os-remap"]["Min"]));
    let max = DVec3::from_slice(&numbers(&info["os-remap"]["Max"]));
    let mesh = frames(&bake(&files["model.glb"], json!({"scale": SCALE}))).remove(0);
    let document = model.bake_with(json!({"scale": SCALE, "normals": true}));
    let positions = frames(&document);
    assert_eq!(positions.len(), FRAMES);
    for (frame, positions) in positions.iter().enumerate() {
        let normals = normals(&document, frame);
        for vertex in 0..VERTICES {
            // The last vertex comes first.
            let slot = VERTICES - 1 - vertex;
            let column = slot % WIDTH;
            let row = slot / WIDTH * FRAMES + frame;

            let offset = to_gltf_axes(min + texture.texel(column, row).truncate() * (max - min));
            let expected_offset = (vector(positions[vertex]) - vector(mesh[vertex])) / SCALE;
            assert!(offset.abs_diff_eq(expected_offset, 1e-3), "the position of {vertex} in {frame}");

            let normal = NORMAL_LENGTH * to_gltf_axes(2.0 * texture.texel(column, OFFSET_ROWS + row).truncate() - 1.0);
            assert!(normal.abs_diff_eq(vector(normals[vertex]), 0.7), "the normal of {vertex} in {frame}");
        }
    }
}

#[test]
fn a_texture_too_tall_is_refused_with_an_fps_that_fits() {
    let model = Model::triangle().slide(&[0.0, 100.0], &[0.0; 2]);
    assert_refused(model.prepare(json!({"format": "vat", "fps": 82})), &["16384", "`fps` to 81.9"]);
    assert!(model.prepare(json!({"format": "vat", "fps": 81.9})).is_ok());
}

#[test]
fn max_width_wraps_the_rows_and_normals_can_be_left_out() {
    let size = |mut options: serde_json::Value| {
        options["format"] = "vat".into();
        options["fps"] = 2.into();
        Texture::read(&bundle(&turning_points(10).glb(), options)["model_vat.exr"]).size()
    };
    assert_eq!(size(json!({})), [10, 6]);
    assert_eq!(size(json!({"max_width": 4})), [4, 18]);
    assert_eq!(size(json!({"max_width": 4, "normals": false})), [4, 9]);
}

#[test]
fn a_flat_normal_follows_its_face_across_the_end_of_a_row() {
    // The morph lays the triangle, which faces +Z, down so that it faces +Y.
    let model = Model::triangle().morph(&[[[0.0; 3], [0.0; 3], [0.0, -1.0, -1.0]]]).clip(
        "weights",
        "LINEAR",
        &[0.0, 1.0],
        &[[0.0], [1.0]],
    );
    let texture =
        Texture::read(&bundle(&model.glb(), json!({"format": "vat", "fps": 1, "max_width": 2}))["model_vat.exr"]);
    for (column, first_row) in [(0, 4), (1, 4), (0, 6)] {
        let normal = |frame: usize| to_gltf_axes(2.0 * texture.texel(column, first_row + frame).truncate() - 1.0);
        assert_eq!([normal(0), normal(1)], [DVec3::Z, DVec3::Y]);
    }
}

#[test]
fn halves_give_way_to_floats_where_they_would_show() {
    let has_halves = |distance: f32, bits: Option<u8>| {
        let model = Model::triangle().slide(&[0.0, 1.0], &[0.0, distance]);
        Texture::read(&bundle(&model.glb(), json!({"format": "vat", "bits": bits}))["model_vat.exr"]).has_halves()
    };
    // A half between 0.5 and 1 is off by up to 1/4096, and the triangle is 1 high.
    assert!(has_halves(4.0, None));
    assert!(!has_halves(4.2, None));
    assert!(has_halves(100.0, Some(16)));
    assert!(!has_halves(1.0, Some(32)));
}

#[test]
fn the_mesh_the_offsets_and_the_bounds_follow_the_scale() {
    let model = Model::triangle().slide(&[0.0, 0.8], &[0.0, 2.0]);
    let files = bundle(&model.glb(), json!({"format": "vat", "target": 100, "fps": 5}));
    assert_eq!(Mesh::read(&files["model.glb"]).floats(0, "POSITION")[2], [0.0, 100.0, 0.0]);

    let info = parse(&files["model-remap_info.json"]);
    assert_eq!(info["qscale"], 100.0);
    assert_eq!(info["os-remap"]["Max"][0], 200.0);
    assert_eq!(info["animations"]["clip_0"]["durationSeconds"], 0.8);
    assert_eq!(info["animations"]["clip_0"]["bounds"], json!({"min": [0.0, 0.0, 0.0], "max": [300.0, 100.0, 0.0]}));
}

#[test]
fn split_gives_each_clip_a_folder() {
    let files = bundle(&Model::triangle().named_clips(&["../Walk"]).glb(), json!({"format": "vat", "split": true}));
    let names: Vec<_> = files.keys().collect();
    assert_eq!(names, ["_Walk/_Walk-remap_info.json", "_Walk/_Walk.glb", "_Walk/_Walk_vat.exr"]);
}
