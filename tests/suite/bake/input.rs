//! Every way in which the same triangle can be stored.

use framekiln::Limit;
use serde_json::json;

use crate::support::model::*;
use crate::support::*;

use base64::prelude::{BASE64_STANDARD, Engine};

#[track_caller]
fn assert_is_the_triangle(files: &[(&str, &[u8])]) {
    assert_eq!(parse(&bytes_of(prepare_files(files, json!({"scale": 100, "fps": 2})))), Model::triangle().bake());
}

#[track_caller]
fn assert_bakes_as_the_triangle(model: Model) {
    assert_is_the_triangle(&[("any name", &model.glb())]);
}

#[test]
fn a_gltf_as_editors_save_it() {
    let model = Model::triangle();
    let text = String::from_utf8(
        model.gltf(&format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&model.binary))),
    )
    .unwrap();
    let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.clone().into(), format!("\u{feff}\r\n{text}\r\n\0\0").into(), utf16] {
        assert_is_the_triangle(&[("model.txt", &bytes)]);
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
    assert_refused(prepare(&zip(&[("a.glb", EMBER), ("b.glb", EMBER)]), json!({})), &["\"a.glb\", \"b.glb\""]);
}

#[test]
fn a_glb_may_have_unknown_chunks_and_a_false_length() {
    let mut glb = Model::triangle().glb();
    glb.splice(12..12, *b"\x04\0\0\0XTRAabcd");
    assert_is_the_triangle(&[("model.glb", &glb)]);
}

#[test]
fn quantized_interleaved_positions() {
    let mut model = Model::triangle();
    let accessor = model.accessor(5120, 3, 3, [9, 0, 0, 0, 9, 9, 0x80, 0, 0, 9, 9, 0, 0x81, 0, 9]);
    let model = model
        .set("~/attributes/POSITION", accessor)
        .set("accessors/1/normalized", true)
        .set("accessors/1/byteOffset", 1);
    // -128 and -127 are both -1.
    assert_bakes_as_the_triangle(model.set("bufferViews/1/byteStride", 5).set("nodes/0/rotation", [0, 0, 1, 0]));
}

#[test]
fn a_sparse_accessor_without_a_view() {
    let mut model = Model::triangle();
    let sparse = json!({"count": 2, "indices": {"bufferView": model.view([1, 2]), "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 12}});
    assert_bakes_as_the_triangle(
        model.set("accessors/0", json!({"count": 3, "type": "VEC3", "componentType": 5126, "sparse": sparse})),
    );
}

#[test]
fn meshopt_under_both_names() {
    use meshoptimizer_rs::codec::{VertexEncoding, encode_vertex_buffer};
    for name in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        let mut model = Model::triangle();
        model.binary =
            encode_vertex_buffer(&model.binary, 3, 12, VertexEncoding::default(), &mut Default::default()).unwrap();
        let extension =
            json!({"buffer": 0, "byteLength": model.binary.len(), "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"});
        model.view([]);
        let model = model.set("bufferViews/0", json!({"buffer": 1, "byteLength": 36, "extensions": {name: extension}}));
        assert_bakes_as_the_triangle(
            model.set("buffers", json!([{}, {"byteLength": 36}])).set("extensionsRequired", [name]),
        );
    }
}

#[test]
fn draco_whatever_counts_its_accessors_state() {
    use draco_core::*;
    let (mut mesh, mut positions, mut model) = (Mesh::new(), PointAttribute::new(), Model::triangle());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 3);
    positions.buffer_mut().write(0, &model.binary);
    mesh.set_num_points(3);
    mesh.add_attribute(positions);
    mesh.add_face([0, 1, 2].map(PointIndex));
    let (mut encoder, mut options, mut stream) = (MeshEncoder::new(), EncoderOptions::new(), EncoderBuffer::new());
    options.set_encoding_method(0);
    encoder.set_mesh(mesh);
    encoder.encode(&options, &mut stream).unwrap();
    let extension = json!({"bufferView": model.view(stream.data().to_vec()), "attributes": {"POSITION": 0}});
    let model = model.set("~/extensions/KHR_draco_mesh_compression", extension);
    let stating =
        |count: u64| model.clone().set("accessors/0", json!({"count": count, "type": "VEC3", "componentType": 5126}));
    assert_bakes_as_the_triangle(stating(3));
    assert_bakes_as_the_triangle(stating(1));
    stating(4_000_000_000).is_past_limit(Limit::Decoded, &["Draco"]);
    model.set("bufferViews/1/byteLength", 12).is_refused(&["meshes[0].primitives[0]", "Draco"]);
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
