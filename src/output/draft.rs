//! A file that is written under a temporary name beside its target, and then renamed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use crate::parallel::lock;

const TEMPORARY_PREFIX: &str = ".framekiln-";
/// The most symbolic links that are followed in a row. Linux follows no more, and a longer chain is most likely a loop.
const MOST_LINKS: usize = 40;

/// The temporary paths of all the drafts of this process.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// While this is held, no other thread makes, publishes or discards a draft. A draft must not be dropped under it.
pub struct DraftLock {
    unfinished: MutexGuard<'static, BTreeSet<PathBuf>>,
}

impl DraftLock {
    pub fn acquire() -> Self {
        Self { unfinished: lock(&UNFINISHED) }
    }

    /// Removes a draft's file, unless it has been published.
    fn discard(&mut self, temporary: &Path) {
        if self.unfinished.remove(temporary) {
            // A failure cannot be reported from here, and leaves only a hidden file.
            fs::remove_file(temporary).ok();
        }
    }
}

/// Removes every draft, for a process that is about to exit. No output changes while the result is held.
pub fn discard_unfinished() -> DraftLock {
    let mut lock = DraftLock::acquire();
    for temporary in lock.unfinished.clone() {
        lock.discard(&temporary);
    }
    lock
}

/// A temporary file that will replace its target. Dropping the draft removes the file, unless it has been published.
pub struct Draft {
    pub temporary: PathBuf,
    pub target: PathBuf,
}

impl Draft {
    /// Starts the file that will replace `path`, or the file that `path` is a link to. Makes its folder if need be.
    pub fn create(path: &Path) -> io::Result<(Self, File)> {
        let target = std::path::absolute(follow_links(path)?)?;
        let old_permissions = target.metadata().ok().map(|old| old.permissions());
        // A rename would ignore the read-only flag, which version control sets on files that are not checked out.
        if old_permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        let folder = target.parent().unwrap_or(&target);
        create_folder(folder)?;
        // `new/../old` leads to a file only once `new` is made, so no check has seen that file.
        if old_permissions.is_none() && target.exists() {
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, "it exists under another path; give that one"));
        }
        let (file, temporary) = create_temporary(folder)?;
        let draft = Self { temporary, target };
        if let Some(permissions) = old_permissions {
            file.set_permissions(permissions)?;
        }
        Ok((draft, file))
    }

    /// Replaces the target in one step.
    pub fn publish(&self, lock: &mut DraftLock) -> io::Result<()> {
        fs::rename(&self.temporary, &self.target)?;
        lock.unfinished.remove(&self.temporary);
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        DraftLock::acquire().discard(&self.temporary);
    }
}

/// [`fs::create_dir_all`], which on its own fails at a link to a folder that does not exist yet.
fn create_folder(folder: &Path) -> io::Result<()> {
    if folder.try_exists()? {
        return Ok(());
    }
    let target = follow_links(folder)?;
    if let Some(parent) = target.parent() {
        create_folder(parent)?;
    }
    fs::create_dir_all(target)
}

/// Makes a temporary file and lists it as unfinished under one lock, so that a signal cannot come between the two.
fn create_temporary(folder: &Path) -> io::Result<(File, PathBuf)> {
    let mut lock = DraftLock::acquire();
    let created = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, |path| File::create_new(path))?;
    let (file, path) = created.keep()?;
    lock.unfinished.insert(path.clone());
    Ok((file, path))
}

/// Where a chain of symbolic links ends, whether or not a file is there. Any other path is returned as it is.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..=MOST_LINKS {
        let Ok(next) = path.read_link() else { return Ok(path) };
        path.pop();
        path.push(next);
    }
    Err(io::Error::other("its links form a loop"))
}
