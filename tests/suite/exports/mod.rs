//! The formats other than `json`, each read back by its layout.

mod bones;
mod bundles;
pub mod consistency;
mod engine_files;
mod engine_mesh;
mod options;
mod pc2;
mod pictures;
mod raw;
mod sockets;
mod vat;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{bytes_of, prepare, unzip};

/// The files of a bake, by name.
fn bundle(model: &[u8], options: Value) -> BTreeMap<String, Vec<u8>> {
    unzip(&bytes_of(prepare(model, options)))
}

/// Reads an array of numbers of `N` bytes each.
fn read_all<T, const N: usize>(bytes: &[u8], read: fn([u8; N]) -> T) -> Vec<T> {
    let (numbers, rest) = bytes.as_chunks();
    assert!(rest.is_empty(), "the last number is cut off");
    numbers.iter().copied().map(read).collect()
}
