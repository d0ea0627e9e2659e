//! Lists the files under a folder.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{Error, Result};

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Lists the files under `folder` by name, without hidden ones.
/// Links are followed, and a link that leads nowhere is listed.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().min_depth(1);
    let mut files = Vec::new();
    for step in walk.into_iter().filter_entry(|entry| !is_hidden(entry.file_name())) {
        match step {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let error = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                if error.kind() != io::ErrorKind::NotFound {
                    return Err(Error::from(error).in_file(path.display()));
                }
                files.extend(path.file_name().is_some_and(|name| !is_hidden(name)).then_some(path));
            }
        }
    }
    Ok(files)
}
