//! Keeps an output from replacing a file of another kind.

use std::io;
use std::path::{Path, PathBuf};

use super::file_kind::FileKind;
use super::save::replaces_a_file;
use super::{Content, OutputFile, Prepared};
use crate::input::Head;
use crate::{Error, ErrorCode, Kind};

/// The extension of an array of numbers, which has no header.
const ARRAY_EXTENSION: &str = ".bin";
/// An array of numbers starts with a magic number of this length only by a very remote chance.
const RELIABLE_SIGNATURE_BYTES: usize = 4;

/// An existing file that an output must not replace unasked.
pub struct Conflict {
    path: PathBuf,
    /// What the file is, or why that cannot be told.
    existing: io::Result<FileKind>,
}

impl Conflict {
    /// `remedy` says how the caller's user can have the file replaced all the same.
    pub fn into_error(self, remedy: &str) -> Error {
        let cause = match self.existing {
            Ok(kind) => format!("this output exists and is {kind}, which a file of another kind would replace"),
            Err(error) => format!("this output exists and cannot be read to tell its kind: {error}"),
        };
        let message = format!("{cause}; choose another output, or {remedy}");
        Error::new(ErrorCode::WrongFiles, message).in_file(self.path.display())
    }
}

impl Prepared {
    /// Finds a file of a known kind that saving to `path` would replace with another kind.
    pub(crate) fn check_replacing(&self, path: &Path) -> Result<(), Conflict> {
        if let Some(files) = self.files_in_folder(path) {
            return files.iter().try_for_each(|file| check_file(file, &path.join(&file.name)));
        }
        match &self.content {
            Content::File(_) if self.is_gzipped_at(path) => check(path, |existing| {
                matches!(existing, FileKind::Other(Kind::GZIP) | FileKind::Json | FileKind::Unknown)
            }),
            Content::File(file) => check_file(file, path),
            Content::Bundle { .. } => check(path, |existing| may_replace(FileKind::Other(Kind::Zip), existing)),
        }
    }
}

fn check_file(file: &OutputFile, path: &Path) -> Result<(), Conflict> {
    check(path, |existing| {
        let is_array = file.name.ends_with(ARRAY_EXTENSION);
        may_replace(FileKind::of_output(file), existing) || (is_array && may_be_array(path, existing))
    })
}

fn check(path: &Path, is_replaceable: impl Fn(FileKind) -> bool) -> Result<(), Conflict> {
    if !replaces_a_file(path) {
        return Ok(());
    }
    match FileKind::at(path) {
        Ok(existing) if is_replaceable(existing) => Ok(()),
        existing => Err(Conflict { path: path.into(), existing }),
    }
}

fn may_replace(new: FileKind, existing: FileKind) -> bool {
    match existing {
        FileKind::Unknown => true,
        FileKind::Json | FileKind::SampledFrames => matches!(new, FileKind::Json | FileKind::AnimationJson),
        _ => new == existing,
    }
}

/// An earlier array may start with any bytes, such as the `{` of JSON or the short magic number of gzip.
fn may_be_array(path: &Path, existing: FileKind) -> bool {
    if !matches!(existing, FileKind::Json | FileKind::Other(_)) {
        return false;
    }
    let Ok(head) = Head::at(path) else { return false };
    let short_start = head.bytes().get(..RELIABLE_SIGNATURE_BYTES - 1).unwrap_or(head.bytes());
    let has_short_signature = Kind::by_signature(short_start).is_some();
    has_short_signature || Kind::by_signature(head.bytes()).is_none()
}
