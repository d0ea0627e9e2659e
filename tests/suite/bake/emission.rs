//! Emission. Linear 0.125, 0.25 and 0.5 are sRGB 99, 137 and 188.

use image::ImageFormat::Png;
use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

const STRENGTH: &str = "materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength";

fn glowing(base: [f32; 3], emission: [f32; 3]) -> Model {
    let [red, green, blue] = base;
    let base = json!({"baseColorFactor": [red, green, blue, 1]});
    Model::triangle().material(json!({"pbrMetallicRoughness": base, "emissiveFactor": emission}))
}

fn color(model: &Model) -> [i32; 3] {
    let document = model.bake();
    assert_eq!(document["warnings"], Value::Null);
    colors(&document)[0]
}

#[test]
fn each_channel_is_the_larger_of_base_and_emission() {
    assert_eq!(color(&glowing([0.5, 0.125, 0.0], [0.25, 0.25, 0.125])), [188, 137, 99]);
}

#[test]
fn strength_multiplies_and_past_white_keeps_the_hue() {
    let dim = glowing([0.0; 3], [0.25, 0.125, 0.0]);
    assert_eq!(color(&dim.clone().set(STRENGTH, 2)), [188, 137, 0]);
    assert_eq!(color(&dim.set(STRENGTH, 100)), [255, 188, 0]);
}

#[test]
fn an_unlit_material_has_none() {
    let unlit = glowing([0.0; 3], [1.0; 3]).set("materials/0/extensions/KHR_materials_unlit", json!({}));
    assert_eq!(color(&unlit), [0; 3]);
}

#[test]
fn its_texture_has_its_own_coordinates_and_no_vertex_colour() {
    let model = Model::triangle()
        .textured(picture(2, &[[0, 0, 0], [200, 0, 0]], Png), &[[0.25; 2]; 3])
        .attribute("TEXCOORD_1", &[[0.75; 2]; 3])
        .attribute("COLOR_0", &[[0.0; 3]; 3])
        .set("materials/0/emissiveFactor", [1, 1, 1])
        .set("materials/0/emissiveTexture", json!({"index": 0, "texCoord": 1}));
    assert_eq!(color(&model), [200, 0, 0]);
}
