//! Finds the files that an earlier bake left in a bundle's folder.
//!
//! Files that are named after clips stay behind when a clip is renamed or left out, and then may not fit the new ones.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::Prepared;
use crate::output::names::DOCUMENT_SUFFIX;
use crate::output::old_file::is_own_at;

/// Lists the files in `folder` that have the bundle's format but are not part of it, sorted.
/// Call this after saving the bundle.
pub fn stale_files(prepared: &Prepared, folder: &Path) -> Vec<PathBuf> {
    let Some(is_leftover) = prepared.leftover_recognizer() else { return Vec::new() };
    let written = prepared.paths(folder);
    let mut found = entries(folder);
    // If the bundle has a subfolder for each clip, stale files may be in subfolders too.
    if written.iter().any(|path| path.parent() != Some(folder)) {
        found.extend(entries(folder).iter().flat_map(|subfolder| entries(subfolder)));
    }

    // Real paths are compared, since a file system may keep an old file's letter case for the new one.
    let written: HashSet<_> = written.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut stale = Vec::new();
    for path in found {
        let is_older = path.is_file() && path.canonicalize().is_ok_and(|real| !written.contains(&real));
        // A bake of one file is complete by itself, and may be another model's.
        let is_whole_bake = path.to_string_lossy().ends_with(DOCUMENT_SUFFIX);
        if is_older && !is_whole_bake && is_own_at(&path, is_leftover).unwrap_or(false) {
            stale.push(path);
        }
    }
    stale.sort();
    stale
}

/// The paths in `folder`. Empty if it is no folder, or cannot be read.
fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}
