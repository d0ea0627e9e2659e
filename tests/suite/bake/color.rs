//! Vertex and face colours.

use framekiln::Limit;
use image::ImageFormat::{self, Jpeg, Png, WebP};
use serde_json::json;

use crate::support::constants::*;
use crate::support::model::*;
use crate::support::*;

const RED: [i32; 3] = [255, 0, 0];
const GREEN: [i32; 3] = [0, 255, 0];
const BLUE: [i32; 3] = [0, 0, 255];
const WHITE: [i32; 3] = [255; 3];
const TEXTURE: &str = "materials/0/pbrMetallicRoughness/baseColorTexture";

/// Red and green above; blue and white below.
fn palette(format: ImageFormat) -> Vec<u8> {
    picture(2, &[RED, GREEN, BLUE, WHITE].map(|color| color.map(|channel| channel as u8)), format)
}

/// Three points on the palette. They have no face, so their UVs are sampled exactly as given.
fn points(uvs: [[f32; 2]; 3]) -> Model {
    Model::triangle().set("~/mode", POINTS).textured(palette(Png), &uvs)
}

#[test]
fn factor_texture_and_vertex_colour_multiply_in_linear_light() {
    // sRGB 188 is 0.503. Linear 0.503, 0.2514 and 0.1257 are sRGB 188, 137 and 99.
    let model = Model::triangle()
        .textured(picture(1, &[[188; 3]], Png), &[[0.5; 2]; 3])
        .attribute("COLOR_0", &[[1.0, 1.0, 0.5, 0.0]; 3])
        .set("materials/0/pbrMetallicRoughness/baseColorFactor", [1.0, 0.5, 0.5, 1.0]);
    assert_eq!(colors(&model.bake())[0], [188, 137, 99]);
    assert_eq!(colors(&model.bake_with(json!({"color_space": "linear"})))[0], [128, 64, 32]);
}

#[test]
fn specular_glossiness_diffuse_is_the_base_colour() {
    let material = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]},
        "extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 1, 0, 1]}},
    });
    assert_eq!(colors(&Model::triangle().material(material).bake())[0], GREEN);
}

#[test]
fn a_colour_without_alpha_and_faults_in_shading_do_no_harm() {
    let material = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1], "metallicFactor": "1"},
        "normalTexture": {"index": -1},
    });
    assert_eq!(colors(&Model::triangle().material(material).bake())[0], BLUE);
}

#[test]
fn each_wrap_mode_finds_its_texel() {
    let model = points([[1.25, 0.25], [-0.25, 0.25], [1.75, 0.25]]).set("textures/0/sampler", 0);
    let wrapped = |mode: u32| colors(&model.clone().with("samplers", json!({"wrapS": mode})).bake());
    assert_eq!(wrapped(REPEAT), [RED, GREEN, GREEN]);
    assert_eq!(wrapped(CLAMP_TO_EDGE), [GREEN, RED, GREEN]);
    assert_eq!(wrapped(MIRRORED_REPEAT), [GREEN, RED, RED]);
}

#[test]
fn the_transform_and_its_texcoord_apply_to_colours_and_uvs() {
    // A quarter turn: u' = 2v, v' = 1 - u.
    let transform = json!({"rotation": std::f64::consts::FRAC_PI_2, "scale": [1, 2], "offset": [0, 1], "texCoord": 1});
    let model = points([[0.0; 2]; 3])
        .attribute("TEXCOORD_1", &[[0.25, 0.125], [0.75, 0.125], [0.75, 0.375]])
        .set(&format!("{TEXTURE}/extensions/KHR_texture_transform"), transform);
    let document = model.bake_with(json!({"uvs": true}));
    assert_eq!(colors(&document), [BLUE, RED, GREEN]);
    assert_near(&numbers(&document["uv"]["v"]), &[0.75, 0.25, 0.25], 1e-6);
}

#[test]
fn a_vertex_on_the_border_of_a_cell_takes_its_own_cell() {
    let model = Model::triangle().textured(palette(Png), &[[0.5, 0.5], [0.0, 0.5], [0.5, 0.0]]);
    assert_eq!(colors(&model.bake()), [RED; 3]);
}

#[test]
fn a_faces_colour_is_sampled_at_its_centre() {
    let stripes = picture(3, &[[255, 0, 0], [0, 0, 255], [255, 0, 0]], Png);
    let model = Model::triangle().textured(stripes, &[[0.1, 0.0], [0.9, 0.0], [0.2, 1.0]]);
    let document = model.bake_with(json!({"face_colors": true}));
    assert_eq!(colors(&document), [RED; 3]);
    assert_eq!(triples(&document["fcol"], ["r", "g", "b"]), [BLUE]);
}

/// The colours at the top left, top right and bottom left of an image that an extension brings.
fn colors_through(extension: &str, image: Vec<u8>) -> Vec<[i32; 3]> {
    let model = Model::triangle()
        .set("~/mode", POINTS)
        .textured(image, &[[0.25, 0.25], [0.75, 0.25], [0.25, 0.75]])
        .set("textures/0", json!({"extensions": {extension: {"source": 0}}}))
        .set("extensionsRequired", [extension]);
    colors(&model.bake())
}

#[test]
fn webp_is_decoded() {
    assert_eq!(colors_through("EXT_texture_webp", palette(WebP)), [RED, GREEN, BLUE]);
}

#[test]
fn jpeg_is_decoded() {
    let model = Model::triangle().textured(picture(8, &[[200, 100, 50]; 64], Jpeg), &[[0.5; 2]; 3]);
    let color = colors(&model.bake())[0];
    assert_near(&color.map(f64::from), &[200.0, 100.0, 50.0], 3.0);
}

#[test]
fn ktx2_is_decoded() {
    let image = ktx2::two_blocks([200, 100, 50], [1, 2, 3]);
    assert_eq!(colors_through("KHR_texture_basisu", image), [[200, 100, 50], [1, 2, 3], [200, 100, 50]]);
}

#[test]
fn a_ktx2_that_claims_a_huge_size_is_refused() {
    for field in [ktx2::PIXEL_WIDTH_OFFSET, ktx2::UNCOMPRESSED_LENGTH_HIGH_OFFSET] {
        let mut image = ktx2::two_blocks([0; 3], [0; 3]);
        image[field..field + 4].copy_from_slice(&0x4000_0000_u32.to_le_bytes());
        Model::triangle().textured(image, &[[0.5; 2]; 3]).is_past_limit(Limit::Decoded, &["images[0]"]);
    }
}

#[test]
fn a_texture_that_cannot_be_used_is_white_with_a_warning() {
    let model = points([[0.25; 2]; 3]);
    let jpeg = picture(64, &noise(64 * 64), Jpeg);
    for broken in [
        model.clone().set("images/0", json!({"uri": "gone.png"})),
        model.clone().set("images/0", json!({"uri": "data:image/png;base64,@@"})),
        model.set("textures/0", json!({})),
        Model::triangle().textured(palette(Png)[..50].into(), &[[0.25; 2]; 3]),
        Model::triangle().textured(jpeg[..jpeg.len() / 2].into(), &[[0.25; 2]; 3]),
    ] {
        let document = broken.bake();
        assert_eq!(colors(&document), [WHITE; 3]);
        assert_eq!(warning_codes(&document), ["texture_unusable"]);
    }
}

/// Texels that a JPEG cannot make small, so that half of its file lies inside the picture's data.
fn noise(count: usize) -> Vec<[u8; 3]> {
    (0..count).map(|index| [37, 101, 211].map(|step| (index * index * step % 251) as u8)).collect()
}

#[test]
fn a_texture_without_uvs_shows_its_first_texel_with_a_warning() {
    let document = points([[0.75; 2]; 3]).set(&format!("{TEXTURE}/texCoord"), 1).bake();
    assert_eq!(colors(&document), [RED; 3]);
    assert_eq!(warning_codes(&document), ["texture_without_uvs"]);
}

#[test]
fn uvs_may_have_a_third_component() {
    let model = points([[0.0; 2]; 3]).attribute("TEXCOORD_0", &[[0.75, 0.25, 9.0]; 3]);
    assert_eq!(colors(&model.bake()), [GREEN; 3]);
}

#[test]
fn mtoon_ignores_vertex_colours() {
    let model = points([[0.25; 2]; 3]).attribute("COLOR_0", &[[0.0; 4]; 3]);
    assert_eq!(colors(&model.bake()), [[0; 3]; 3]);
    let version_0 = model.clone().set("extensions/VRM/materialProperties", json!([{"shader": "VRM/MToon"}]));
    let version_1 = model.set("materials/0/extensions/VRMC_materials_mtoon", json!({"specVersion": "1.0"}));
    assert_eq!(colors(&version_0.bake()), [RED; 3]);
    assert_eq!(colors(&version_1.bake()), [RED; 3]);
}

#[test]
fn what_is_not_baked_gets_one_warning_a_kind() {
    let mut model = Model::triangle().material(json!({})).set("~/targets", json!([{"COLOR_0": 0, "TEXCOORD_0": 0}]));
    let uv_rotation = format!("/{TEXTURE}/extensions/KHR_texture_transform/rotation");
    let pointers = ["/materials/0/emissiveFactor", &uv_rotation, "/nodes/0/extensions/KHR_node_visibility/visible"];
    for pointer in pointers.repeat(2) {
        model = model.clip(pointer, "STEP", &[0.0], &[[0.0]]);
    }
    let document = model.bake();
    let codes: Vec<_> = warning_codes(&document).into_iter().filter(|&code| code != "empty_clip").collect();
    assert_eq!(codes, ["morphed_color", "morphed_uv", "animated_color", "animated_uv", "animated_visibility"]);
}

/// Large enough that only the texels that are shown are kept. Each texel has its column, its row and 7.
fn large_image() -> image::DynamicImage {
    image::RgbImage::from_fn(200, 100, |x, y| image::Rgb([x as u8, y as u8, 7])).into()
}

fn png_of(image: &image::DynamicImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, Png).unwrap();
    bytes.into_inner()
}

#[test]
fn a_large_png_gives_the_same_texels_in_every_colour_type() {
    let image = large_image();
    let uvs = [[199.5 / 200.0, 99.5 / 100.0], [10.5 / 200.0, 0.5 / 100.0], [40.5 / 200.0, 50.5 / 100.0]];
    let places = [[199, 99], [10, 0], [40, 50]];
    let bake = |image| Model::triangle().textured(png_of(&image), &uvs).bake_with(json!({"face_colors": true}));
    for colored in [image.clone(), image.to_rgba8().into(), image.to_rgb16().into()] {
        let document = bake(colored);
        assert_eq!(colors(&document), places.map(|[x, y]| [x, y, 7]));
        assert_eq!(document["fcol"], json!({"r": [83], "g": [50], "b": [7]}));
    }
    let greys = places.map(|[x, y]| [i32::from(image.to_luma8()[(x as u32, y as u32)].0[0]); 3]);
    for grey in [image.to_luma8().into(), image.to_luma_alpha8().into()] {
        assert_eq!(colors(&bake(grey)), greys);
    }
}

#[test]
fn a_large_png_that_is_cut_off_below_the_texels_shown_counts_as_white() {
    let png = png_of(&large_image());
    let document = Model::triangle().textured(png[..png.len() * 3 / 4].to_vec(), &[[0.0; 2]; 3]).bake();
    assert_eq!(colors(&document), [WHITE; 3]);
    assert_eq!(warning_codes(&document), ["texture_unusable"]);
}
