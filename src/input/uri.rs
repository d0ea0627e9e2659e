//! What a URI in a model refers to.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use bytes::Bytes;
use foldhash::HashMap;
use percent_encoding::percent_decode_str;

use crate::{Budget, Error, Result};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The content of a `data:` URI; `None` for any other.
pub fn data(uri: &str, budget: &Budget) -> Option<Result<Bytes>> {
    uri.get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("data:"))?;
    let decode = || {
        let (header, payload) = uri.split_once(',').ok_or_else(|| Error::broken("the data URI has no comma"))?;
        let memory = budget.reserve(payload.len(), 1, "a data URI")?;
        if !header.ends_with(";base64") {
            return Ok(memory.attach(percent_decode_str(payload).collect::<Vec<u8>>()));
        }
        let bytes = BASE64
            .decode(payload)
            .map_err(|error| Error::broken(format_args!("the data URI is not base64: {error}")))?;
        Ok(memory.attach(bytes))
    };
    Some(decode())
}

/// The paths that a URI may mean, the likelier first: some exporters write a file's name without escaping it.
pub fn spellings(uri: &str) -> [String; 2] {
    [&*percent_decode_str(uri).decode_utf8_lossy(), uri].map(|path| path.replace('\\', "/"))
}

/// The names of uploaded or zipped files, indexed for the ways in which a URI can match one.
#[derive(Debug)]
pub struct Names {
    names: Vec<String>,
    /// One map for each of [`keys`]. `None` marks a key that several files share.
    indices: [HashMap<String, Option<usize>>; KEY_COUNT],
}

const KEY_COUNT: usize = 4;

/// From the strictest to the loosest: the path and its last segment, each as it is and in lower case.
fn keys(path: &str) -> [String; KEY_COUNT] {
    let segments = resolved_segments(path);
    let path = segments.join("/");
    let last = segments.last().copied().unwrap_or_default();
    [path.clone(), path.to_lowercase(), last.into(), last.to_lowercase()]
}

/// Without `.`, and without `..` where there is a folder for it to leave.
fn resolved_segments(path: &str) -> Vec<&str> {
    let mut segments = Vec::new();
    for segment in path.split(['/', '\\']) {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|&last| last != "..") => segments.truncate(segments.len() - 1),
            _ => segments.push(segment),
        }
    }
    segments
}

impl Names {
    pub fn new(names: Vec<String>) -> Self {
        let mut indices: [HashMap<_, _>; KEY_COUNT] = Default::default();
        for (index, name) in names.iter().enumerate() {
            for (map, key) in indices.iter_mut().zip(keys(name)) {
                map.entry(key).and_modify(|shared| *shared = None).or_insert(Some(index));
            }
        }
        Self { names, indices }
    }

    pub fn get(&self, index: usize) -> &str {
        &self.names[index]
    }

    /// The one file that `uri`, written in the file `from`, refers to.
    pub fn find(&self, from: &str, uri: &str) -> Option<usize> {
        let keys_by_spelling = spellings(uri).map(|path| keys(&format!("{from}/../{path}")));
        let find_by = |kind: usize| keys_by_spelling.iter().find_map(|keys| *self.indices[kind].get(&keys[kind])?);
        (0..KEY_COUNT).find_map(find_by)
    }
}
