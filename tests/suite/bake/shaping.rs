//! Axes, root motion, welding, bounds and splitting.

use glam::{DMat4, DQuat, DVec3};
use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

fn vector(numbers: [i32; 3]) -> DVec3 {
    numbers.map(f64::from).into()
}

fn matrix(rows: &Value) -> DMat4 {
    DMat4::from_cols_slice(&numbers(rows)).transpose()
}

#[track_caller]
fn assert_the_skin_block_rebuilds(document: &Value, frame: usize) {
    // Half a unit of rounding, and a little for the matrices being f32.
    const TOLERANCE: f64 = 0.51;

    let skin = &document["skin"];
    let scale = document["qscale"].as_f64().unwrap();
    for (vertex, &baked) in frames(document)[frame].iter().enumerate() {
        let bind_position = DVec3::from_slice(&numbers(&skin["bindPositions"][vertex]));
        let joints = numbers(&skin["weights"]["joints"][vertex]);
        let weights = numbers(&skin["weights"]["weights"][vertex]);
        let mut skinned = DVec3::ZERO;
        for (joint, weight) in joints.into_iter().zip(weights) {
            let joint_matrix = matrix(&skin["jointMatrices"][frame][joint as usize]);
            skinned += weight * joint_matrix.transform_point3(bind_position);
        }
        assert!((skinned * scale).abs_diff_eq(vector(baked), TOLERANCE), "vertex {vertex}");
    }
}

/// All 48 values of `axes`.
fn every_axes_option() -> Vec<String> {
    const SIGNS: [&str; 2] = ["", "-"];
    let mut options = Vec::new();
    for &[a, b, c] in [b"xyz", b"xzy", b"yxz", b"yzx", b"zxy", b"zyx"] {
        let [a, b, c] = [a, b, c].map(char::from);
        for first in SIGNS {
            for second in SIGNS {
                options.extend(SIGNS.map(|third| format!("{first}{a},{second}{b},{third}{c}")));
            }
        }
    }
    options
}

/// The volume of the first frame in glTF units. It is negative if the faces point inward.
fn signed_volume(document: &Value) -> f64 {
    let positions = &frames(document)[0];
    let scale = document["qscale"].as_f64().unwrap();
    let mut volume = 0.0;
    for face in faces(document) {
        let [a, b, c] = face.map(|vertex| vector(positions[vertex as usize]) / scale);
        volume += a.dot(b.cross(c)) / 6.0;
    }
    volume
}

/// A joint's `bindLocal` as a matrix.
fn bind_local(joint: &Value) -> DMat4 {
    let local = &joint["bindLocal"];
    let scale = DVec3::from_slice(&numbers(&local["scale"]));
    let [w, x, y, z] = numbers(&local["rotation"]).try_into().unwrap();
    let translation = DVec3::from_slice(&numbers(&local["translation"]));
    DMat4::from_scale_rotation_translation(scale, DQuat::from_xyzw(x, y, z, w), translation)
}

#[test]
fn under_any_axes_a_solid_keeps_its_volume_and_the_skin_block_follows() {
    let tetrahedron = Model::of(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]])
        .indexed(&[0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3])
        .skinned(&[[1.0, 2.0, 3.0]])
        .weighted(0, &[[0; 4]; 4], &[[1.0; 4]; 4])
        .set("nodes/1/rotation", [1, 2, 3, 4])
        .set("nodes/1/scale", [1.0, 2.0, 0.5]);
    for axes in every_axes_option() {
        let document = tetrahedron.bake_with(json!({"axes": axes, "scale": 1000}));
        let volume = signed_volume(&document);
        assert!((volume - 1.0).abs() < 0.01, "{axes}: {volume}");
        assert_the_skin_block_rebuilds(&document, 0);

        // The joint has no parent and no inverse bind matrix, so its joint matrix is its local one.
        let skin = &document["skin"];
        let joint_matrix = matrix(&skin["jointMatrices"][0][0]);
        assert!(bind_local(&skin["joints"][0]).abs_diff_eq(joint_matrix, 1e-5), "{axes}");
    }
}

#[test]
fn each_output_axis_takes_the_one_named_and_the_height_stays_gltfs() {
    let document = Model::of(&[[0.0; 3], [1.0, 2.0, 3.0]]).bake_with(json!({"axes": "z,-x,y", "target": 20}));
    assert_eq!(path(&document, 1), [[30, -10, 20]]);
}

#[test]
fn an_axis_named_twice_is_refused() {
    assert_refused("x,x,y".parse::<framekiln::Axes>(), &["once each"]);
}

#[test]
fn root_motion_takes_out_travel_over_the_ground_only() {
    let model = Model::triangle().clip("translation", "LINEAR", &[0.0, 1.0], &[[1.0, 0.0, 0.0], [3.0, 1.0, -4.0]]);
    for pattern in ["auto", "node_0"] {
        let document = model.bake_with(json!({"root_motion": pattern}));
        assert_eq!(path(&document, 0), [[100, 0, 0], [100, 50, 0], [100, 100, 0]]);
        assert_eq!(document["rootMotion"], json!({"x": [0, 100, 200], "y": [0, 0, 0], "z": [0, -200, -400]}));
    }
}

#[test]
fn frames_plus_root_motion_are_the_plain_frames() {
    let plain = frames(&bake(EMBER, json!({"fps": 5, "axes": "z,x,-y"})));
    let document = bake(EMBER, json!({"fps": 5, "axes": "z,x,-y", "root_motion": "auto"}));
    let in_place = frames(&document);
    let root_motion = triples(&document["rootMotion"], ["x", "y", "z"]);
    assert_eq!(in_place.len(), plain.len());
    for (frame, positions) in plain.iter().enumerate() {
        for (vertex, &position) in positions.iter().enumerate() {
            let moved = vector(in_place[frame][vertex]) + vector(root_motion[frame]);
            assert!(moved.abs_diff_eq(vector(position), 1.0), "vertex {vertex} in frame {frame}");
        }
    }

    // Only the last clip, the dodge of 5 frames, travels: 0.8 m of a height of 1.44 m.
    let before_dodge = &root_motion[..root_motion.len() - 5];
    assert!(before_dodge.iter().all(|&offset| offset == [0; 3]));
    assert_eq!(root_motion.last(), Some(&[0, 1138, 0]));
    assert_the_skin_block_rebuilds(&document, root_motion.len() - 1);
}

#[test]
fn auto_does_not_take_a_limb_for_the_root() {
    let model = Model::triangle()
        .skinned(&[[0.0; 3]; 3])
        .weighted(0, &[[1; 4]; 3], &[[1.0; 4]; 3])
        .set("nodes/1/children", [2, 3])
        .clip("/nodes/2/translation", "LINEAR", &[0.0, 0.5], &[[0.0; 3], [1.0; 3]]);
    let document = model.bake_with(json!({"root_motion": "auto"}));
    assert_eq!(document["rootMotion"]["x"], json!([0, 0]));
}

#[test]
fn welding_merges_only_what_is_equal_in_all_that_is_written() {
    let [a, b, c] = CORNERS;
    let quad = Model::of(&[a, b, c, c, b, [1.0, 1.0, 0.0]]);
    assert_eq!(faces(&quad.bake_with(json!({"weld": true}))), [[0, 1, 2], [2, 1, 3]]);

    let vertex_count = |model: &Model, options: Value| frames(&model.bake_with(options))[0].len();
    let one_value_a_face = [[[0.0, 0.0, 1.0]; 3], [[0.0, 1.0, 0.0]; 3]].concat();
    let colored = quad.clone().attribute("COLOR_0", &one_value_a_face);
    assert_eq!(vertex_count(&colored, json!({"weld": true})), 6);
    assert_eq!(vertex_count(&colored, json!({"weld": true, "face_colors": true})), 4);
    let creased = quad.attribute("NORMAL", &one_value_a_face);
    assert_eq!(vertex_count(&creased, json!({"weld": true})), 4);
    assert_eq!(vertex_count(&creased, json!({"weld": true, "normals": true})), 6);
}

/// The position of each corner of each face, frame after frame.
fn corner_positions(document: &Value) -> Vec<[i32; 3]> {
    let corners = faces(document).concat();
    let mut positions = Vec::new();
    for frame in frames(document) {
        positions.extend(corners.iter().map(|&vertex| frame[vertex as usize]));
    }
    positions
}

#[test]
fn welding_moves_no_corner() {
    let plain = bake(EMBER, json!({"fps": 3}));
    let welded = bake(EMBER, json!({"fps": 3, "weld": true}));
    assert!(colors(&welded).len() < colors(&plain).len(), "nothing was welded");
    assert_eq!(corner_positions(&welded), corner_positions(&plain));
}

#[test]
fn bounds_are_exact() {
    let document = bake(EMBER, json!({"fps": 6, "bounds": true, "axes": "-x,z,y"}));
    let frames = frames(&document);
    let clips = document["animationClips"].as_array().unwrap();
    assert_eq!(clips.len(), 5);
    for clip in clips {
        let first = clip["startFrame"].as_u64().unwrap() as usize;
        let last = clip["endFrame"].as_u64().unwrap() as usize;
        let points = frames[first..=last].concat();
        let min = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).min());
        let max = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).max());
        assert_eq!(clip["bounds"], json!({"min": min, "max": max}));
    }
}

#[test]
fn split_gives_each_clip_as_it_would_be_alone() {
    let files = unzip(&bytes_of(prepare(EMBER, json!({"fps": 4, "split": true}))));
    assert_eq!(files.keys().collect::<Vec<_>>(), ["Attack.json", "Dodge.json", "Idle.json", "Run.json", "Walk.json"]);
    assert!(files["Run.json"] == bytes_of(prepare(EMBER, json!({"fps": 4, "clip": ["Run"]}))));
}

#[test]
fn file_names_from_clips_are_safe_and_distinct_everywhere() {
    let names = ["../up", "a|b", "A:B", "CON", "e\u{301}", "\u{e9}", "dot.", &"long".repeat(100)];
    let model = Model::triangle().named_clips(&names);
    let files = unzip(&bytes_of(model.prepare(json!({"split": true}))));
    let stems: Vec<_> = files.keys().map(|name| name.strip_suffix(".json").unwrap()).collect();
    assert_eq!(stems, ["A_B_2", "_", "_up", "a_b", "dot_", "e\u{301}", &"long".repeat(30), "\u{e9}_2"]);
}

#[test]
fn weld_drops_the_vertices_that_nothing_uses() {
    let positions: Vec<_> = (0..6).map(|index| [index as f32, (index % 2) as f32, 0.0]).collect();
    let model = Model::of(&positions).indexed(&[3, 4, 5]);
    let document = model.bake_with(json!({"weld": true}));
    assert_eq!(frames(&document)[0], [[300, 100, 0], [400, 0, 0], [500, 100, 0]]);
    assert_eq!(faces(&document), [[0, 1, 2]]);

    let line = model.indexed(&[1, 4]).set("~/mode", constants::LINES).bake_with(json!({"weld": true}));
    assert_eq!(frames(&line)[0], [[100, 100, 0], [400, 0, 0]]);
}

#[test]
fn a_looped_clip_states_its_true_rate() {
    // 0.8 s at 12 frames a second is 9.6 frames, which become 10.
    let model = Model::triangle().slide(&[0.0, 0.8], &[0.0, 1.0]);
    let document = model.bake_with(json!({"fps": 12, "loop": ["0"]}));
    assert_eq!(document["fps"], 12);
    assert_near(&[document["animationClips"][0]["fps"].as_f64().unwrap()], &[12.5], 1e-5);
}
