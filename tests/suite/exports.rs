//! `raw`, `vat` and `pc2`, each read back by its layout and held against the JSON.

use serde_json::json;

use crate::support::model::*;
use crate::support::*;

use exr::prelude::{ReadChannels, ReadLayers};
use serde_json::Value;

fn bundle(model: &[u8], options: Value) -> std::collections::BTreeMap<String, Vec<u8>> {
    unzip(&bytes_of(prepare(model, options)))
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect()
}

#[test]
fn raw_holds_the_documents_numbers_by_frame_axis_and_vertex() {
    let mut document = bake(EMBER, json!({"fps": 2, "normals": true}));
    let flat = |keys: [&str; 3]| {
        document["frames"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|frame| keys.map(|key| numbers(&frame[key])).concat())
            .collect::<Vec<_>>()
    };
    let [narrow, wide] =
        [16, 32].map(|bits| bundle(EMBER, json!({"fps": 2, "normals": true, "format": "raw", "bits": bits})));
    assert!(
        narrow["frames.bin"]
            .as_chunks()
            .0
            .iter()
            .map(|&word| f64::from(i16::from_le_bytes(word)))
            .eq(flat(["vx", "vy", "vz"]))
    );
    assert!(
        wide["frames.bin"]
            .as_chunks()
            .0
            .iter()
            .map(|&word| f64::from(i32::from_le_bytes(word)))
            .eq(flat(["vx", "vy", "vz"]))
    );
    assert!(narrow["normals.bin"].iter().map(|&byte| f64::from(byte as i8)).eq(flat(["nx", "ny", "nz"])));
    let matrices: Vec<Vec<Vec<f32>>> = serde_json::from_value(document["skin"]["jointMatrices"].clone()).unwrap();
    assert_eq!(floats(&narrow["joint_matrices.bin"]), matrices.concat().concat());

    let described = parse(&narrow["model.json"]);
    assert_eq!(
        described["files"]["frames"],
        json!({"name": "frames.bin", "type": "int16", "shape": [matrices.len(), 3, colors(&document).len()]})
    );
    document.as_object_mut().unwrap().retain(|key, _| !key.starts_with("frames"));
    document["skin"].as_object_mut().unwrap().remove("jointMatrices");
    document["files"] = described["files"].clone();
    assert!(described == document);
}

#[test]
fn raw_names_the_largest_scale_that_fits_16_bits() {
    let model = Model::triangle().slide(&[0.0, 1.0], &[0.0, 9.0]);
    assert_refused(
        model.prepare(json!({"format": "raw", "scale": 3277})),
        &["i16", "largest `scale` that fits is 3276.", "`bits`"],
    );
    assert!(model.prepare(json!({"format": "raw", "scale": 3276.7})).is_ok());
}

#[test]
fn a_vat_that_wraps_rebuilds_every_frame() {
    let (count, frame_count) = (8192 + 7, 3);
    let points: Vec<_> =
        (0..count).map(|k| [(k % 100) as f32 / 100.0, (k / 100) as f32 / 100.0, (k % 7) as f32 / 7.0]).collect();
    let model = Model::of(&points).attribute("NORMAL", &vec![[1.0, 0.0, 0.0]; count]).clip(
        "rotation",
        "LINEAR",
        &[0.0, 1.0],
        &[NO_TURN, [0.5; 4]],
    );
    let (files, document) = (
        bundle(&model.glb(), json!({"fps": 2, "format": "vat"})),
        model.bake_with(json!({"scale": 1e5, "normals": true})),
    );
    let info = parse(&files["model-remap_info.json"]);
    assert_eq!(
        info["animations"],
        json!({"clip_0": {"startFrame": 1, "endFrame": 3, "framerate": 2, "looping": false}})
    );

    let reader = exr::prelude::read()
        .no_deep_data()
        .largest_resolution_level()
        .all_channels()
        .first_valid_layer()
        .all_attributes();
    let image = reader.pedantic().from_buffered(std::io::Cursor::new(&files["model_vat.exr"])).unwrap().layer_data;
    assert_eq!((image.size.0, image.size.1), (8192, 2 * 2 * frame_count));
    let texel = |column: usize, row: usize| {
        [2, 1, 0].map(|k| {
            f64::from(image.channel_data.list[k].sample_data.value_by_flat_index(row * 8192 + column).to_f32())
        })
    };
    let (low, high) = (numbers(&info["os-remap"]["Min"]), numbers(&info["os-remap"]["Max"]));
    let mesh = bake(&files["model.glb"], json!({"scale": 1e5}));
    for (frame, expected) in frames(&document).iter().enumerate() {
        let normal = triples(&document["frames"][frame], ["nx", "ny", "nz"])[0];
        for (vertex, rest) in frames(&mesh)[0].iter().enumerate() {
            let (column, row) = ((count - 1 - vertex) % 8192, (count - 1 - vertex) / 8192 * frame_count + frame);
            let [x, y, z] = [0, 1, 2].map(|k| low[k] + texel(column, row)[k] * (high[k] - low[k]));
            assert!(
                (0..3).all(|k| (f64::from(rest[k] - expected[vertex][k]) / 1e5 + [x, z, -y][k]).abs() < 1e-3),
                "{vertex} in {frame}"
            );
            let [x, y, z] = texel(column, row + 2 * frame_count).map(|channel| 127.0 * (2.0 * channel - 1.0));
            assert!((0..3).all(|k| (f64::from(normal[k]) - [x, z, -y][k]).abs() < 0.7));
        }
    }
}

#[test]
fn a_vat_too_tall_names_an_fps_that_fits() {
    let model = Model::triangle().slide(&[0.0, 100.0], &[0.0; 2]);
    assert_refused(model.prepare(json!({"format": "vat", "fps": 82})), &["16384", "`fps` to 81.9"]);
    assert!(model.prepare(json!({"format": "vat", "fps": 81.9})).is_ok());
}

#[test]
fn pc2_leaves_out_vertices_that_no_face_uses() {
    let model =
        Model::of(&[[9.0; 3], CORNERS[0], CORNERS[1], CORNERS[2]]).indexed(&[1, 2, 3]).slide(&[0.0, 0.5], &[0.0, 0.25]);
    let files = unzip(&bytes_of(model.prepare(json!({"format": "pc2"}))));
    let obj = "o mesh\nv 0.0 0.0 0.0 1.0 1.0 1.0\nv 1.0 0.0 0.0 1.0 1.0 1.0\nv 0.0 1.0 0.0 1.0 1.0 1.0\nf 1 2 3\n";
    assert_eq!(String::from_utf8_lossy(&files["mesh.obj"]), obj);
    let (header, samples) = files["clip_0.pc2"].split_at(32);
    assert_eq!(header, b"POINTCACHE2\0\x01\0\0\0\x03\0\0\0\0\0\0\0\0\0\x80\x3f\x02\0\0\0");
    assert_eq!(floats(samples), [CORNERS, CORNERS.map(|[x, y, z]| [x + 0.25, y, z])].concat().concat());
}

#[test]
fn with_each_format_every_option_changes_the_output_or_is_refused_by_name() {
    let model = Model::of(&[CORNERS, CORNERS].concat()).skinned(&[[0.0; 3]]).weighted(0, &[[0; 4]; 6], &[[1.0; 4]; 6]);
    let model = model
        .attribute("COLOR_0", &[[0.5; 3]; 6])
        .set("nodes/0/translation", [0, 1, 0])
        .with("nodes", json!({"mesh": 0}));
    let model = model.clip("/nodes/1/translation", "LINEAR", &[0.5, 1.0], &[[0.0; 3], [1.0; 3]]).slide(&[0.0], &[0.0]);
    let glb = model.set("scenes", json!([{"nodes": [0, 1, 2]}, {"nodes": [2]}])).glb();
    let options = json!({"fps": 7, "target": 9, "scale": 9, "bits": 32, "pretty": true, "densest": true, "apply_mesh_transform": true,
        "color_space": "linear", "legacy": false, "skin": false, "scene": "1", "clip": ["0"], "node": ["0"], "exclude": ["0"], "loop": ["0"],
        "trim": true, "axes": "x,z,y", "root_motion": "auto", "normals": true, "uvs": true, "face_colors": true, "weld": true, "bounds": true, "split": true});
    for format in ["json", "raw", "vat", "pc2"] {
        let plain = bytes_of(prepare(&glb, json!({"format": format})));
        for (name, value) in options.as_object().unwrap() {
            let is_always_on = format == "vat" && ["normals", "uvs"].contains(&name.as_str());
            match prepare(&glb, json!({"format": format, name: value})) {
                Err(refusal) => assert_mentions(refusal, &[&format!("`{name}`"), format]),
                prepared => assert_eq!(bytes_of(prepared) == plain, is_always_on, "{name} with {format}"),
            }
        }
    }
}

/// Reads a zip from the front, as Java's `ZipInputStream` does: each entry's data must mark its own end.
#[test]
fn a_bundle_can_be_read_without_seeking() {
    let zip = bytes_of(prepare(EMBER, json!({"format": "raw"})));
    let mut files = std::collections::BTreeMap::new();
    let mut rest = &zip[..];
    while let Some(header) = rest.strip_prefix(b"PK\x03\x04") {
        let [method, name_length, extra_length] =
            [4, 22, 24].map(|at| usize::from(u16::from_le_bytes([header[at], header[at + 1]])));
        assert_eq!(method, 8, "deflate");
        let (name, after_name) = header[26..].split_at(name_length);
        let mut decoder = flate2::bufread::DeflateDecoder::new(&after_name[extra_length..]);
        let mut content = Vec::new();
        std::io::copy(&mut decoder, &mut content).unwrap();
        let (descriptor, next) = decoder.into_inner().split_at(16);
        assert_eq!(descriptor[12..], (content.len() as u32).to_le_bytes());
        files.insert(String::from_utf8(name.into()).unwrap(), content);
        rest = next;
    }
    assert!(files.len() == 3 && files == unzip(&zip));
}
