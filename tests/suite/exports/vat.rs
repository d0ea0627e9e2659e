//! `format=vat`.

use std::io::Cursor;

use exr::prelude::{AnyChannels, FlatSamples, Layer, ReadChannels, ReadLayers};
use glam::DVec3;
use serde_json::json;

use super::bundle;
use crate::support::model::*;
use crate::support::*;

/// The widest texture. More vertices wrap into further blocks of rows.
const WIDTH: usize = 8192;
const NORMAL_LENGTH: f64 = 127.0;

/// An EXR, as the `exr` crate reads it.
struct Texture(Layer<AnyChannels<FlatSamples>>);

impl Texture {
    fn read(bytes: &[u8]) -> Self {
        let reader = exr::prelude::read()
            .no_deep_data()
            .largest_resolution_level()
            .all_channels()
            .first_valid_layer()
            .all_attributes()
            .pedantic();
        Self(reader.from_buffered(Cursor::new(bytes)).unwrap().layer_data)
    }

    fn texel(&self, column: usize, row: usize) -> DVec3 {
        let index = row * self.0.size.width() + column;
        let sample = |channel: usize| self.0.channel_data.list[channel].sample_data.value_by_flat_index(index);
        // EXR sorts its channels by name.
        let [blue, green, red] = [0, 1, 2].map(|channel| f64::from(sample(channel).to_f32()));
        DVec3::new(red, green, blue)
    }
}

/// The texture has Blender's axes, with Z up.
fn to_gltf_axes(vector: DVec3) -> DVec3 {
    DVec3::new(vector.x, vector.z, -vector.y)
}

fn vector(numbers: [i32; 3]) -> DVec3 {
    numbers.map(f64::from).into()
}

/// Points spread over the unit cube, which all have one normal and turn for a second.
fn turning_points(count: usize) -> Model {
    let point = |k: usize| [(k % 100) as f32 / 100.0, (k / 100) as f32 / 100.0, (k % 7) as f32 / 7.0];
    let points: Vec<_> = (0..count).map(point).collect();
    let still = Model::of(&points).attribute("NORMAL", &vec![[1.0, 0.0, 0.0]; count]);
    still.clip("rotation", "LINEAR", &[0.0, 1.0], &[NO_TURN, [0.5; 4]])
}

#[test]
fn a_texture_that_wraps_rebuilds_every_frame() {
    const VERTICES: usize = WIDTH + 7;
    const FRAMES: usize = 3;
    /// Two blocks, each with a row for each frame. As many rows of normals follow.
    const OFFSET_ROWS: usize = 2 * FRAMES;
    const SCALE: f64 = 1e5;

    let model = turning_points(VERTICES);
    let files = bundle(&model.glb(), json!({"fps": 2, "format": "vat"}));
    let info = parse(&files["model-remap_info.json"]);
    let clip = json!({"startFrame": 1, "endFrame": FRAMES, "framerate": 2, "looping": false});
    assert_eq!(info["animations"], json!({"clip_0": clip}));

    let texture = Texture::read(&files["model_vat.exr"]);
    assert_eq!(texture.0.size.width(), WIDTH);
    assert_eq!(texture.0.size.height(), 2 * OFFSET_ROWS);

    let min = DVec3::from_slice(&numbers(&info["os-remap"]["Min"]));
    let max = DVec3::from_slice(&numbers(&info["os-remap"]["Max"]));
    let mesh = frames(&bake(&files["model.glb"], json!({"scale": SCALE}))).remove(0);
    let document = model.bake_with(json!({"scale": SCALE, "normals": true}));
    let positions = frames(&document);
    assert_eq!(positions.len(), FRAMES);
    for (frame, positions) in positions.iter().enumerate() {
        let normals = normals(&document, frame);
        for vertex in 0..VERTICES {
            // The last vertex comes first.
            let slot = VERTICES - 1 - vertex;
            let column = slot % WIDTH;
            let row = slot / WIDTH * FRAMES + frame;

            let offset = to_gltf_axes(min + texture.texel(column, row) * (max - min));
            let expected_offset = (vector(positions[vertex]) - vector(mesh[vertex])) / SCALE;
            assert!(offset.abs_diff_eq(expected_offset, 1e-3), "the position of {vertex} in {frame}");

            let normal = NORMAL_LENGTH * to_gltf_axes(2.0 * texture.texel(column, OFFSET_ROWS + row) - 1.0);
            assert!(normal.abs_diff_eq(vector(normals[vertex]), 0.7), "the normal of {vertex} in {frame}");
        }
    }
}

#[test]
fn a_texture_too_tall_is_refused_with_an_fps_that_fits() {
    let model = Model::triangle().slide(&[0.0, 100.0], &[0.0; 2]);
    assert_refused(model.prepare(json!({"format": "vat", "fps": 82})), &["16384", "`fps` to 81.9"]);
    assert!(model.prepare(json!({"format": "vat", "fps": 81.9})).is_ok());
}
