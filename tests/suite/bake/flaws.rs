//! A flaw that no face depends on refuses nothing, and one with a single meaning is read that way.

use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

fn sliding(model: Model) -> Model {
    model.slide(&[0.0, 1.0], &[0.0, 2.0])
}

#[track_caller]
fn assert_slides(document: &Value, warnings: &[&str]) {
    assert_eq!(path(document, 0), [[0, 0, 0], [100, 0, 0], [200, 0, 0]]);
    assert_eq!(warning_codes(document), warnings);
}

/// Node 1 carries the triangle and slides. Node 2 is a joint that moves no vertex.
fn with_spare_joint() -> Model {
    Model::triangle().skinned(&[[0.0; 3]; 2]).weighted(0, &[[0; 4]; 3], &[[1.0, 0.0, 0.0, 0.0]; 3]).clip(
        "/nodes/1/translation",
        "LINEAR",
        &[0.0, 1.0],
        &[[0.0; 3], [2.0, 0.0, 0.0]],
    )
}

/// Adds a channel of NaN keys to the first clip.
fn with_nan_channel(mut model: Model, node: usize) -> Model {
    let input = model.floats(&[[0.0], [1.0]]);
    let output = model.floats(&[[f32::NAN; 3]; 2]);
    model
        .list("animations/0/samplers", json!({"input": input, "output": output}))
        .list("animations/0/channels", json!({"sampler": 1, "target": {"node": node, "path": "scale"}}))
}

#[test]
fn keys_out_of_order_are_sorted() {
    assert_slides(&Model::triangle().slide(&[1.0, 0.0, 0.5], &[2.0, 0.0, 1.0]).bake(), &[]);
}

#[test]
fn only_a_joint_in_use_needs_an_inverse_bind_matrix() {
    let identity = glam::Mat4::IDENTITY.to_cols_array();
    let model = with_spare_joint().set_floats("skins/0/inverseBindMatrices", &[identity]);
    assert_slides(&model.bake(), &[]);
    model.weighted(0, &[[1; 4]; 3], &[[1.0; 4]; 3]).is_refused(&["inverseBindMatrices"]);
}

#[test]
fn a_broken_channel_is_skipped_if_it_moves_no_vertex() {
    assert_slides(&with_nan_channel(with_spare_joint(), 2).bake(), &["channel_skipped"]);
    assert_slides(&with_nan_channel(with_spare_joint(), 7).bake(), &["channel_skipped"]);
    with_nan_channel(with_spare_joint(), 1).is_refused(&["channels[1]", "not finite"]);
}

#[test]
fn a_broken_clip_is_refused_with_those_that_would_bake() {
    let model = sliding(Model::triangle()).slide(&[0.0], &[f32::NAN]).set("animations/0/name", "Walk");
    model.is_refused(&["animations[1]", "`clip` \"Walk\" would bake"]);
    assert_slides(&model.bake_with(json!({"clip": ["Walk"]})), &[]);
}

#[test]
fn nulls_in_a_transform_matter_only_above_a_mesh() {
    let helper = json!({"rotation": [null, null, null, null]});
    let model = sliding(Model::triangle()).with("nodes", helper);
    assert_slides(&model.bake(), &[]);
    model.set("nodes/1/children", [0]).is_refused(&["nodes[1]", "rotation"]);
}

#[test]
fn an_unused_vertex_that_is_not_finite_goes_to_the_origin_of_its_mesh() {
    let positions = [&CORNERS[..], &[[f32::NAN, 5.0, 5.0]]].concat();
    let document = sliding(Model::of(&positions).indexed(&[0, 1, 2])).bake();
    assert_slides(&document, &["unused_vertex_not_finite"]);
    assert_eq!(path(&document, 3), path(&document, 0));
}

#[test]
fn the_last_chunk_may_count_padding_that_is_not_there() {
    let mut model = sliding(Model::triangle());
    model.view(vec![1]);
    let glb = model.glb();
    let without_padding = &glb[..glb.len() - 3];
    assert_slides(&bake(without_padding, json!({"fps": 2, "scale": 100})), &[]);
}

#[test]
fn a_required_extension_that_moves_no_vertex_is_accepted() {
    let required = ["KHR_node_selectability", "KHR_node_hoverability"];
    assert_slides(&sliding(Model::triangle()).set("extensionsRequired", required).bake(), &[]);
}

#[test]
fn what_a_vrm_simulates_gives_a_warning() {
    let constraint = json!({"constraint": {"rotation": {"source": 0}}});
    let model = sliding(Model::triangle())
        .set("nodes/0/extensions/VRMC_node_constraint", constraint)
        .set("extensions/VRMC_springBone/springs", json!([{"joints": [{"node": 0}]}]));
    assert_slides(&model.bake(), &["node_constraints", "spring_bones"]);
}

#[test]
fn a_repeated_warning_is_given_once() {
    let textured = Model::triangle().textured(b"no picture".into(), &[[0.0; 2]; 3]);
    let twice = textured.json["meshes"][0].clone();
    let model = sliding(textured).with("meshes", twice).with("nodes", json!({"mesh": 1}));
    assert_slides(&model.bake(), &["texture_unusable"]);
}
