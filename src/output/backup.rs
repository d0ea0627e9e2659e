//! Keeps the old content of a file that people edit, such as an animation's JSON, as `NAME.~1~`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::draft::follow_links;
use super::file_kind::FileKind;
use super::save::replaces_a_file;
use super::{Content, OutputFile, Prepared};
use crate::{Error, Result};

impl Prepared {
    /// [`Prepared::save`], keeping each old file that is editable and has other content. Returns the backups.
    ///
    /// The old content has its second name before it loses its first, so no failure or signal can lose it.
    pub(crate) fn save_with_backups(&self, path: &Path, progress: &dyn Fn(usize)) -> Result<Vec<PathBuf>> {
        let drafts = self.write_drafts(path, progress)?;
        let files = match &self.content {
            Content::File(_) if self.is_gzipped_at(path) => &[],
            Content::File(file) => std::slice::from_ref(file),
            Content::Bundle { .. } => self.files_in_folder(path).unwrap_or_default(),
        };
        let mut backups = Vec::new();
        for (file, path) in files.iter().zip(self.paths(path)) {
            let not_backed_up = |error| Error::from(error).at("cannot be backed up").in_file(path.display());
            backups.extend(back_up_if_needed(file, &path).map_err(not_backed_up)?);
        }
        let published = drafts.publish();
        if published.is_err() && !self.is_bundle() {
            // The old file is still in its place, so the backup is only clutter.
            backups.iter().for_each(|backup| fs::remove_file(backup).unwrap_or(()));
        }
        published.map(|()| backups)
    }
}

fn back_up_if_needed(file: &OutputFile, path: &Path) -> io::Result<Option<PathBuf>> {
    let Some(new_content) = file.bytes.as_ref().filter(|_| file.is_editable && replaces_a_file(path)) else {
        return Ok(None);
    };
    let old_size = path.metadata()?.len();
    let is_unchanged = old_size == new_content.len() as u64 && fs::read(path)? == *new_content;
    if old_size == 0 || is_unchanged || FileKind::at(path)? == FileKind::SampledFrames {
        return Ok(None);
    }
    back_up(&follow_links(path)?).map(Some)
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
