//! Keeps a job from writing over what it reads.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::{Error, ErrorCode, Result, Source};

/// Files that are read, by their real paths.
pub struct Inputs(HashSet<PathBuf>);

impl Inputs {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        Self(paths.into_iter().filter_map(|path| path.canonicalize().ok()).filter(|path| path.is_file()).collect())
    }

    /// A source's main file, and the side files that have been read.
    pub fn of(source: &Source) -> Self {
        Self::new(source.paths().iter().map(PathBuf::as_path))
    }

    pub fn refuse_as_outputs(&self, outputs: &[PathBuf]) -> Result<()> {
        match outputs.iter().find(|path| path.canonicalize().is_ok_and(|real| self.0.contains(&real))) {
            Some(path) => Err(Error::new(ErrorCode::WrongFiles, "this output is also an input; choose another")
                .in_file(path.display())),
            None => Ok(()),
        }
    }
}
