//! Keeps a job from writing over what it reads.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::{Error, ErrorCode, Result, Source};

/// The regular files that are read, by their real paths.
pub struct Inputs(HashSet<PathBuf>);

impl Inputs {
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let real_paths = paths.into_iter().filter_map(|path| path.as_ref().canonicalize().ok());
        Self(real_paths.filter(|path| path.is_file()).collect())
    }

    /// A source's main file, and the side files that have been read.
    pub fn of(source: &Source) -> Self {
        Self::new(source.paths())
    }

    pub fn refuse_as_output(&self, output: &Path) -> Result<()> {
        if output.canonicalize().is_ok_and(|real| self.0.contains(&real)) {
            let cause = "this output is also an input; choose another";
            return Err(Error::new(ErrorCode::WrongFiles, cause).in_file(output.display()));
        }
        Ok(())
    }

    pub fn refuse_as_outputs(&self, outputs: &[PathBuf]) -> Result<()> {
        outputs.iter().try_for_each(|output| self.refuse_as_output(output))
    }
}
