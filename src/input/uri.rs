//! What a URI in a model refers to.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use bytes::Bytes;
use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::{Kind, walk};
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

/// Rewrites base64 that was broken into lines, or that uses the alphabet for URLs, as standard base64.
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
    /// A map to a file's index for each of the [`keys`]. `None` marks a key that several files share.
    indices: [HashMap<String, Option<usize>>; KEY_COUNT],
    /// Whether the files lie in different folders.
    /// If not, the upload may have lost its folders, so a file name alone can match.
    has_folders: bool,
    /// Whether any file is not hidden.
    /// If all are hidden, the user chose them or their folder, and so none counts as hidden.
    has_visible_file: bool,
}

const KEY_COUNT: usize = 4;
/// How many of the [`keys`], from the first, hold the whole path.
const PATH_KEYS: usize = 2;

/// The keys that find a file, the strictest first: its path and its last segment, each as it is and [`folded`].
fn keys(path: &str) -> [String; KEY_COUNT] {
    let segments = resolved_segments(path);
    let path = segments.join("/");
    let last = segments.last().copied().unwrap_or_default();
    [path.clone(), folded(&path), last.into(), folded(last)]
}

/// A path's segments without `.`, and without `..` where there is a folder for it to leave.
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

/// Whether a name is a zip's entry for a folder.
fn is_folder(name: &str) -> bool {
    name.ends_with(['/', '\\'])
}

fn folder_of(name: &str) -> Vec<&str> {
    let mut segments = resolved_segments(name);
    segments.pop();
    segments
}

/// Whether the file or a folder above it is hidden. All the files in the `__MACOSX` of a zip are.
fn has_hidden_segment(name: &str) -> bool {
    resolved_segments(name).into_iter().any(|segment| segment != ".." && walk::is_hidden(segment.as_ref()))
}

impl Names {
    pub fn new(names: Vec<String>) -> Self {
        let has_visible_file = names.iter().any(|name| !is_folder(name) && !has_hidden_segment(name));
        let is_hidden = |name: &str| has_visible_file && has_hidden_segment(name);
        let mut indices: [HashMap<_, _>; KEY_COUNT] = Default::default();
        for (index, name) in names.iter().enumerate() {
            // Only its whole path finds a hidden file, so that a backup is not taken for the file of the same name.
            let key_count = if is_hidden(name) { PATH_KEYS } else { KEY_COUNT };
            for (map, key) in indices.iter_mut().zip(keys(name)).take(key_count) {
                map.entry(key).and_modify(|shared| *shared = None).or_insert(Some(index));
            }
        }
        let files = names.iter().filter(|name| !is_folder(name) && !is_hidden(name));
        let mut folders = files.map(|name| folder_of(name));
        let first = folders.next();
        let has_folders = folders.any(|folder| Some(folder) != first);
        Self { names, indices, has_folders, has_visible_file }
    }

    /// Whether a search passes over a file, as it does in a folder on disk.
    pub fn is_hidden(&self, index: usize) -> bool {
        self.has_visible_file && has_hidden_segment(self.get(index))
    }

    /// The kind of each file, by its index. A hidden file is not read, and is [`Kind::HIDDEN`].
    pub fn kinds(&self, mut read_kind: impl FnMut(usize) -> Result<Kind>) -> Result<Vec<Kind>> {
        (0..self.names.len())
            .map(|index| if self.is_hidden(index) { Ok(Kind::HIDDEN) } else { read_kind(index) })
            .collect()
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
