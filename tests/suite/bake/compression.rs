//! Draco and meshopt, on fixtures from the reference encoders.
//!
//! `tests/fixtures/make` writes each `NAME.glb`, and beside it `NAME.decoded.glb`, which holds what the reference
//! decoder makes of it. All but one are `tube.glb` compressed.

use std::path::Path;

use framekiln::Limit;
use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

/// A unit is about the precision of an f32 near 1, so any error in a position, a weight or a rotation shows.
const EXACT_SCALE: f64 = 1e7;
/// A unit is several times what the fixtures lose by quantization.
const COARSE_SCALE: f64 = 1e3;
/// In output units: the rounding of a position, or the 8-bit filter of a normal or a colour.
const QUANTIZATION_TOLERANCE: i32 = 3;

fn fixture(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/compressed");
    std::fs::read(folder.join(format!("{name}.glb"))).unwrap()
}

/// A bake that shows every attribute, with one frame at each key.
fn bake_everything(glb: &[u8], scale: f64) -> Value {
    bake(glb, json!({"scale": scale, "fps": 2, "normals": true, "uvs": true, "color_space": "linear", "strict": true}))
}

#[track_caller]
fn assert_matches_the_reference_decoder(glb: &[u8], name: &str) {
    let expected = bake_everything(&fixture(&format!("{name}.decoded")), EXACT_SCALE);
    assert_eq!(bake_everything(glb, EXACT_SCALE), expected);
}

/// For each vertex, its colour and then its position and its normal in every frame.
fn vertex_data(document: &Value) -> Vec<Vec<i32>> {
    let mut vertices: Vec<_> = colors(document).into_iter().map(Vec::from).collect();
    for (frame, positions) in frames(document).iter().enumerate() {
        let normals = normals(document, frame);
        for (vertex, data) in vertices.iter_mut().enumerate() {
            data.extend(positions[vertex]);
            data.extend(normals[vertex]);
        }
    }
    vertices
}

/// The data of each face's three vertices.
fn face_data(document: &Value) -> Vec<[Vec<i32>; 3]> {
    let vertices = vertex_data(document);
    faces(document).iter().map(|face| face.map(|vertex| vertices[vertex as usize].clone())).collect()
}

/// An encoder may start a face at any of its corners.
fn is_same_face(face: &[Vec<i32>; 3], [a, b, c]: &[Vec<i32>; 3]) -> bool {
    let numbers = face.concat();
    [[a, b, c], [b, c, a], [c, a, b]].into_iter().any(|corners| {
        let others = corners.into_iter().flatten();
        numbers.iter().zip(others).all(|(number, other)| (number - other).abs() <= QUANTIZATION_TOLERANCE)
    })
}

/// The fixture bakes exactly as what the reference decoder gives, and nearly as the model that was encoded.
#[track_caller]
fn assert_decodes_to_the_tube(name: &str) {
    assert_matches_the_reference_decoder(&fixture(name), name);

    let decoded = face_data(&bake_everything(&fixture(name), COARSE_SCALE));
    let original = face_data(&bake_everything(&fixture("tube"), COARSE_SCALE));
    assert_eq!(original.len(), 48);
    assert_eq!(decoded.len(), original.len());
    for (index, face) in original.iter().enumerate() {
        assert!(decoded.iter().any(|other| is_same_face(face, other)), "face {index} is missing");
    }
}

#[test]
fn draco_edgebreaker_is_decoded_with_its_skin() {
    assert_decodes_to_the_tube("draco_edgebreaker");
}

#[test]
fn draco_sequential_is_decoded_with_its_skin() {
    assert_decodes_to_the_tube("draco_sequential");
}

#[test]
fn draco_edgebreaker_with_valence_coding_is_decoded() {
    let name = "draco_edgebreaker_valence";
    assert_matches_the_reference_decoder(&fixture(name), name);
}

fn draco_stating_vertices(count: u64) -> Model {
    let model = Model::from_glb(&fixture("draco_sequential"));
    let accessor = model.json["meshes"][0]["primitives"][0]["attributes"]["POSITION"].clone();
    model.set(&format!("accessors/{accessor}/count"), count)
}

#[test]
fn draco_may_hold_more_vertices_than_its_accessor_states() {
    assert_matches_the_reference_decoder(&draco_stating_vertices(1).glb(), "draco_sequential");
}

#[test]
fn draco_whose_accessor_states_a_huge_count_is_refused() {
    draco_stating_vertices(4_000_000_000).is_past_limit(Limit::Decoded, &["Draco"]);
}

#[test]
fn draco_that_is_cut_off_is_refused() {
    let model = Model::from_glb(&fixture("draco_sequential"));
    let view =
        model.json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"]["bufferView"].clone();
    model.set(&format!("bufferViews/{view}/byteLength"), 12).is_refused(&["meshes[0].primitives[0]", "Draco"]);
}

#[test]
fn ext_meshopt_version_0_with_triangles_is_decoded() {
    assert_decodes_to_the_tube("meshopt_v0_triangles");
}

#[test]
fn khr_meshopt_version_1_with_an_index_sequence_loses_nothing() {
    let name = "meshopt_v1_indices";
    assert_decodes_to_the_tube(name);
    assert_eq!(bake_everything(&fixture(name), EXACT_SCALE), bake_everything(&fixture("tube"), EXACT_SCALE));
}

#[test]
fn every_meshopt_filter_is_decoded_with_8_bit_normals_and_colours() {
    assert_decodes_to_the_tube("meshopt_filters_8");
}

#[test]
fn every_meshopt_filter_is_decoded_with_16_bit_normals_and_colours() {
    assert_decodes_to_the_tube("meshopt_filters_16");
}

#[test]
fn meshopt_that_is_cut_off_is_refused() {
    let model = Model::from_glb(&fixture("meshopt_v0_triangles"));
    model
        .set("bufferViews/1/extensions/EXT_meshopt_compression/byteLength", 12)
        .is_refused(&["bufferViews[1]", "meshopt"]);
}
