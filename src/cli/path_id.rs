//! Tells whether two paths name one file.

use std::path::{Path, PathBuf};

use crate::output::follow_links;

/// A key that is equal for every spelling of a path, whether or not the file exists yet.
#[derive(PartialEq, Eq, Hash)]
pub struct PathId(PathBuf);

impl PathId {
    pub fn of(path: &Path) -> Self {
        let target = follow_links(path).and_then(std::path::absolute).unwrap_or_else(|_| path.into());
        let real = resolve_existing_part(&target).unwrap_or(target);
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        Self(if ignores_case { real.to_string_lossy().to_lowercase().into() } else { real })
    }
}

fn resolve_existing_part(path: &Path) -> Option<PathBuf> {
    for ancestor in path.ancestors() {
        if let Ok(real) = ancestor.canonicalize() {
            return Some(real.join(path.strip_prefix(ancestor).ok()?));
        }
    }
    None
}
