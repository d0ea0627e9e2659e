//! What the tests share.

#[path = "../../../examples/make_pond/archive.rs"]
pub mod archive;
pub mod constants;
pub mod damage;
#[path = "../../../examples/make_pond/model.rs"]
pub mod j3d_model;
pub mod ktx2;
pub mod model;
pub mod program;
pub mod writer;

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use framekiln::{BakeOptions, Budget, Error, Limit, NamedFile, Prepared, Remedy, Source};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

pub const EMBER: &[u8] = include_bytes!("../../../samples/ember.glb");
pub const LAVA: &[u8] = include_bytes!("../../../samples/lava.btk.json");
pub const POND: &[u8] = include_bytes!("../../../samples/pond.szs");

/// Settings for a property test that runs the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}

/// `options` are written as JSON, which is shorter than the struct.
pub fn prepare_files(files: &[(&str, &[u8])], options: Value) -> Result<Prepared, Error> {
    let options: BakeOptions = serde_json::from_value(options).unwrap();
    let budget = Budget::default();
    let files = files.iter().map(|(name, bytes)| NamedFile { name: name.to_string(), bytes: bytes.to_vec().into() });
    let source = Source::from_files(files.collect(), &budget)?;
    framekiln::bake(&source, &options, &budget)
}

pub fn prepare(model: &[u8], options: Value) -> Result<Prepared, Error> {
    prepare_files(&[("model.glb", model)], options)
}

pub fn bytes_of(prepared: Result<Prepared, Error>) -> Vec<u8> {
    let mut bytes = Vec::new();
    prepared.unwrap().write(&mut bytes).unwrap();
    bytes
}

pub fn parse(bytes: &[u8]) -> Value {
    serde_json::from_slice(bytes).unwrap()
}

pub fn bake(model: &[u8], options: Value) -> Value {
    parse(&bytes_of(prepare(model, options)))
}

#[track_caller]
pub fn assert_mentions(message: impl ToString, words: &[&str]) {
    let message = message.to_string();
    for word in words {
        assert!(message.contains(word), "{message:?} lacks {word:?}");
    }
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, Error>, words: &[&str]) {
    assert_mentions(result.err().expect("it was accepted"), words);
}

#[track_caller]
pub fn assert_past_limit<T>(result: Result<T, Error>, limit: Limit, words: &[&str]) {
    let error = result.err().expect("it was accepted");
    assert_eq!(error.remedy(), Some(&Remedy::RaiseLimit(limit)), "{error}");
    assert_mentions(error, words);
}

pub fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

/// An object of three parallel arrays, as triples.
pub fn triples(object: &Value, keys: [&str; 3]) -> Vec<[i32; 3]> {
    let columns = keys.map(|key| numbers(&object[key]));
    (0..columns[0].len()).map(|row| columns.each_ref().map(|column| column[row] as i32)).collect()
}

/// The positions of a baked document, by frame and vertex.
pub fn frames(document: &Value) -> Vec<Vec<[i32; 3]>> {
    document["frames"].as_array().unwrap().iter().map(|frame| triples(frame, ["vx", "vy", "vz"])).collect()
}

/// Where one vertex is in each frame.
pub fn path(document: &Value, vertex: usize) -> Vec<[i32; 3]> {
    frames(document).iter().map(|frame| frame[vertex]).collect()
}

pub fn normals(document: &Value, frame: usize) -> Vec<[i32; 3]> {
    triples(&document["frames"][frame], ["nx", "ny", "nz"])
}

pub fn faces(document: &Value) -> Vec<[i32; 3]> {
    triples(&document["faces"], ["a", "b", "c"])
}

pub fn colors(document: &Value) -> Vec<[i32; 3]> {
    triples(&document["vcol"], ["r", "g", "b"])
}

#[track_caller]
pub fn assert_near(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    let is_near = actual.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() <= tolerance);
    assert!(is_near, "{actual:?} is not within {tolerance} of {expected:?}");
}

pub fn warning_codes(document: &Value) -> Vec<&str> {
    let Some(warnings) = document["warnings"].as_array() else { return Vec::new() };
    warnings.iter().map(|warning| warning["code"].as_str().unwrap()).collect()
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn unzip(bytes: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut files = BTreeMap::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).unwrap();
        let mut content = Vec::new();
        entry.read_to_end(&mut content).unwrap();
        files.insert(entry.name().unwrap().to_string(), content);
    }
    files
}
