//! Writes outputs to disk so that each appears whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::draft::{Draft, DraftLock};
use super::{Content, OutputFile, Prepared, Sink, gzip};
use crate::{Error, Result};

/// Paths that stand for files that this process has open.
/// They are written in place, since a rename would cut the process off from them.
const DESCRIPTOR_PATHS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

impl Prepared {
    /// Writes the output to `path`, making its folder if need be. A failure leaves what was there.
    ///
    /// A bundle becomes files in the folder `path`, or a zip if `path` ends in `.zip`. One file is compressed
    /// with gzip if `path` ends in `.gz`.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.write_drafts(path, &|_| {})?.publish()
    }

    /// The paths that [`Prepared::save`] writes.
    pub(crate) fn paths(&self, path: &Path) -> Vec<PathBuf> {
        match self.files_in_folder(path) {
            Some(files) => files.iter().map(|file| path.join(&file.name)).collect(),
            None => vec![path.to_owned()],
        }
    }

    /// The files of a bundle, if `path` is the folder for them. `None` if `path` is the one file that is written.
    fn files_in_folder(&self, path: &Path) -> Option<&[OutputFile]> {
        let Content::Bundle { files, .. } = &self.content else { return None };
        if has_extension(path, "zip") || is_stream(path) { None } else { Some(files) }
    }

    /// Writes the output under temporary names, and replaces nothing.
    /// `progress` is told the size of each piece written.
    pub(crate) fn write_drafts(&self, path: &Path, progress: &dyn Fn(usize)) -> Result<Drafts> {
        let mut drafts = Drafts(Vec::new());
        match self.files_in_folder(path) {
            Some(files) => {
                for file in files {
                    drafts.write(&path.join(&file.name), &file.write, progress)?;
                }
            }
            None if !self.is_bundle() && has_extension(path, "gz") => {
                drafts.write(path, &|sink| gzip::write(self, sink), progress)?
            }
            None => drafts.write(path, &|sink| self.write_to_sink(sink), progress)?,
        }
        Ok(drafts)
    }
}

/// The finished files of one output, still under their temporary names, each with the path that it was written for.
pub(crate) struct Drafts(Vec<(PathBuf, Draft)>);

impl Drafts {
    fn write(
        &mut self,
        path: &Path,
        write: &dyn Fn(&mut dyn Sink) -> io::Result<()>,
        progress: &dyn Fn(usize),
    ) -> Result<()> {
        let mut sink = FileSink::open(path, progress).map_err(|error| not_written(error, path))?;
        write(&mut sink).map_err(|error| not_written(error, path))?;
        self.0.extend(sink.draft.map(|draft| (path.to_owned(), draft)));
        Ok(())
    }

    /// Each file's final path and its temporary one.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = (&Path, &Path)> {
        self.0.iter().map(|(path, draft)| (path.as_path(), draft.temporary.as_path()))
    }

    /// Renames all the files under one lock, so that Ctrl-C cannot leave a bundle half old and half new.
    pub fn publish(self) -> Result<()> {
        let mut lock = DraftLock::acquire();
        for (_, draft) in &self.0 {
            draft.publish(&mut lock).map_err(|error| not_written(error, &draft.target))?;
        }
        Ok(())
    }
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Whether `path` is a device, a pipe or an open descriptor.
fn is_stream(path: &Path) -> bool {
    is_descriptor(path) || path.metadata().is_ok_and(|found| !found.is_dir() && !found.is_file())
}

fn is_descriptor(path: &Path) -> bool {
    DESCRIPTOR_PATHS.iter().any(|name| path.starts_with(name))
}

/// Whether saving a file to `path` replaces one that is there.
pub fn replaces_a_file(path: &Path) -> bool {
    !is_descriptor(path) && path.is_file()
}

fn not_written(error: io::Error, path: &Path) -> Error {
    Error::from(error).at("cannot be written").in_file(path.display())
}

struct FileSink<'a> {
    file: File,
    /// The draft that `file` belongs to. `None` for a stream, which is written in place.
    draft: Option<Draft>,
    progress: &'a dyn Fn(usize),
}

impl<'a> FileSink<'a> {
    fn open(path: &Path, progress: &'a dyn Fn(usize)) -> io::Result<Self> {
        // A folder fails to open, before any work is done for it.
        if is_stream(path) || path.is_dir() {
            return Ok(Self { file: File::options().append(true).open(path)?, draft: None, progress });
        }
        let (draft, file) = Draft::create(path)?;
        Ok(Self { file, draft: Some(draft), progress })
    }
}

impl Write for FileSink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.file.write(bytes)?;
        (self.progress)(count);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Sink for FileSink<'_> {}
