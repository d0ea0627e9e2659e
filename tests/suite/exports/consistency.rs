//! What must hold of any output, whatever the model: its files agree with each other, and every number is finite.

use std::collections::BTreeMap;

use framekiln::Format;
use serde_json::Value;

use super::engine_files::{Mesh, Texture};
use super::read_all;
use crate::support::{colors, faces, frames, parse, unzip};

type Files = BTreeMap<String, Vec<u8>>;

/// The output must not be split by clip.
pub fn assert_is_consistent(format: Format, output: &[u8]) {
    match format {
        Format::Json => check_json(&parse(output)),
        Format::Raw => check_raw(&unzip(output)),
        Format::Vat => check_vat(&unzip(output)),
        Format::Bones => check_bones(&unzip(output)),
        Format::Pc2 => check_pc2(&unzip(output)),
        Format::Png => assert!(image::load_from_memory(output).unwrap().width() > 0),
        Format::Gif => check_gif(output),
        other => panic!("{other:?} has no check"),
    }
}

fn count(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn ending_in<'a>(files: &'a Files, suffix: &str) -> &'a [u8] {
    files.iter().find(|(name, _)| name.ends_with(suffix)).unwrap().1
}

/// Returns the number of vertices.
fn check_document(document: &Value) -> usize {
    assert!(document["qscale"].is_number());
    let vertex_count = colors(document).len();
    assert!(faces(document).concat().iter().all(|&vertex| (vertex as usize) < vertex_count));
    vertex_count
}

fn check_json(document: &Value) {
    let vertex_count = check_document(document);
    assert!(frames(document).iter().all(|frame| frame.len() == vertex_count));
}

fn check_raw(files: &Files) {
    let document = parse(&files["model.json"]);
    assert_eq!(count(&document["files"]["frames"]["shape"][2]), check_document(&document));
    for array in document["files"].as_object().unwrap().values() {
        let bytes = &files[array["name"].as_str().unwrap()];
        let length: usize = array["shape"].as_array().unwrap().iter().map(count).product();
        match array["type"].as_str().unwrap() {
            "int16" => assert_eq!(bytes.len(), 2 * length),
            "float32" => assert_eq!(finite_floats(bytes), length),
            other => panic!("{other} was not asked for"),
        }
    }
}

/// Returns how many there are.
fn finite_floats(bytes: &[u8]) -> usize {
    let floats = read_all(bytes, f32::from_le_bytes);
    assert!(floats.iter().all(|float| float.is_finite()));
    floats.len()
}

fn check_pc2(files: &Files) {
    const HEADER_BYTES: usize = 32;
    let obj = str::from_utf8(&files["mesh.obj"]).unwrap();
    let words_after =
        |keyword| obj.lines().filter_map(move |line| line.strip_prefix(keyword)).map(str::split_whitespace);
    let point_count = words_after("v ").count();
    assert!(words_after("v ").flatten().all(|number| number.parse::<f32>().unwrap().is_finite()));
    let mut corners = words_after("f ").flatten().map(|corner| corner.split('/').next().unwrap());
    assert!(corners.all(|number| (1..=point_count).contains(&number.parse().unwrap())));

    let caches = Vec::from_iter(files.iter().filter(|(name, _)| name.ends_with(".pc2")));
    assert!(!caches.is_empty());
    for (_, cache) in caches {
        let (header, samples) = cache.split_at(HEADER_BYTES);
        let fields = read_all(header, u32::from_le_bytes);
        assert_eq!(fields[4] as usize, point_count);
        assert_eq!(finite_floats(samples), 3 * point_count * fields[7] as usize);
    }
}

/// Checks what `vat` and `bones` share, and returns their mesh, texture and JSON.
fn check_engine_files(files: &Files) -> (Mesh, Texture, Value) {
    let mesh = Mesh::read(ending_in(files, ".glb"));
    for primitive in 0..mesh.primitives().len() {
        let positions = mesh.floats::<3>(primitive, "POSITION");
        assert!(positions.as_flattened().iter().all(|coordinate| coordinate.is_finite()));
        assert!(mesh.indices(primitive).iter().all(|&vertex| (vertex as usize) < positions.len()));
    }
    let texture = Texture::read(ending_in(files, ".exr"));
    let [width, height] = texture.size();
    assert!((0..width * height).all(|index| texture.texel(index % width, index / width).is_finite()));
    (mesh, texture, parse(ending_in(files, ".json")))
}

fn assert_clips_end_before(info: &Value, end: usize) {
    assert!(info["animations"].as_object().unwrap().values().all(|clip| count(&clip["endFrame"]) < end));
}

fn check_vat(files: &Files) {
    let (mesh, texture, info) = check_engine_files(files);
    let frame_count = count(&info["os-remap"]["Frames"]);
    assert_eq!(texture.size()[1] % frame_count, 0);
    // Its frames are counted from 1.
    assert_clips_end_before(&info, frame_count + 1);
    for primitive in 0..mesh.primitives().len() {
        let look_ups = mesh.floats::<2>(primitive, "TEXCOORD_1");
        assert_eq!(look_ups.len(), mesh.floats::<3>(primitive, "POSITION").len());
        assert!(look_ups.as_flattened().iter().all(|coordinate| (0.0..1.0).contains(coordinate)));
    }
}

fn check_bones(files: &Files) {
    let (mesh, texture, info) = check_engine_files(files);
    let joint_count = info["joints"].as_array().unwrap().len();
    assert_eq!(texture.size(), [4 * (joint_count + 1), count(&info["frames"])]);
    assert_clips_end_before(&info, count(&info["frames"]));
    for primitive in 0..mesh.primitives().len() {
        let joints = mesh.joints(primitive, "JOINTS_0");
        assert!(joints.as_flattened().iter().all(|&joint| usize::from(joint) < joint_count));
    }
}

fn check_gif(output: &[u8]) {
    let decoder = gif::DecodeOptions::new().read_info(output).unwrap();
    let pixel_count = usize::from(decoder.width()) * usize::from(decoder.height());
    let frames = Vec::from_iter(decoder.into_iter().map(Result::unwrap));
    assert!(!frames.is_empty());
    assert!(frames.iter().all(|frame| frame.buffer.len() == pixel_count));
}
