//! Keeps the old content of a file that people edit, such as an animation's JSON, as `NAME.~1~`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::output::{Drafts, follow_links};
use crate::{Error, Result};

/// Publishes `drafts`, after backing up each file of `edited` whose content they would change. Returns the backups.
///
/// Each backup exists before its original is replaced, so no failure or signal can lose the old content.
pub fn publish_with_backups(drafts: Drafts, edited: &HashSet<PathBuf>) -> Result<Vec<PathBuf>> {
    let mut backups = Vec::new();
    for (path, temporary) in drafts.paths().filter(|(path, _)| edited.contains(*path)) {
        let not_backed_up = |error| Error::from(error).at("cannot be backed up").in_file(path.display());
        if !have_equal_content(path, temporary).map_err(not_backed_up)? {
            backups.push(back_up(path).map_err(not_backed_up)?);
        }
    }
    let is_one_file = drafts.paths().len() == 1;
    let published = drafts.publish();
    if published.is_err() && is_one_file {
        // The old file is still in its place, so the backup is only clutter.
        backups.iter().for_each(|backup| fs::remove_file(backup).unwrap_or(()));
    }
    published.map(|()| backups)
}

fn have_equal_content(first: &Path, second: &Path) -> io::Result<bool> {
    Ok(first.metadata()?.len() == second.metadata()?.len() && fs::read(first)? == fs::read(second)?)
}

/// Whether `path` is named like a backup: it ends in `.~`, a number and `~`.
pub fn is_backup(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let number = extension.strip_prefix('~').and_then(|rest| rest.strip_suffix('~'));
    number.is_some_and(|number| number.parse::<u64>().is_ok())
}

/// Backs up the file that `path` leads to under the first free numbered name, and returns that name.
fn back_up(path: &Path) -> io::Result<PathBuf> {
    let original = follow_links(path)?;
    let mut number: u64 = 1;
    loop {
        let backup = original.with_added_extension(format!("~{number}~"));
        match link_or_copy(&original, &backup) {
            Ok(()) => return Ok(backup),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(error),
        }
    }
}

/// Makes `backup` a hard link to `original`, which needs no space and keeps the date, or a copy where the file system
/// has no links. Fails if `backup` exists.
fn link_or_copy(original: &Path, backup: &Path) -> io::Result<()> {
    if fs::hard_link(original, backup).is_ok() {
        return Ok(());
    }
    File::create_new(backup)?;
    if let Err(error) = fs::copy(original, backup) {
        fs::remove_file(backup)?;
        return Err(error);
    }
    Ok(())
}
