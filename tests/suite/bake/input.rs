//! Every way in which the same triangle can be stored without compression.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::support::constants::*;
use crate::support::model::*;
use crate::support::*;

#[track_caller]
fn assert_is_the_triangle(files: &[(&str, &[u8])]) {
    let bytes = bytes_of(prepare_files(files, json!({"scale": 100, "fps": 2})));
    assert_eq!(parse(&bytes), Model::triangle().bake());
}

#[track_caller]
fn assert_bakes_as_the_triangle(model: Model) {
    assert_is_the_triangle(&[("any name", &model.glb())]);
}

#[test]
fn a_gltf_may_have_a_byte_order_mark_or_padding_or_be_utf16() {
    let model = Model::triangle();
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&model.binary));
    let text = String::from_utf8(model.gltf(&uri)).unwrap();
    let padded = format!("\u{feff}\r\n{text}\r\n\0\0");
    let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), padded.as_bytes(), &utf16] {
        assert_is_the_triangle(&[("model.txt", bytes)]);
    }
}

#[test]
fn integers_may_have_a_fraction_of_zero_and_keys_may_repeat_or_be_null() {
    let model = Model::triangle()
        .set("accessors/0/count", 3.0)
        .set("nodes/0/children", json!(null))
        .with("materials", json!({"extras": {"a": 1}}));
    let text = String::from_utf8(model.gltf("a.bin")).unwrap().replace("\"mesh\":0", "\"mesh\":7,\"mesh\":0e0");
    assert_is_the_triangle(&[("model.gltf", text.as_bytes()), ("a.bin", &model.binary)]);
}

#[test]
fn a_data_uri_may_be_percent_encoded() {
    let model = Model::triangle();
    let escaped = BASE64_STANDARD.encode(&model.binary).replace('A', "%41").replace('/', "%2F");
    assert_is_the_triangle(&[("model.gltf", &model.gltf(&format!("data:application/octet-stream;base64,{escaped}")))]);
}

#[test]
fn names_match_across_unicode_forms() {
    let model = Model::triangle();
    let composed = "caf\u{e9}.bin";
    let decomposed = "cafe\u{301}.bin";
    for (uri, name) in [(composed, decomposed), (decomposed, composed)] {
        let files = [("model.gltf", &model.gltf(uri)[..]), (name, &model.binary)];
        assert_is_the_triangle(&files);
        assert_is_the_triangle(&[("model.zip", &zip(&files))]);
    }
}

#[test]
fn a_side_file_is_never_taken_from_another_folder() {
    let model = Model::triangle();
    let files = [("model.gltf", &model.gltf("body/data.bin")[..]), ("sword/data.bin", &model.binary)];
    assert_refused(prepare_files(&files, json!({})), &["\"body/data.bin\" is missing"]);
}

#[test]
fn side_files_match_by_path_and_else_by_their_last_segment() {
    let model = Model::triangle();
    for (uri, name) in [
        ("a%20b.bin", "a b.bin"),
        ("100%.bin", "100%.bin"),
        ("a%20b", "a%20b"),
        ("x\\Y.BIN", "x/y.bin"),
        ("C:/far/y.bin", "y.bin"),
    ] {
        assert_is_the_triangle(&[(name, &model.binary), ("model.gltf", &model.gltf(uri))]);
    }
    assert_is_the_triangle(&[
        ("m/model.gltf", &model.gltf("../b/y.bin")),
        ("a/y.bin", &[9; 36]),
        ("b/y.bin", &model.binary),
    ]);
}

#[test]
fn a_side_file_whose_name_is_in_two_folders_is_not_guessed() {
    let model = Model::triangle();
    let ambiguous = prepare_files(
        &[("model.gltf", &model.gltf("y.bin")), ("a/y.bin", &[9; 36]), ("b/y.bin", &model.binary)],
        json!({}),
    );
    assert_refused(ambiguous, &["buffers[0]", "\"y.bin\" is missing"]);
}

#[test]
fn a_zip_stands_for_the_model_in_it() {
    let model = Model::triangle();
    let files: [(&str, &[u8]); 3] = [
        ("__MACOSX/._model.gltf", b"\0\x05\x16\x07"),
        ("m/model.gltf", &model.gltf("a.bin")),
        ("m/a.bin", &model.binary),
    ];
    assert_is_the_triangle(&[("download", &zip(&files))]);
}

#[test]
fn hidden_files_in_a_zip_or_an_upload_are_passed_over() {
    let model = Model::triangle();
    // The URI has a folder that the files have lost, so the buffer is found by its last segment.
    let files: [(&str, &[u8]); 5] = [
        ("./model.gltf", &model.gltf("data/a.bin")),
        ("a.bin", &model.binary),
        (".old.glb", EMBER),
        (".backup/model.glb", EMBER),
        (".backup/a.bin", &[9; 36]),
    ];
    assert_is_the_triangle(&files);
    assert_is_the_triangle(&[("download", &zip(&files))]);
    assert_refused(prepare_files(&files[1..], json!({})), &["no model", "hidden files"]);
}

#[test]
fn a_hidden_file_is_read_if_a_uri_names_it_or_all_files_are_hidden() {
    let model = Model::triangle();
    assert_is_the_triangle(&[("model.gltf", &model.gltf(".data/a.bin")), (".data/a.bin", &model.binary)]);
    assert_is_the_triangle(&[(".cache/model.gltf", &model.gltf("a.bin")), (".cache/a.bin", &model.binary)]);
}

#[test]
fn a_zip_of_two_models_is_refused() {
    let archive = zip(&[("a.glb", EMBER), ("b.glb", EMBER)]);
    assert_refused(prepare(&archive, json!({})), &["\"a.glb\", \"b.glb\""]);
}

#[test]
fn a_glb_may_have_unknown_chunks_and_a_false_length() {
    const HEADER_LENGTH: usize = 12;
    let plain = Model::triangle().glb();
    let (header, chunks) = plain.split_at(HEADER_LENGTH);
    let glb = [header, b"\x04\0\0\0XTRAabcd", chunks].concat();
    assert_is_the_triangle(&[("model.glb", &glb)]);
}

#[test]
fn positions_may_be_quantized_and_interleaved() {
    // Each position lies between two bytes of other data. Normalized, -128 and -127 are both -1.
    let elements: [[i8; 5]; 3] = [[9, 0, 0, 0, 9], [9, -128, 0, 0, 9], [9, 0, -127, 0, 9]];
    let mut model = Model::triangle();
    let accessor = model.accessor(BYTE, 3, 3, elements.concat().into_iter().map(i8::cast_unsigned));
    let model = model
        .set("~/attributes/POSITION", accessor)
        .set("accessors/1/normalized", true)
        .set("accessors/1/byteOffset", 1)
        .set("bufferViews/1/byteStride", 5)
        .set("nodes/0/rotation", [0, 0, 1, 0]);
    assert_bakes_as_the_triangle(model);
}

#[test]
fn a_sparse_accessor_needs_no_view() {
    let mut model = Model::triangle();
    let indices = model.view([1, 2]);
    let sparse = json!({
        "count": 2,
        "indices": {"bufferView": indices, "componentType": UNSIGNED_BYTE},
        "values": {"bufferView": 0, "byteOffset": size_of_val(&CORNERS[0])},
    });
    assert_bakes_as_the_triangle(model.set("accessors/0", zero_vectors(3)).set("accessors/0/sparse", sparse));
}

#[test]
fn a_required_extension_that_only_shades_is_accepted() {
    assert_bakes_as_the_triangle(
        Model::triangle().set("extensionsRequired", ["KHR_materials_sheen", "KHR_lights_punctual"]),
    );
}

#[test]
fn a_later_minor_version_is_baked_with_a_warning_only_if_it_is_required() {
    let model = Model::triangle().set("asset/version", "2.1");
    assert_eq!(warning_codes(&model.clone().set("asset/minVersion", "2.1").bake()), ["later_version"]);
    assert_bakes_as_the_triangle(model);
}
