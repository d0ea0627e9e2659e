//! What a URI in a model refers to.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use bytes::Bytes;
use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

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
        let unescaped = Cow::from(percent_decode_str(payload));
        if !header.ends_with(";base64") {
            return Ok(memory.attach(unescaped.into_owned()));
        }
        let bytes = BASE64.decode(&unescaped).or_else(|_| BASE64.decode(in_standard_alphabet(&unescaped)));
        Ok(memory.attach(bytes.map_err(|error| Error::broken(format_args!("the data URI is not base64: {error}")))?))
    };
    Some(decode())
}

/// Base64 that was broken into lines, or is in the alphabet for URLs.
fn in_standard_alphabet(text: &[u8]) -> Vec<u8> {
    let standard = |byte: &u8| match byte {
        b'-' => b'+',
        b'_' => b'/',
        _ => *byte,
    };
    text.iter().filter(|byte| !byte.is_ascii_whitespace()).map(standard).collect()
}

/// A name as Windows and macOS compare it: in any letter case, and however its accents are composed.
pub fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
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
    /// Without folders, the upload has lost them, and a file's last segment is all there is to match.
    has_folders: bool,
}

const KEY_COUNT: usize = 4;
/// The first so many keys have the whole path.
const PATH_KEYS: usize = 2;

/// From the strictest to the loosest: the path and its last segment, each as it is and [`folded`].
fn keys(path: &str) -> [String; KEY_COUNT] {
    let segments = resolved_segments(path);
    let path = segments.join("/");
    let last = segments.last().copied().unwrap_or_default();
    [path.clone(), folded(&path), last.into(), folded(last)]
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

/// `None` for a zip's entry of a folder itself, and for what macOS adds to a zip.
fn folder_of_file(name: &str) -> Option<Vec<&str>> {
    let mut segments = resolved_segments(name);
    segments.pop();
    (!name.ends_with('/') && !name.starts_with("__MACOSX/")).then_some(segments)
}

impl Names {
    pub fn new(names: Vec<String>) -> Self {
        let mut indices: [HashMap<_, _>; KEY_COUNT] = Default::default();
        for (index, name) in names.iter().enumerate() {
            for (map, key) in indices.iter_mut().zip(keys(name)) {
                map.entry(key).and_modify(|shared| *shared = None).or_insert(Some(index));
            }
        }
        let mut folders = names.iter().filter_map(|name| folder_of_file(name));
        let first = folders.next();
        let has_folders = folders.any(|folder| Some(folder) != first);
        Self { names, indices, has_folders }
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub fn get(&self, index: usize) -> &str {
        &self.names[index]
    }

    /// The one file that `uri`, written in the file `from`, refers to.
    pub fn find(&self, from: &str, uri: &str) -> Option<usize> {
        let keys_by_spelling = spellings(uri).map(|path| keys(&format!("{from}/../{path}")));
        let find_by = |kind: usize| keys_by_spelling.iter().find_map(|keys| *self.indices[kind].get(&keys[kind])?);
        (0..if self.has_folders { PATH_KEYS } else { KEY_COUNT }).find_map(find_by)
    }
}
