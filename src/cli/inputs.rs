//! Finds and opens the inputs.

use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::convert::Task;
use crate::{Budget, Error, ErrorCode, Kind, Result, Source};

pub struct Input {
    pub path: PathBuf,
    /// Its folder within the folder that was given; empty for a file that was given itself.
    pub subfolder: PathBuf,
}

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Standard input has no folder, so its side files can only lie under `root`.
pub fn open(path: &Path, root: Option<&Path>, budget: &Budget) -> Result<Source> {
    if !is_dash(path) {
        return Source::from_path(path, root, budget);
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).map_err(|error| Error::from(error).in_file("stdin"))?;
    match root {
        Some(root) => Source::from_bytes_at(&root.join("stdin"), bytes, None, budget),
        None => Source::from_bytes("stdin", bytes, budget),
    }
}

/// What a regular file holds, through a zip too; `None` if that cannot be told.
pub fn peek(path: &Path) -> Option<Kind> {
    path.is_file().then(|| Source::from_path(path, None, &Budget::default()))?.ok().map(|source| source.kind())
}

/// The files given, and those in the folders given that suit `task`, in a fixed order. `out` is not searched.
pub fn expand(given: &[PathBuf], task: &Task, out: Option<&Path>) -> Result<Vec<Input>> {
    let (mut inputs, out) = (Vec::new(), out.and_then(|out| out.canonicalize().ok()));
    for path in given {
        if !path.is_dir() {
            inputs.push(Input { path: path.clone(), subfolder: PathBuf::new() });
            continue;
        }
        let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_output = |entry: &DirEntry| {
            let is_bundle = entry.file_name().as_encoded_bytes().ends_with(b"_baked");
            entry.file_type().is_dir() && (is_bundle || entry.path().canonicalize().ok() == out)
        };
        let walk = WalkDir::new(path).sort_by_file_name().into_iter();
        let before = inputs.len();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !(is_hidden(entry) || is_output(entry))) {
            let found = entry.map_err(|error| Error::new(ErrorCode::Io, error))?.into_path();
            if !found.is_dir() && suits(&found, task) {
                let subfolder = found
                    .parent()
                    .and_then(|folder| folder.strip_prefix(path).ok())
                    .unwrap_or(Path::new(""))
                    .to_owned();
                inputs.push(Input { path: found, subfolder });
            }
        }
        if inputs.len() == before {
            return Err(Error::new(ErrorCode::WrongFiles, "this folder has nothing to convert").in_file(path.display()));
        }
    }
    Ok(inputs)
}

/// Mostly by its extension, so that a broken model is reported and not passed over.
fn suits(path: &Path, task: &Task) -> bool {
    let (models, btks) = (!matches!(task, Task::Btk(..)), !matches!(task, Task::Bake(_)));
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("glb" | "gltf" | "vrm" | "vrma") => models,
        Some("zip") => models && peek(path).is_some_and(Kind::is_model),
        Some("btk") => btks,
        Some("json") => btks && (path.to_string_lossy().ends_with(".btk.json") || peek(path) == Some(Kind::BtkJson)),
        _ => false,
    }
}
