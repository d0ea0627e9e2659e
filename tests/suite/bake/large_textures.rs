//! Large textures, which are decoded on the pool and of which only the texels that show are kept.

use framekiln::{Bake, BakeOptions, Budget, LoadedModel, Source};
use image::ImageFormat;
use serde_json::json;

use crate::support::model::*;
use crate::support::program::Folder;
use crate::support::*;

const SIDE: usize = 512;
const UVS: [[f32; 2]; 3] = [[0.5; 2]; 3];

fn orange_png() -> Vec<u8> {
    picture(SIDE as u32, &vec![[255, 128, 0]; SIDE * SIDE], ImageFormat::Png)
}

fn sliding_triangle(image: Vec<u8>) -> Model {
    Model::triangle().textured(image, &UVS).slide(&[0.0, 1.0], &[0.0, 1.0])
}

/// Its header is sound, so the damage shows only once it is decoded.
fn with_a_cut_off_texture() -> Model {
    let png = orange_png();
    sliding_triangle(png[..png.len() - 100].to_vec())
}

#[test]
fn every_format_is_as_from_a_model_that_was_loaded_first() {
    let glb = sliding_triangle(orange_png()).glb();
    assert_eq!(colors(&bake(&glb, json!({}))), [[255, 128, 0]; 3]);
    let formats = ["raw", "vat", "bones", "pc2", "png"].map(|format| json!({"format": format}));
    let of_json = [json!({}), json!({"split": true}), json!({"pretty": true, "normals": true, "back_faces": true})];
    for fields in formats.into_iter().chain(of_json) {
        let options: BakeOptions = serde_json::from_value(fields.clone()).unwrap();
        let budget = Budget::default();
        let source = Source::from_bytes("model.glb", glb.clone(), &budget).unwrap();
        let loaded = LoadedModel::load(&source, &options, &budget).unwrap();
        let afterwards = Bake::from_model(&loaded, &options, &budget).map(Bake::into_prepared);
        let at_once = Bake::new(&source, &options, &budget).map(Bake::into_prepared);
        assert!(bytes_of(at_once) == bytes_of(afterwards), "{fields}");
    }
}

#[test]
fn faces_that_turn_out_clear_are_left_out() {
    let clear = row_with_alpha(&vec![[255, 0, 0, 0]; SIDE * SIDE]);
    let document = sliding_triangle(clear).set("materials/0/alphaMode", "BLEND").bake();
    assert!(faces(&document).is_empty());
    assert_eq!(path(&document, 0), [[0, 0, 0], [50, 0, 0], [100, 0, 0]]);
}

#[test]
fn damage_that_shows_late_is_still_a_warning_or_a_refusal_that_leaves_nothing() {
    let model = with_a_cut_off_texture();
    assert_eq!(warning_codes(&model.bake()), ["texture_unusable"]);

    let folder = Folder::with(&[("a.glb", &model.glb()), ("out.json", b"old")]);
    for output in ["out.json", "new/out.json"] {
        assert_mentions(folder.run(&format!("bake a.glb --strict -o {output}"), 1), &["images[0]", "`strict`"]);
        assert_eq!(folder.list(""), ["a.glb", "out.json"]);
        assert_eq!(folder.read("out.json"), b"old");
    }
    assert!(folder.command("bake a.glb --strict -o -").output().unwrap().stdout.is_empty());
}
