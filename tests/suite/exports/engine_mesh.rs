//! The mesh that `vat` and `bones` share.

use image::ImageFormat::{Png, WebP};
use serde_json::{Value, json};

use super::bundle;
use super::engine_files::Mesh;
use crate::support::model::*;
use crate::support::*;

const UVS: [[f32; 2]; 3] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
const LIGHT_MAP_UVS: [[f32; 2]; 3] = [[0.5, 0.25]; 3];

fn mesh_of(model: &Model, options: Value) -> Mesh {
    let files = bundle(&model.glb(), options);
    Mesh::read(files.iter().find(|(name, _)| name.ends_with(".glb")).unwrap().1)
}

fn vat_mesh(model: &Model) -> Mesh {
    mesh_of(model, json!({"format": "vat"}))
}

fn warnings_of(model: &Model, options: Value) -> Vec<String> {
    model.prepare(options).unwrap().warnings().iter().map(ToString::to_string).collect()
}

fn red_png() -> Vec<u8> {
    picture(1, &[[255, 0, 0]], Png)
}

/// Its base colour is on the first UV set, and its occlusion, a WebP, on the second.
fn with_two_uv_sets() -> Model {
    let mut model = Model::triangle().textured(red_png(), &UVS).attribute("TEXCOORD_1", &LIGHT_MAP_UVS);
    let view = model.view(picture(1, &[[9; 3]], WebP));
    let transform = json!({"KHR_texture_transform": {"texCoord": 1, "scale": [2, 2]}});
    model
        .with("images", json!({"bufferView": view}))
        .with("samplers", json!({"wrapS": constants::CLAMP_TO_EDGE}))
        .with("textures", json!({"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 1}}}))
        .set("materials/0/occlusionTexture", json!({"index": 1, "strength": 0.5, "extensions": transform}))
}

#[test]
fn materials_images_and_uv_sets_are_kept_and_make_way_for_the_look_up() {
    let mesh = vat_mesh(&with_two_uv_sets());
    let json = &mesh.0.json;
    assert_eq!(mesh.attribute_names(0), ["NORMAL", "POSITION", "TEXCOORD_0", "TEXCOORD_1", "TEXCOORD_2"]);
    assert_eq!(mesh.floats(0, "TEXCOORD_0"), UVS);
    assert_eq!(mesh.floats(0, "TEXCOORD_2"), LIGHT_MAP_UVS);
    assert_eq!(mesh.view(&json["images"][0]["bufferView"]), red_png());

    let transform = json!({"KHR_texture_transform": {"scale": [2, 2]}});
    let occlusion = json!({"index": 1, "texCoord": 2, "strength": 0.5, "extensions": transform});
    assert_eq!(json["materials"][0]["occlusionTexture"], occlusion);
    assert_eq!(json["textures"][1], json!({"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 1}}}));
    assert_eq!(json["samplers"][0]["wrapS"], constants::CLAMP_TO_EDGE);
    assert_eq!(json["extensionsUsed"], json!(["EXT_texture_webp", "KHR_texture_transform"]));
    assert_eq!(json["extensionsRequired"], json!(["EXT_texture_webp"]));
}

#[test]
fn under_bones_the_uv_sets_stay_where_they_are() {
    let mesh = mesh_of(&with_two_uv_sets(), json!({"format": "bones"}));
    assert_eq!(mesh.floats(0, "TEXCOORD_1"), LIGHT_MAP_UVS);
    assert_eq!(mesh.0.json["materials"][0]["occlusionTexture"]["texCoord"], 1);
}

#[test]
fn a_materials_slips_are_put_right_and_what_refers_to_the_file_is_dropped() {
    let given = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [1.0001, 0.5, 0.0]},
        "alphaMode": "blend", "doubleSided": 1, "extensions": {"MSFT_lod": {"ids": [3]}, "KHR_materials_unlit": {}},
    });
    let valid = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [1.0, 0.5, 0.0, 1.0]},
        "alphaMode": "BLEND", "doubleSided": true, "extensions": {"KHR_materials_unlit": {}},
    });
    let model = Model::triangle().material(given);
    assert_eq!(vat_mesh(&model).0.json["materials"][0], valid);
    assert_mentions(&warnings_of(&model, json!({"format": "vat"}))[0], &["materials[0]", "MSFT_lod", "left out"]);
}

/// A mesh with tangents, whose material has both properties that need a tangent space.
fn brushed_and_coated() -> Model {
    let clearcoat = json!({"clearcoatFactor": 1, "clearcoatNormalTexture": {"index": 0}});
    let extensions =
        json!({"KHR_materials_anisotropy": {"anisotropyStrength": 1}, "KHR_materials_clearcoat": clearcoat});
    Model::triangle()
        .textured(red_png(), &UVS)
        .attribute("NORMAL", &[[0.0, 0.0, 1.0]; 3])
        .attribute("TANGENT", &[[0.0, 1.0, 0.0, 1.0]; 3])
        .set("materials/0/extensions", extensions)
}

#[test]
fn without_a_normal_texture_what_needs_tangents_is_left_out_with_a_warning() {
    let with_missing_image = brushed_and_coated()
        .with("images", json!({"uri": "gone.png"}))
        .with("textures", json!({"source": 1}))
        .set("materials/0/normalTexture/index", 1);
    for model in [brushed_and_coated(), with_missing_image] {
        for format in ["vat", "bones"] {
            let json = mesh_of(&model, json!({"format": format})).0.json.clone();
            assert_eq!(json["materials"][0]["extensions"], json!({"KHR_materials_clearcoat": {"clearcoatFactor": 1}}));
            assert_eq!(json["extensionsUsed"], json!(["KHR_materials_clearcoat"]));
            let warnings = warnings_of(&model, json!({"format": format})).concat();
            assert_mentions(
                warnings,
                &["KHR_materials_anisotropy", "clearcoatNormalTexture", "[material_property_left_out]"],
            );
            assert!(warnings_of(&model, json!({"format": format, "materials": false})).is_empty());
        }
    }
}

#[test]
fn a_normal_texture_keeps_what_needs_tangents_and_their_loss_is_a_warning() {
    let model = brushed_and_coated().set("materials/0/normalTexture/index", 0);
    let mut without_tangents = model.clone();
    without_tangents.json["meshes"][0]["primitives"][0]["attributes"].as_object_mut().unwrap().remove("TANGENT");
    for format in ["vat", "bones"] {
        let mesh = mesh_of(&model, json!({"format": format}));
        assert_eq!(mesh.0.json["extensionsUsed"], json!(["KHR_materials_anisotropy", "KHR_materials_clearcoat"]));
        let warnings = warnings_of(&model, json!({"format": format}));
        assert_eq!(warnings.len(), 1);
        assert_mentions(&warnings[0], &["meshes[0].primitives[0]", "[tangents_left_out]"]);
        assert!(warnings_of(&without_tangents, json!({"format": format})).is_empty());
    }
}

#[test]
fn a_missing_image_is_left_out_with_one_warning() {
    for image in [0, 1] {
        let model = with_two_uv_sets().set(&format!("images/{image}"), json!({"uri": "gone.png"}));
        let warnings = warnings_of(&model, json!({"format": "vat"}));
        assert_eq!(warnings.len(), 1);
        assert_mentions(&warnings[0], &[&format!("images[{image}]"), "gone.png"]);

        let json = &vat_mesh(&model).0.json;
        assert_eq!(json["textures"].as_array().unwrap().len(), 1);
        assert_eq!(json["materials"][0]["occlusionTexture"].is_null(), image == 1);
    }
}

#[test]
fn parts_are_gathered_by_material_or_all_into_one() {
    let of_material = |material: usize| json!({"attributes": {"POSITION": 0}, "material": material});
    let model = Model::triangle()
        .set("materials", json!([{"name": "Unused"}, {"name": "Skin"}, {"name": "Cloth"}]))
        .set("meshes/0/primitives", json!([of_material(1), of_material(2), of_material(1)]));
    let mesh = vat_mesh(&model);
    assert_eq!(mesh.0.json["materials"], json!([{"name": "Skin"}, {"name": "Cloth"}]));
    assert_eq!([0, 1].map(|primitive| mesh.floats::<3>(primitive, "POSITION").len()), [6, 3]);

    let baked = mesh_of(&model, json!({"format": "vat", "materials": false}));
    assert_eq!(baked.primitives().len(), 1);
    assert_eq!(baked.floats(0, "COLOR_0"), [[1.0; 4]; 9]);
}

#[test]
fn own_colours_are_dropped_if_white_and_else_kept_with_a_warning() {
    let white = Model::triangle().attribute("COLOR_0", &[[1.0; 3]; 3]);
    assert!(!vat_mesh(&white).attribute_names(0).contains(&"COLOR_0"));
    assert!(warnings_of(&white, json!({"format": "vat"})).is_empty());

    let colored = Model::triangle().attribute("COLOR_0", &[[0.5, 0.25, 1.0]; 3]);
    assert_eq!(vat_mesh(&colored).floats(0, "COLOR_0"), [[0.5, 0.25, 1.0, 1.0]; 3]);
    assert_mentions(&warnings_of(&colored, json!({"format": "vat"}))[0], &["Godot"]);
    assert!(warnings_of(&colored, json!({"format": "bones"})).is_empty());
}

#[test]
fn a_clear_face_stays_where_its_texture_does() {
    let model = Model::triangle().textured(row_with_alpha(&[[0; 4]]), &UVS).set("materials/0/alphaMode", "MASK");
    assert!(vat_mesh(&model).primitives()[0]["indices"].is_number());
}

#[test]
fn a_mesh_without_normals_gets_flat_ones() {
    // Two faces at a right angle, which share an edge.
    let model = Model::of(&[CORNERS[0], CORNERS[1], CORNERS[2], [0.0, 0.0, 1.0]]).indexed(&[0, 1, 2, 0, 3, 1]);
    for format in ["vat", "bones"] {
        let normals = |axes| mesh_of(&model, json!({"format": format, "axes": axes})).floats::<3>(0, "NORMAL");
        assert_eq!(normals("x,y,z"), [[[0.0, 0.0, 1.0]; 3], [[0.0, 1.0, 0.0]; 3]].concat(), "{format}");
        assert_eq!(normals("x,y,-z"), [[[0.0, 0.0, -1.0]; 3], [[0.0, 1.0, 0.0]; 3]].concat(), "{format}");
    }
}

#[test]
fn weld_keeps_vertices_apart_that_differ_in_any_uv_set() {
    let model = Model::of(&[CORNERS, CORNERS].concat())
        .attribute("NORMAL", &[[0.0, 0.0, 1.0]; 6])
        .attribute("TEXCOORD_0", &[UVS, UVS].concat());
    let vertices =
        |model: &Model| mesh_of(model, json!({"format": "vat", "weld": true})).floats::<3>(0, "POSITION").len();
    assert_eq!(vertices(&model), 3);
    assert_eq!(vertices(&model.attribute("TEXCOORD_1", &[UVS, LIGHT_MAP_UVS].concat())), 6);
}
