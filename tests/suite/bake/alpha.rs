//! Alpha, clear faces and back faces.

use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

const CLEAR_GREEN: [u8; 4] = [0, 255, 0, 0];
const SOLID_RED: [u8; 4] = [255, 0, 0, 255];

fn alphas(document: &Value, key: &str) -> Vec<f64> {
    numbers(&document[key]["a"])
}

/// A triangle on a texture whose left half is clear. `us` are its corners' horizontal coordinates.
fn card(alpha_mode: &str, us: [f32; 3]) -> Model {
    let uvs = us.map(|u| [u, 0.5]);
    Model::triangle().textured(row_with_alpha(&[CLEAR_GREEN, SOLID_RED]), &uvs).set("materials/0/alphaMode", alpha_mode)
}

#[test]
fn alpha_is_factor_times_texture_times_vertex_colour_as_the_mode_reads_it() {
    // 0.8 × 0.6 × 0.5 is 0.24, which is 61 of 255.
    let model = Model::triangle()
        .textured(row_with_alpha(&[[255, 255, 255, 153]]), &[[0.5; 2]; 3])
        .attribute("COLOR_0", &[[1.0, 1.0, 1.0, 0.5]; 3])
        .set("materials/0/pbrMetallicRoughness/baseColorFactor", [1.0, 1.0, 1.0, 0.8]);
    assert_eq!(model.bake()["vcol"]["a"], Value::Null);

    let blended = model.clone().set("materials/0/alphaMode", "BLEND").bake_with(json!({"face_colors": true}));
    assert_eq!(alphas(&blended, "vcol"), [61.0; 3]);
    assert_eq!(alphas(&blended, "fcol"), [61.0]);
    assert_eq!(blended["parts"][0]["alphaMode"], "BLEND");
    assert_eq!(blended["warnings"], Value::Null);

    let masked = model.set("materials/0/alphaMode", "MASK");
    assert!(faces(&masked.bake()).is_empty());
    assert_eq!(alphas(&masked.set("materials/0/alphaCutoff", 0.2).bake(), "vcol"), [255.0; 3]);
}

#[test]
fn a_clear_face_is_left_out_and_its_vertices_stay() {
    let document = card("BLEND", [0.1, 0.4, 0.2]).bake();
    assert!(faces(&document).is_empty());
    assert_eq!(frames(&document)[0].len(), 3);
    assert_eq!(document["parts"][0]["faceCount"], 0);
    assert_eq!(faces(&card("OPAQUE", [0.1, 0.4, 0.2]).bake()).len(), 1);
}

#[test]
fn a_vertex_on_a_clear_texel_takes_the_mean_of_its_faces() {
    // U passes 0.5 half way to the second corner. 4 of the 16 sub-triangles lie beyond that: 64 of 255.
    let document = card("MASK", [0.1, 0.9, 0.1]).bake_with(json!({"face_colors": true}));
    assert_eq!(colors(&document), [[255, 0, 0]; 3]);
    assert_eq!(alphas(&document, "vcol"), [64.0, 255.0, 64.0]);
    assert_eq!(triples(&document["fcol"], ["r", "g", "b"]), [[255, 0, 0]]);
    assert_eq!(alphas(&document, "fcol"), [64.0]);
}

#[test]
fn back_faces_are_added_for_double_sided_parts_alone() {
    let options = json!({"back_faces": true, "face_colors": true});
    let two_sided = Model::triangle().material(json!({"doubleSided": true}));
    assert_eq!(faces(&two_sided.bake()), [[0, 1, 2]]);
    assert_eq!(two_sided.bake()["parts"][0]["doubleSided"], true);

    let document = two_sided.bake_with(options.clone());
    assert_eq!(faces(&document), [[0, 1, 2], [0, 2, 1]]);
    assert_eq!(document["parts"][0]["faceCount"], 2);
    assert_eq!(numbers(&document["fcol"]["r"]).len(), 2);
    assert_eq!(faces(&Model::triangle().bake_with(options)), [[0, 1, 2]]);
}
