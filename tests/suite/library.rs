//! What an engine's importer uses: frames, parts and joints as Rust values, and errors that can be taken apart.

use std::error::Error as _;
use std::io;

use framekiln::{Bake, BakeOptions, BakedModel, Budget, ErrorCode, Format, Limits, LoadedModel, Source, WarningCode};
use serde_json::{Value, json};

use crate::support::model::*;
use crate::support::*;

fn options(value: Value) -> BakeOptions {
    serde_json::from_value(value).unwrap()
}

fn source(glb: &[u8]) -> Source {
    Source::from_bytes("model.glb", glb.to_vec(), &Budget::default()).unwrap()
}

fn bake_of(glb: &[u8], with: Value) -> Bake {
    Bake::new(&source(glb), &options(with), &Budget::default()).unwrap()
}

/// A triangle in the XY plane that slides a quarter of a unit along X in one second.
fn sliding() -> Vec<u8> {
    Model::triangle().slide(&[0.0, 1.0], &[0.0, 0.25]).glb()
}

#[test]
fn a_sampler_gives_floats_and_integers_in_any_order() {
    let bake = bake_of(&sliding(), json!({"fps": 2, "scale": 100, "normals": true}));
    let mut sampler = bake.sampler();
    let mut floats = [[0.0; 3]; 3];
    let mut integers = [[0; 3]; 3];
    let mut matrices = [[0.0; 16]];
    for (frame, x, rounded) in [(2, 0.25, 25), (0, 0.0, 0), (1, 0.125, 12)] {
        sampler.positions(frame, &mut floats).unwrap();
        assert_eq!(floats, [[x, 0.0, 0.0], [1.0 + x, 0.0, 0.0], [x, 1.0, 0.0]]);
        sampler.integer_positions(frame, &mut integers).unwrap();
        assert_eq!(integers[2], [rounded, 100, 0]);
        sampler.joint_matrices(frame, &mut matrices).unwrap();
        assert_eq!(matrices[0][..4], [1.0, 0.0, 0.0, x]);
    }
    sampler.normals(1, &mut floats).unwrap();
    sampler.integer_normals(1, &mut integers).unwrap();
    assert_eq!(floats, [[0.0, 0.0, 1.0]; 3]);
    assert_eq!(integers, [[0, 0, 127]; 3]);
}

#[test]
fn a_sampler_refuses_a_wrong_frame_a_wrong_buffer_and_normals_that_were_not_asked_for() {
    let bake = bake_of(&sliding(), json!({"fps": 2}));
    let mut sampler = bake.sampler();
    assert_refused(sampler.positions(3, &mut [[0.0; 3]; 3]), &["frame 3", "there are 3"]);
    assert_refused(sampler.positions(0, &mut [[0.0; 3]; 4]), &["4 elements", "3 vertices"]);
    assert_refused(sampler.joint_matrices(0, &mut []), &["0 elements"]);
    assert_refused(sampler.normals(0, &mut [[0.0; 3]; 3]), &["`normals`"]);
    assert!(bake.frame(3).is_none());
}

#[test]
fn integer_frames_have_the_default_height_under_a_format_of_floats_too() {
    for format in ["json", "vat", "pc2"] {
        let bake = bake_of(&sliding(), json!({"fps": 1, "format": format}));
        assert_eq!(bake.scale(), 2048.0);
        assert_eq!(bake.frames().last().unwrap().positions, [[512, 0, 0], [2560, 0, 0], [512, 2048, 0]]);
    }
}

#[test]
fn floats_meet_neither_the_integers_nor_the_size_of_the_json() {
    let far = source(&Model::triangle().slide(&[0.0, 1.0], &[0.0, 1e7]).glb());
    let no_output = Budget::new(Limits { max_output: 0, ..Limits::default() });
    let at_one_fps = options(json!({"fps": 1}));
    assert_refused(Bake::new(&far, &at_one_fps, &Budget::default()), &["does not fit an i32"]);
    assert_refused(Bake::new(&far, &at_one_fps, &no_output), &["past the limit"]);

    let model = BakedModel::new(&far, &at_one_fps, &no_output).unwrap();
    let mut floats = [[0.0; 3]; 3];
    model.sampler().positions(1, &mut floats).unwrap();
    assert_eq!(floats[0], [1e7, 0.0, 0.0]);
    model.sampler().integer_positions(0, &mut [[0; 3]; 3]).unwrap();
    assert_refused(model.sampler().integer_positions(1, &mut [[0; 3]; 3]), &["does not fit an i32"]);
}

#[test]
fn a_model_without_an_integer_scale_has_floats_but_no_integers() {
    let tiny = source(&Model::triangle().set("nodes/0/scale", json!([1e-37, 1e-37, 1e-37])).glb());
    let as_pc2 = options(json!({"format": "pc2"}));
    let budget = Budget::default();
    assert!(unzip(&bytes_of(framekiln::bake(&tiny, &as_pc2, &budget))).contains_key("mesh.obj"));
    assert_refused(Bake::new(&tiny, &as_pc2, &budget), &["`scale`"]);
    let model = BakedModel::new(&tiny, &as_pc2, &budget).unwrap();
    model.sampler().positions(0, &mut [[0.0; 3]; 3]).unwrap();
    assert_refused(model.sampler().integer_positions(0, &mut [[0; 3]; 3]), &["`scale`"]);
}

#[test]
fn the_values_are_those_of_the_document() {
    let with = json!({"fps": 3, "uvs": true, "face_colors": true, "axes": "x,-z,y", "root_motion": "auto"});
    let bake = bake_of(EMBER, with.clone());
    let document = crate::support::bake(EMBER, with);
    let as_written = |text: String| parse(text.as_bytes());
    assert_eq!(as_written(serde_json::to_string(&bake.parts()).unwrap()), document["parts"]);
    assert_eq!(as_written(serde_json::to_string(&bake.animation_clips()).unwrap()), document["animationClips"]);
    assert_eq!(as_written(serde_json::to_string(&bake.joints()).unwrap()), document["skin"]["joints"]);

    assert!(bake.frames().map(|frame| frame.positions).eq(frames(&document)));
    assert!(bake.frames().map(|frame| frame.root_motion).eq(triples(&document["rootMotion"], ["x", "y", "z"])));
    let face_colors = bake.face_colors().iter().map(|color| color.map(i32::from));
    assert!(face_colors.eq(triples(&document["fcol"], ["r", "g", "b"])));
    let floats = |list: &Value| numbers(list).into_iter().map(|number| number as f32).collect::<Vec<_>>();
    assert!(bake.uvs().iter().map(|[u, _]| *u).eq(floats(&document["uv"]["u"])));
    let last = bake.vertex_count() - 1;
    assert_eq!(floats(&document["skin"]["bindPositions"][last]), bake.bind_positions()[last]);
    assert_eq!(floats(&document["skin"]["weights"]["weights"][100]), bake.skin_weights()[100].weights);
}

#[test]
fn one_load_gives_the_bytes_of_separate_bakes() {
    let budget = Budget::default();
    let model = LoadedModel::load(&source(EMBER), &BakeOptions::default(), &budget).unwrap();
    for with in [json!({"weld": true}), json!({"format": "vat"}), json!({"format": "raw", "face_colors": true})] {
        let shared = Bake::from_model(&model, &options(with.clone()), &budget).map(Bake::into_prepared);
        assert!(bytes_of(shared) == bytes_of(prepare(EMBER, with)));
    }
    let other_clips = BakeOptions { clip: vec!["Walk".into()], format: Format::Raw, ..BakeOptions::default() };
    assert_refused(Bake::from_model(&model, &other_clips, &budget), &["`clip`", "loaded"]);
}

#[test]
fn an_error_has_its_file_its_place_and_its_source() {
    let broken = Model::triangle().set("accessors/0/bufferView", 7);
    let error = prepare(&broken.glb(), json!({})).err().unwrap();
    assert_eq!(error.file(), Some("model.glb"));
    assert_eq!(error.place(), Some("meshes[0].primitives[0]: POSITION: accessors[0]"));
    assert!(error.reason().starts_with("bufferViews[7] does not exist") && error.source().is_none());

    let error = Source::from_path("nowhere.glb".as_ref(), None, &Budget::default()).unwrap_err();
    assert_eq!((error.code(), error.file()), (ErrorCode::Io, Some("nowhere.glb")));
    assert_eq!(error.source().unwrap().downcast_ref::<io::Error>().unwrap().kind(), io::ErrorKind::NotFound);
}

#[test]
fn a_warning_has_a_kind_to_match_on() {
    let bake = bake_of(&Model::triangle().set("asset/minVersion", "2.1").glb(), json!({}));
    let [warning] = bake.warnings() else { panic!("{:?}", bake.warnings()) };
    assert_eq!((warning.kind, warning.code), (WarningCode::LaterVersion, "later_version"));
}
