//! `format=raw`.

use serde_json::{Value, json};

use super::{bundle, read_all};
use crate::support::model::*;
use crate::support::*;

fn json_document() -> Value {
    bake(EMBER, json!({"fps": 2, "normals": true}))
}

fn raw_options(bits: u32) -> Value {
    json!({"fps": 2, "normals": true, "format": "raw", "bits": bits})
}

/// Three arrays of every frame, one after the other.
fn flattened(document: &Value, keys: [&str; 3]) -> Vec<f64> {
    let mut all = Vec::new();
    for frame in document["frames"].as_array().unwrap() {
        for key in keys {
            all.extend(numbers(&frame[key]));
        }
    }
    all
}

fn widened<T: Into<f64>>(numbers: Vec<T>) -> Vec<f64> {
    numbers.into_iter().map(Into::into).collect()
}

#[test]
fn the_binary_files_hold_the_documents_numbers_by_frame_axis_and_vertex() {
    let document = json_document();
    let narrow = bundle(EMBER, raw_options(16));
    let wide = bundle(EMBER, raw_options(32));

    let positions = flattened(&document, ["vx", "vy", "vz"]);
    assert!(widened(read_all(&narrow["frames.bin"], i16::from_le_bytes)) == positions);
    assert!(widened(read_all(&wide["frames.bin"], i32::from_le_bytes)) == positions);

    let normals = flattened(&document, ["nx", "ny", "nz"]);
    assert!(widened(read_all(&narrow["normals.bin"], i8::from_le_bytes)) == normals);

    let matrices: Vec<Vec<Vec<f32>>> = serde_json::from_value(document["skin"]["jointMatrices"].clone()).unwrap();
    assert_eq!(read_all(&narrow["joint_matrices.bin"], f32::from_le_bytes), matrices.concat().concat());
}

#[test]
fn model_json_describes_the_binary_files_and_holds_the_rest_of_the_document() {
    let mut document = json_document();
    let description = parse(&bundle(EMBER, raw_options(16))["model.json"]);
    let shape = [frames(&document).len(), 3, colors(&document).len()];
    assert_eq!(description["files"]["frames"], json!({"name": "frames.bin", "type": "int16", "shape": shape}));

    document.as_object_mut().unwrap().retain(|key, _| !key.starts_with("frames"));
    document["skin"].as_object_mut().unwrap().remove("jointMatrices");
    document["files"] = description["files"].clone();
    assert!(description == document);
}

#[test]
fn a_refusal_names_the_largest_scale_that_fits_16_bits() {
    let model = Model::triangle().slide(&[0.0, 1.0], &[0.0, 9.0]);
    let too_large = model.prepare(json!({"format": "raw", "scale": 3277}));
    assert_refused(too_large, &["i16", "largest `scale` that fits is 3276.", "`bits`"]);
    assert!(model.prepare(json!({"format": "raw", "scale": 3276.7})).is_ok());
}
