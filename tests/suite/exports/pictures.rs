//! `png` and `gif`, decoded and looked into.

use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

const SIZE: u32 = 64;
/// The strip above each row.
const LABEL_HEIGHT: u32 = 20;
const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

fn sheet(model: &Model, mut options: Value) -> RgbImage {
    options["format"] = "png".into();
    options["size"] = options["size"].as_u64().unwrap_or(SIZE.into()).into();
    image::load_from_memory(&bytes_of(model.prepare(options))).unwrap().into_rgb8()
}

fn front(model: &Model) -> RgbImage {
    sheet(model, json!({"view": "front"}))
}

/// In the first frame's lower left quarter, which the test triangle covers from the front.
fn inside(sheet: &RgbImage) -> [u8; 3] {
    sheet.get_pixel(SIZE / 4, LABEL_HEIGHT + SIZE * 3 / 4).0
}

/// In the first frame's upper right quarter, which the test triangle leaves free.
fn background(sheet: &RgbImage) -> [u8; 3] {
    sheet.get_pixel(SIZE * 3 / 4, LABEL_HEIGHT + SIZE / 4).0
}

fn is_red(&Rgb([red, green, blue]): &Rgb<u8>) -> bool {
    red > 150 && green < 30 && blue < 30
}

fn material(color: [f32; 4]) -> Value {
    let alpha_mode = if color[3] < 1.0 { "BLEND" } else { "OPAQUE" };
    json!({"pbrMetallicRoughness": {"baseColorFactor": color}, "alphaMode": alpha_mode})
}

fn red_triangle() -> Model {
    Model::triangle().material(material(RED))
}

/// A red triangle, and a second one of `color` that is `z` nearer to the front.
fn two_triangles(color: [f32; 4], z: f32) -> Model {
    red_triangle()
        .with("materials", material(color))
        .with("meshes", json!({"primitives": [{"attributes": {"POSITION": 0}, "material": 1}]}))
        .with("nodes", json!({"mesh": 1, "translation": [0, 0, z]}))
}

#[test]
fn a_face_has_its_colour_its_area_and_smooth_edges() {
    let sheet = front(&red_triangle());
    assert_eq!(sheet.dimensions(), (SIZE, LABEL_HEIGHT + SIZE));
    assert!(is_red(&Rgb(inside(&sheet))));

    // The triangle is half of a square that nearly fills the frame.
    let share = sheet.pixels().filter(|pixel| is_red(pixel)).count() as f64 / f64::from(SIZE * SIZE);
    assert!((0.37..0.5).contains(&share), "{share}");

    let column = (LABEL_HEIGHT..sheet.height()).map(|y| sheet.get_pixel(SIZE / 2, y).0);
    let blended = column.filter(|&pixel| pixel != inside(&sheet) && pixel != background(&sheet));
    assert!(blended.count() > 0);
}

#[test]
fn the_nearer_face_hides_the_other_whatever_their_order() {
    let [red, _, blue] = inside(&front(&two_triangles(BLUE, 0.5)));
    assert!(blue > 150 && red == 0);
    assert!(is_red(&Rgb(inside(&front(&two_triangles(BLUE, -0.5))))));
}

#[test]
fn a_blended_face_lets_through_what_is_behind_it() {
    let half_blue = [0.0, 0.0, 1.0, 0.5];
    let [red, green, blue] = inside(&front(&two_triangles(half_blue, 0.5)));
    assert!(red > 70 && green == 0 && red.abs_diff(blue) <= 2, "{red} {green} {blue}");
    assert!(is_red(&Rgb(inside(&front(&two_triangles(half_blue, -0.5))))));
}

#[test]
fn a_back_is_drawn_only_if_it_is_double_sided() {
    let turned_away = red_triangle().indexed(&[0, 2, 1]);
    let culled = front(&turned_away);
    assert_eq!(inside(&culled), background(&culled));
    assert!(is_red(&Rgb(inside(&front(&turned_away.set("materials/0/doubleSided", true))))));
}

#[test]
fn a_flat_model_cannot_be_seen_from_the_side() {
    let side = sheet(&red_triangle(), json!({"view": "side"}));
    assert!(!side.pixels().any(is_red));
    assert!(sheet(&red_triangle(), json!({})).pixels().any(is_red));
}

#[test]
fn each_clip_has_a_labelled_row_under_one_camera() {
    let model = red_triangle().slide(&[0.0, 1.0], &[0.0, 2.0]).slide(&[0.0], &[0.0]);
    let sheet = front(&model);
    let row_height = LABEL_HEIGHT + SIZE;
    assert_eq!(sheet.dimensions(), (3 * SIZE, 2 * row_height));

    let left_edge = |column: u32, row: u32| {
        let is_covered =
            |x: &u32| (0..row_height).any(|y| is_red(sheet.get_pixel(column * SIZE + x, row * row_height + y)));
        (0..SIZE).find(is_covered)
    };
    let edges = [0, 1, 2].map(|column| left_edge(column, 0).unwrap());
    assert!(edges[1] > edges[0] + SIZE / 4 && edges[2] > edges[1] + SIZE / 4, "{edges:?}");
    assert_eq!(left_edge(0, 1), Some(edges[0]));
    assert_eq!(left_edge(1, 1), None);

    let renamed = front(&model.set("animations/1/name", "Sit"));
    let changed_rows = sheet.enumerate_pixels().filter(|&(x, y, pixel)| renamed.get_pixel(x, y) != pixel);
    let changed_rows: Vec<_> = changed_rows.map(|(_, y, _)| y).collect();
    assert!(!changed_rows.is_empty());
    assert!(changed_rows.iter().all(|y| (row_height..row_height + LABEL_HEIGHT).contains(y)));
}

#[test]
fn a_part_that_would_make_the_rest_a_speck_is_left_out() {
    let ten_faces = red_triangle().indexed(&[0, 1, 2].repeat(10));
    let with_sky = ten_faces
        .clone()
        .with("meshes", json!({"primitives": [{"attributes": {"POSITION": 0}}]}))
        .with("nodes", json!({"mesh": 1, "scale": [1000, 1000, 1000]}));
    // Wide enough for the label to name the part.
    let size = 256;
    let [alone, with_sky] = [ten_faces, with_sky].map(|model| sheet(&model, json!({"size": size})).into_raw());
    let label_bytes = (3 * size * LABEL_HEIGHT) as usize;
    assert_eq!(alone[label_bytes..], with_sky[label_bytes..]);
    assert_ne!(alone[..label_bytes], with_sky[..label_bytes]);
}

/// The delay of each frame, in hundredths of a second.
fn delays(model: &Model, mut options: Value) -> Vec<u16> {
    options["format"] = "gif".into();
    options["size"] = SIZE.into();
    let bytes = bytes_of(model.prepare(options));
    let decoder = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
    decoder.into_iter().map(|frame| frame.unwrap().delay).collect()
}

#[test]
fn a_gif_lasts_as_long_as_its_clips() {
    let model = red_triangle().slide(&[0.0, 1.0], &[0.0, 2.0]);
    let at_30 = delays(&model, json!({"fps": 30, "loop": ["0"]}));
    assert_eq!(at_30.len(), 30);
    assert_eq!(at_30.iter().sum::<u16>(), 100);

    // Browsers would slow a delay of 1 down.
    assert_eq!(delays(&model, json!({"fps": 100, "loop": ["0"]})), [2; 50]);
}

#[test]
fn a_picture_with_too_many_pixels_or_no_face_is_refused() {
    let long = red_triangle().slide(&[0.0, 1000.0], &[0.0, 1.0]);
    assert_refused(long.prepare(json!({"format": "gif", "size": 1024})), &["`size`", "million pixels"]);
    assert_refused(long.prepare(json!({"format": "png", "size": 100_000})), &["`size`"]);
    assert_refused(long.set("~/mode", constants::POINTS).prepare(json!({"format": "png"})), &["needs faces"]);
}
