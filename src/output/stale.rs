//! Finds the files that an earlier bake left in a bundle's folder.
//!
//! Files that are named after clips stay behind when a clip is renamed or left out, and then may not fit the new ones.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::Prepared;
use super::file_kind::FileKind;
use super::names::DOCUMENT_SUFFIX;
use super::{Content, Member, Signature};
use crate::input::Head;

impl Member {
    fn matches(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let has_suffix = name.ends_with(self.suffix) || self.suffix.strip_prefix('.') == Some(&name);
        // A bake of one file is complete by itself, and may be another model's.
        if !has_suffix || name.ends_with(DOCUMENT_SUFFIX) || !path.is_file() {
            return false;
        }
        match self.content {
            Signature::Text(start) => Head::at(path).is_ok_and(|head| head.compact_text().starts_with(start)),
            Signature::Kind(kind) => FileKind::at(path).is_ok_and(|found| found == kind),
            Signature::None => true,
        }
    }
}

/// Empty if `folder` is none, or cannot be read.
fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

impl Prepared {
    /// Once a bundle is saved to `folder`: the other files there that have its format, in order.
    pub(crate) fn stale_files(&self, folder: &Path) -> Vec<PathBuf> {
        let Content::Bundle { members, .. } = &self.content else { return Vec::new() };
        if members.is_empty() || self.files_in_folder(folder).is_none() {
            return Vec::new();
        }
        let written = self.paths(folder);
        let mut found = entries(folder);
        // Where each clip has a folder, so had the older ones.
        if written.iter().any(|path| path.parent() != Some(folder)) {
            found.extend(entries(folder).iter().flat_map(|subfolder| entries(subfolder)));
        }

        // Real paths, since a file system may keep an old file's letter case for the new one.
        let written: HashSet<_> = written.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut stale = Vec::new();
        for path in found {
            let is_older = path.canonicalize().is_ok_and(|real| !written.contains(&real));
            if is_older && members.iter().any(|member| member.matches(&path)) {
                stale.push(path);
            }
        }
        stale.sort();
        stale
    }
}
