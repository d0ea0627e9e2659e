//! The zip that holds a bundle.

use std::collections::BTreeMap;
use std::io::Read;

use flate2::bufread::DeflateDecoder;
use serde_json::json;

use crate::support::*;

// A local file header.
const SIGNATURE: &[u8] = b"PK\x03\x04";
const METHOD_OFFSET: usize = 8;
const NAME_LENGTH_OFFSET: usize = 26;
const EXTRA_LENGTH_OFFSET: usize = 28;
const HEADER_LENGTH: usize = 30;
const DEFLATE: usize = 8;

// The data descriptor after an entry's data.
const SIZE_OFFSET: usize = 12;
const DESCRIPTOR_LENGTH: usize = 16;

/// Reads a zip from the front, as Java's `ZipInputStream` does: each entry's data must mark its own end.
fn unzip_without_seeking(mut rest: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    while rest.starts_with(SIGNATURE) {
        let (header, after_header) = rest.split_at(HEADER_LENGTH);
        let field = |offset: usize| usize::from(u16::from_le_bytes([header[offset], header[offset + 1]]));
        assert_eq!(field(METHOD_OFFSET), DEFLATE);
        let (name, after_name) = after_header.split_at(field(NAME_LENGTH_OFFSET));

        let mut decoder = DeflateDecoder::new(&after_name[field(EXTRA_LENGTH_OFFSET)..]);
        let mut content = Vec::new();
        decoder.read_to_end(&mut content).unwrap();

        let (descriptor, next_entry) = decoder.into_inner().split_at(DESCRIPTOR_LENGTH);
        assert_eq!(descriptor[SIZE_OFFSET..], (content.len() as u32).to_le_bytes());
        files.insert(String::from_utf8(name.into()).unwrap(), content);
        rest = next_entry;
    }
    files
}

#[test]
fn a_bundle_can_be_read_without_seeking() {
    let zip = bytes_of(prepare(EMBER, json!({"format": "raw"})));
    let files = unzip_without_seeking(&zip);
    assert_eq!(files.len(), 3);
    assert!(files == unzip(&zip));
}
