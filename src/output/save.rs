//! Writes outputs to disk so that each appears whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use tempfile::TempPath;

use super::{Content, Prepared, Sink};
use crate::parallel::lock;
use crate::{Error, Result};

static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    lock(&UNFINISHED)
}

/// Removes every half-written file, for a process that is about to exit. No output changes while the result is held.
#[cfg(feature = "cli")]
pub fn discard_unfinished() -> impl Sized {
    let paths = unfinished();
    for path in paths.iter() {
        let _ = fs::remove_file(path);
    }
    paths
}

impl Prepared {
    /// Writes the output to `path`, making its folder if need be. A failure leaves what was there.
    ///
    /// A bundle becomes files in the folder `path`, or a zip if `path` ends in `.zip`.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.save_with_progress(path, &|_| {})
    }

    /// The paths that [`Prepared::save`] writes.
    pub(crate) fn paths(&self, path: &Path) -> Vec<PathBuf> {
        match &self.content {
            Content::Bundle(files) if is_folder(path) => files.iter().map(|file| path.join(&file.name)).collect(),
            _ => vec![path.to_owned()],
        }
    }

    /// [`Prepared::save`], telling `progress` the size of each piece written.
    pub(crate) fn save_with_progress(&self, path: &Path, progress: &dyn Fn(usize)) -> Result<()> {
        let drafts = match &self.content {
            Content::Bundle(files) if is_folder(path) => files
                .iter()
                .map(|file| Draft::write(&path.join(&file.name), &file.write, progress))
                .collect::<Result<_>>()?,
            _ => vec![Draft::write(path, &|sink| self.write_to_sink(sink), progress)?],
        };
        // One lock over all the renames, so that Ctrl-C cannot leave a bundle half old and half new.
        let mut drafts: Vec<_> = drafts.into_iter().flatten().collect();
        let _no_interruption = unfinished();
        drafts.iter_mut().try_for_each(Draft::publish)
    }
}

/// A device, a pipe, or a name for a file that this process has open, which a rename would cut it off from.
fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name));
    is_descriptor || path.metadata().is_ok_and(|found| !found.is_dir() && !found.is_file())
}

fn is_folder(path: &Path) -> bool {
    !is_stream(path) && !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// A finished file under a temporary name beside its target.
struct Draft {
    temporary: Option<TempPath>,
    listed_as: PathBuf,
    target: PathBuf,
}

impl Draft {
    /// `None` if `path` is a device or a pipe, which is written in place.
    fn write(
        path: &Path,
        write: &dyn Fn(&mut dyn Sink) -> io::Result<()>,
        progress: &dyn Fn(usize),
    ) -> Result<Option<Self>> {
        let attempt = || {
            let (file, draft) = match is_stream(path) || path.is_dir() {
                true => (File::options().append(true).open(path)?, None),
                false => Self::create(path, path.metadata().ok()).map(|(file, draft)| (file, Some(draft)))?,
            };
            write(&mut Counted { file, progress })?;
            Ok(draft)
        };
        attempt().map_err(|error| not_written(error, path))
    }

    fn create(path: &Path, old: Option<fs::Metadata>) -> io::Result<(File, Self)> {
        // A rename would go past the flag, which version control sets on files that are not checked out.
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        // Through a link, the file that it points to is replaced, and the link stays.
        let target = if old.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        let mut listed = unfinished();
        let made = tempfile::Builder::new().prefix(".framekiln-").make_in(folder, |path| File::create_new(path))?;
        let (file, temporary) = made.into_parts();
        listed.insert(temporary.to_path_buf());
        drop(listed);
        let draft = Self { listed_as: temporary.to_path_buf(), temporary: Some(temporary), target };
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok((file, draft))
    }

    fn publish(&mut self) -> Result<()> {
        let Some(temporary) = self.temporary.take() else { return Ok(()) };
        temporary.persist(&self.target).map_err(|failure| not_written(failure.error, &self.target))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        drop(self.temporary.take());
        unfinished().remove(&self.listed_as);
    }
}

fn not_written(error: io::Error, path: &Path) -> Error {
    Error::from(error).at("cannot be written").in_file(path.display())
}

struct Counted<'a> {
    file: File,
    progress: &'a dyn Fn(usize),
}

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).inspect(|&count| (self.progress)(count))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Sink for Counted<'_> {}
