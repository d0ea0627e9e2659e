//! Side files on disk, kept inside one folder.

use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use bytes::Bytes;

use super::uri;
use crate::parallel::lock;
use crate::{Budget, Error, Remedy, Result};

#[derive(Debug)]
pub struct Folder {
    /// Where relative URIs start.
    base: PathBuf,
    root: Option<PathBuf>,
    read: Mutex<Vec<PathBuf>>,
}

impl Folder {
    pub fn around(model: &Path, root: Option<&Path>) -> Self {
        let base = Path::new(".").join(model.parent().unwrap_or(model));
        Self { base, root: root.map(Path::to_owned), read: Mutex::default() }
    }

    pub fn paths_read(&self) -> Vec<PathBuf> {
        lock(&self.read).clone()
    }

    pub fn read(&self, uri: &str, budget: &Budget) -> Result<Option<Bytes>> {
        let Some(path) = uri::spellings(uri).iter().find_map(|path| self.find(Path::new(path))) else {
            return Ok(None);
        };
        let failed = |error: io::Error| Error::from(error).at(format_args!("{uri:?}"));
        let path = path.canonicalize().map_err(failed)?;
        self.check_inside(uri, &path)?;
        let size = path.metadata().map_err(failed)?.len();
        let memory = budget.reserve(size as usize, 1, format_args!("{uri:?}"))?;
        let bytes = fs::read(&path).map_err(failed)?;
        lock(&self.read).push(path);
        Ok(Some(memory.attach(bytes)))
    }

    /// The regular file at `relative`. A model made on Windows may spell any segment in another letter case.
    fn find(&self, relative: &Path) -> Option<PathBuf> {
        let mut path = self.base.clone();
        for segment in relative.components() {
            // On Windows, merely looking at `//host/share` would call that host.
            if matches!(segment, Component::Prefix(prefix) if !matches!(prefix.kind(), std::path::Prefix::Disk(_))) {
                return None;
            }
            let exact = path.join(segment);
            path = if exact.exists() { exact } else { only_entry_named_like(&path, segment)? };
        }
        path.is_file().then_some(path)
    }

    fn check_inside(&self, uri: &str, path: &Path) -> Result<()> {
        let resolved = |folder: &Path| folder.canonicalize().map_err(|error| Error::from(error).at(folder.display()));
        let base = resolved(&self.base)?;
        if path.starts_with(&base)
            || self.root.as_deref().map(resolved).transpose()?.is_some_and(|root| path.starts_with(root))
        {
            return Ok(());
        }
        let shared = path.ancestors().find(|folder| base.starts_with(folder)).or(path.parent()).unwrap_or(path);
        let refusal = Error::broken(format_args!("{uri:?} lies outside the model's folder"));
        Err(refusal.with_remedy(Remedy::AllowFolder(shared.into())))
    }
}

fn only_entry_named_like(folder: &Path, name: Component) -> Option<PathBuf> {
    let wanted = name.as_os_str().to_string_lossy().to_lowercase();
    let mut alike =
        folder.read_dir().ok()?.flatten().filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted);
    alike.next().filter(|_| alike.next().is_none()).map(|entry| entry.path())
}
