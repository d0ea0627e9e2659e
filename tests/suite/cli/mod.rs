//! The real binary.

#[cfg(target_os = "linux")]
mod address_space;
mod archives;
mod arguments;
mod backups;
mod batches;
mod bundles;
mod extensions;
mod inputs;
#[cfg(unix)]
mod links;
mod replacing;
#[cfg(unix)]
mod signals;
mod streams;

use serde_json::Value;

use crate::support::archive::yaz0;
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

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, content).unwrap();
    encoder.finish().unwrap()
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
