//! The animations beside BTK, models and archives. Expected values are worked out from the formats' descriptions.

mod binary;
mod damage;
mod indices;
mod json;
mod models;
mod pack;
mod pairing;
mod properties;
mod speed;
mod strategies;
mod unpack;

use std::collections::BTreeMap;

use framekiln::{BakeOptions, Budget, Error, NamedFile, PackOptions, Prepared, Source, UnpackOptions};
use serde_json::{Value, json};

use crate::btk::{convert_with, converted};
use crate::support::{bytes_of, parse, unzip};

fn binary(json: &Value) -> Vec<u8> {
    converted(json.to_string().as_bytes())
}

fn try_binary(json: &Value) -> Result<Prepared, Error> {
    convert_with(json.to_string().as_bytes(), json!({}))
}

/// The JSON that the binary form of `json` gives.
fn through_binary(json: &Value) -> Value {
    parse(&converted(&binary(json)))
}

fn frames(file: &[u8]) -> Value {
    parse(&bytes_of(convert_with(file, json!({"format": "frames"}))))
}

fn codes(prepared: Result<Prepared, Error>) -> Vec<&'static str> {
    prepared.unwrap().warnings().iter().map(|warning| warning.code).collect()
}

/// A BTK that scrolls `material` for `duration` frames.
fn scroll(material: &str, duration: u16) -> Value {
    json!({"duration": duration, "animations": [{"material_name": material, "translation_u": [[0, 0], [duration, 1]]}]})
}

fn source(name: &str, bytes: &[u8]) -> Source {
    Source::from_bytes(name, bytes.to_vec(), &Budget::default()).unwrap()
}

fn inspect(source: &Source) -> Value {
    let inspection = framekiln::inspect(source, &BakeOptions::default(), &Budget::default());
    parse(&bytes_of(inspection.map(framekiln::Inspection::into_prepared)))
}

fn unpack(archive: &[u8], options: Value) -> Result<Prepared, Error> {
    let options: UnpackOptions = serde_json::from_value(options).unwrap();
    framekiln::unpack(&source("stage.arc", archive), &options, &Budget::default())
}

fn unpacked(archive: &[u8], options: Value) -> BTreeMap<String, Vec<u8>> {
    unzip(&bytes_of(unpack(archive, options)))
}

fn pack(archive: &[u8], files: &[(&str, &[u8])], options: Value) -> Result<Prepared, Error> {
    let options: PackOptions = serde_json::from_value(options).unwrap();
    let budget = Budget::default();
    let mut source = source("stage.arc", archive);
    let files = files.iter().map(|(name, bytes)| NamedFile { name: name.to_string(), bytes: bytes.to_vec().into() });
    source.add_replacements_from_files(files.collect(), &budget)?;
    framekiln::pack(&source, &options, &budget)
}

fn u16_at(bytes: &[u8], offset: usize) -> u16 {
    u16::from_be_bytes(*bytes[offset..].first_chunk().unwrap())
}

fn u32_at(bytes: &[u8], offset: usize) -> usize {
    u32::from_be_bytes(*bytes[offset..].first_chunk().unwrap()) as usize
}

/// A file entry of an archive, read without the library.
#[derive(Clone, Debug, PartialEq)]
struct Entry {
    id: u16,
    hash: u16,
    flags: u8,
    bytes: Vec<u8>,
}

/// By name, so no two may have the same. The archive's lengths must be true, and its members aligned.
fn entries(archive: &[u8]) -> BTreeMap<String, Entry> {
    let [data, table, strings] = [0x0C, 0x2C, 0x34].map(|field| &archive[0x20 + u32_at(archive, field)..]);
    assert_eq!(u32_at(archive, 0x04), archive.len());
    assert_eq!(u32_at(archive, 0x10), data.len());
    let mut entries = BTreeMap::new();
    for entry in table.chunks(20).take(u32_at(archive, 0x28)).filter(|entry| entry[4] & 0x02 == 0) {
        let name = std::ffi::CStr::from_bytes_until_nul(&strings[u32_at(entry, 4) & 0xFF_FFFF..]).unwrap();
        assert_eq!(u32_at(entry, 8) % 32, 0);
        let bytes = data[u32_at(entry, 8)..][..u32_at(entry, 12)].to_vec();
        let entry = Entry { id: u16_at(entry, 0), hash: u16_at(entry, 2), flags: entry[4], bytes };
        assert!(entries.insert(name.to_str().unwrap().into(), entry).is_none());
    }
    entries
}
