//! The real binary.

mod arguments;
mod backups;
mod batches;
mod bundles;
mod inputs;
#[cfg(unix)]
mod links;
mod replacing;
#[cfg(unix)]
mod signals;
mod streams;

use serde_json::Value;

use crate::support::model::Model;
use crate::support::program::Folder;
use crate::support::{LAVA, parse};

fn lava_btk() -> Vec<u8> {
    let (btk, _warnings) = framekiln::btk::Btk::from_json(LAVA).unwrap();
    btk.to_bytes().unwrap()
}

fn lava_text() -> &'static str {
    str::from_utf8(LAVA).unwrap()
}

fn triangle() -> Vec<u8> {
    Model::triangle().glb()
}

/// A triangle with a clip for each name.
fn with_clips(names: &[&str]) -> Vec<u8> {
    let mut model = Model::triangle();
    for (index, &name) in names.iter().enumerate() {
        model = model.slide(&[0.0, 0.1], &[0.0, 1.0]).set(&format!("animations/{index}/name"), name);
    }
    model.glb()
}

/// `content` as a Yaz0 file of literal bytes only.
fn yaz0(content: &[u8]) -> Vec<u8> {
    const EIGHT_LITERALS: u8 = 0xFF;
    let mut file = b"Yaz0".to_vec();
    file.extend((content.len() as u32).to_be_bytes());
    file.extend([0; 8]);
    for group in content.chunks(8) {
        file.push(EIGHT_LITERALS);
        file.extend(group);
    }
    file
}

fn write(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>) {
    std::fs::write(folder.path(name), bytes).unwrap();
}

fn report(folder: &Folder) -> Value {
    parse(&folder.read("report.json"))
}

/// The status of each result in `report.json`.
fn statuses(folder: &Folder) -> Vec<String> {
    let report = report(folder);
    report["results"].as_array().unwrap().iter().map(|result| result["status"].as_str().unwrap().into()).collect()
}
