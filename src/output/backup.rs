//! Keeps the old text of an animation's JSON, which may have been edited, as `NAME.json.~1~`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::draft::follow_links;
use super::file_kind::FileKind;
use super::save::replaces_a_file;
use super::{Content, Prepared};
use crate::{Error, Result};

impl Prepared {
    /// [`Prepared::save`], keeping the old file if this is an animation's JSON with other text. Returns the backup.
    ///
    /// The old text has its second name before it loses its first, so no failure or signal can lose it.
    pub(crate) fn save_with_backup(&self, path: &Path, progress: &dyn Fn(usize)) -> Result<Option<PathBuf>> {
        let drafts = self.write_drafts(path, progress)?;
        let backup = self
            .back_up_if_needed(path)
            .map_err(|error| Error::from(error).at("cannot be backed up").in_file(path.display()))?;
        let published = drafts.publish();
        if published.is_err()
            && let Some(backup) = &backup
        {
            // The old file is still in its place, so the backup is only clutter.
            fs::remove_file(backup).ok();
        }
        published.map(|()| backup)
    }

    fn back_up_if_needed(&self, path: &Path) -> io::Result<Option<PathBuf>> {
        let Content::File(file) = &self.content else { return Ok(None) };
        let Some(new_text) = &file.bytes else { return Ok(None) };
        if !replaces_a_file(path) || FileKind::of(new_text) != FileKind::AnimationJson {
            return Ok(None);
        }
        let old_size = path.metadata()?.len();
        let is_unchanged = old_size == new_text.len() as u64 && fs::read(path)? == *new_text;
        if old_size == 0 || is_unchanged || FileKind::at(path)? == FileKind::SampledFrames {
            return Ok(None);
        }
        back_up(&follow_links(path)?).map(Some)
    }
}

/// Whether `path` is named like a backup: it ends in `.~`, a number and `~`.
pub fn is_backup(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let number = extension.strip_prefix('~').and_then(|rest| rest.strip_suffix('~'));
    number.is_some_and(|number| number.parse::<u64>().is_ok())
}

/// Gives the content of `original` the first numbered name that is free.
fn back_up(original: &Path) -> io::Result<PathBuf> {
    let mut number: u64 = 1;
    loop {
        let backup = original.with_added_extension(format!("~{number}~"));
        match link_or_copy(original, &backup) {
            Ok(()) => return Ok(backup),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(error),
        }
    }
}

/// Fails if `backup` exists. A hard link needs no space and keeps the file's date, but not every file system has them.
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
