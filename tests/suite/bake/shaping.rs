//! Axes, root motion, normals, welding, bounds and splitting.

use serde_json::json;

use crate::support::model::*;
use crate::support::*;

use glam::{DMat4, DQuat, DVec3};
use serde_json::Value;

fn vector(numbers: [i32; 3]) -> DVec3 {
    numbers.map(f64::from).into()
}

fn matrix(rows: &Value) -> DMat4 {
    DMat4::from_cols_slice(&numbers(rows)).transpose()
}

#[track_caller]
fn assert_the_skin_block_rebuilds(document: &Value, frame: usize) {
    let (skin, scale) = (&document["skin"], document["qscale"].as_f64().unwrap());
    for (vertex, &baked) in frames(document)[frame].iter().enumerate() {
        let bind = DVec3::from_slice(&numbers(&skin["bindPositions"][vertex]));
        let slots =
            numbers(&skin["weights"]["joints"][vertex]).into_iter().zip(numbers(&skin["weights"]["weights"][vertex]));
        let moved = slots.map(|(joint, weight)| {
            matrix(&skin["jointMatrices"][frame][joint as usize]).transform_point3(bind) * weight
        });
        assert!((moved.sum::<DVec3>() * scale).abs_diff_eq(vector(baked), 0.51), "vertex {vertex}");
    }
}

#[test]
fn under_any_axes_a_solid_keeps_its_volume_and_the_skin_block_follows() {
    let solid = Model::of(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]])
        .indexed(&[0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]);
    let solid = solid.skinned(&[[1.0, 2.0, 3.0]]).weighted(0, &[[0; 4]; 4], &[[1.0; 4]; 4]);
    let solid = solid.set("nodes/1/rotation", [1, 2, 3, 4]).set("nodes/1/scale", [1.0, 2.0, 0.5]);
    for (order, signs) in
        ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"].into_iter().flat_map(|order| (0..8).map(move |signs| (order, signs)))
    {
        let axes = [0, 1, 2].map(|k| format!("{}{}", ["", "-"][signs >> k & 1], &order[k..=k])).join(",");
        let document = solid.bake_with(json!({"axes": axes, "scale": 1000}));
        let corner = |vertex: i32| vector(frames(&document)[0][vertex as usize]) / 1000.0;
        let volume: f64 =
            faces(&document).iter().map(|&[a, b, c]| corner(a).dot(corner(b).cross(corner(c))) / 6.0).sum();
        assert!((volume - 1.0).abs() < 0.01, "{axes}: {volume}");
        assert_the_skin_block_rebuilds(&document, 0);
        let [translation, turn, scale] =
            ["translation", "rotation", "scale"].map(|key| numbers(&document["skin"]["joints"][0]["bindLocal"][key]));
        let rotation = DQuat::from_xyzw(turn[1], turn[2], turn[3], turn[0]);
        let local = DMat4::from_scale_rotation_translation(
            DVec3::from_slice(&scale),
            rotation,
            DVec3::from_slice(&translation),
        );
        assert!(local.abs_diff_eq(matrix(&document["skin"]["jointMatrices"][0][0]), 1e-5), "{axes}");
    }
}

#[test]
fn each_output_axis_takes_the_one_named_and_the_height_stays_gltfs() {
    let document = Model::of(&[[0.0; 3], [1.0, 2.0, 3.0]]).bake_with(json!({"axes": "z,-x,y", "target": 20}));
    assert_eq!(path(&document, 1), [[30, -10, 20]]);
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
    let [plain, apart] = [Value::Null, json!("auto")]
        .map(|pattern| bake(EMBER, json!({"fps": 5, "axes": "z,x,-y", "root_motion": pattern})));
    let travel = triples(&apart["rootMotion"], ["x", "y", "z"]);
    for ((plain, apart), &travel) in frames(&plain).iter().zip(frames(&apart)).zip(&travel) {
        assert!(
            plain
                .iter()
                .zip(apart)
                .all(|(&plain, apart)| vector(plain).abs_diff_eq(vector(apart) + vector(travel), 1.0))
        );
    }
    // Only the dodge, of 5 frames, travels: 0.8 m of a height of 1.44 m.
    assert!(travel[..travel.len() - 5].iter().all(|&step| step == [0; 3]));
    assert_eq!(travel.last(), Some(&[0, 1138, 0]));
    assert_the_skin_block_rebuilds(&apart, travel.len() - 1);
}

#[test]
fn auto_does_not_take_a_limb_for_the_root() {
    let model = Model::triangle()
        .skinned(&[[0.0; 3]; 3])
        .weighted(0, &[[1; 4]; 3], &[[1.0; 4]; 3])
        .set("nodes/1/children", [2, 3]);
    let document = model
        .clip("/nodes/2/translation", "LINEAR", &[0.0, 0.5], &[[0.0; 3], [1.0; 3]])
        .bake_with(json!({"root_motion": "auto"}));
    assert_eq!(document["rootMotion"]["x"], json!([0, 0]));
}

fn first_normal(model: Model) -> [i32; 3] {
    triples(&model.bake_with(json!({"normals": true}))["frames"][0], ["nx", "ny", "nz"])[0]
}

#[test]
fn normals_are_morphed_turned_and_kept_upright_under_a_stretch() {
    let slanted = Model::triangle().attribute("NORMAL", &[[0.6, 0.8, 0.0]; 3]);
    assert_eq!(first_normal(slanted.clone().set("nodes/0/rotation", QUARTER_TURN)), [-102, 76, 0]);
    assert_eq!(first_normal(slanted.clone().set("nodes/0/scale", [-3, 4, 1])), [-90, 90, 0]);
    let morphed = slanted
        .clone()
        .morph(&[CORNERS])
        .set_floats("~/targets/0/NORMAL", &[[-0.6, 0.0, 0.6]; 3])
        .set("nodes/0/weights", [1]);
    assert_eq!(first_normal(morphed), [0, 102, 76]);
    let skinned =
        slanted.skinned(&[[5.0; 3]]).weighted(0, &[[0; 4]; 3], &[[1.0; 4]; 3]).set("nodes/1/rotation", QUARTER_TURN);
    assert_eq!(first_normal(skinned), [-102, 76, 0]);
}

#[test]
fn missing_normals_come_from_the_faces_and_follow_morphs() {
    assert_eq!(first_normal(Model::triangle()), [0, 0, 127]);
    let folded = Model::triangle().morph(&[[[0.0; 3], [0.0; 3], [0.0, -1.0, 1.0]]]).set("nodes/0/weights", [1]);
    assert_eq!(first_normal(folded), [0, -127, 0]);
}

#[test]
fn welding_merges_only_what_is_equal_in_all_that_is_written() {
    let [a, b, c] = CORNERS;
    let quad = Model::of(&[a, b, c, c, b, [1.0, 1.0, 0.0]]);
    let halves = [[0.0, 0.0, 1.0], [0.0, 1.0, 0.0]].map(|value| [value; 3]).concat();
    let count = |model: &Model, options: Value| frames(&model.bake_with(options))[0].len();
    assert_eq!(faces(&quad.bake_with(json!({"weld": true}))), [[0, 1, 2], [2, 1, 3]]);
    let (colored, creased) = (quad.clone().attribute("COLOR_0", &halves), quad.attribute("NORMAL", &halves));
    assert_eq!(
        [count(&colored, json!({"weld": true})), count(&colored, json!({"weld": true, "face_colors": true}))],
        [6, 4]
    );
    assert_eq!(
        [count(&creased, json!({"weld": true})), count(&creased, json!({"weld": true, "normals": true}))],
        [4, 6]
    );
}

#[test]
fn welding_moves_no_corner() {
    let corners = |document: Value| {
        let faces = faces(&document);
        frames(&document)
            .iter()
            .map(|frame| faces.as_flattened().iter().map(|&vertex| frame[vertex as usize]).collect())
            .collect::<Vec<Vec<_>>>()
    };
    assert_eq!(corners(bake(EMBER, json!({"fps": 3, "weld": true}))), corners(bake(EMBER, json!({"fps": 3}))));
}

#[test]
fn bounds_are_exact() {
    let document = bake(EMBER, json!({"fps": 6, "bounds": true, "axes": "-x,z,y"}));
    for clip in document["animationClips"].as_array().unwrap() {
        let [first, last] = ["startFrame", "endFrame"].map(|key| clip[key].as_u64().unwrap() as usize);
        let points = frames(&document)[first..=last].concat();
        let along = |axis: usize| points.iter().map(move |point| point[axis]);
        assert_eq!(
            clip["bounds"],
            json!({"min": ([0, 1, 2].map(|k| along(k).min())), "max": ([0, 1, 2].map(|k| along(k).max()))})
        );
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
    let model = (0..8)
        .fold(Model::triangle(), |model, k| model.slide(&[0.0], &[0.0]).set(&format!("animations/{k}/name"), names[k]));
    let files = unzip(&bytes_of(model.prepare(json!({"split": true}))));
    let stems: Vec<_> = files.keys().map(|name| name.strip_suffix(".json").unwrap()).collect();
    assert_eq!(stems, ["A_B_2", "_", "_up", "a_b", "dot_", "e\u{301}", &"long".repeat(30), "\u{e9}_2"]);
}
