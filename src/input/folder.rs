//! Side files on disk, kept inside one folder.

use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::Mutex;
use std::{fs, io};

use bytes::Bytes;

use super::uri;
use crate::parallel::lock;
use crate::{Budget, Error, Remedy, Result};

/// The folder of a model, and the side files that have been read from it.
#[derive(Debug)]
pub struct Folder {
    /// Where relative URIs start.
    base: PathBuf,
    /// A second folder under which side files may lie.
    root: Option<PathBuf>,
    paths_read: Mutex<Vec<PathBuf>>,
}

impl Folder {
    pub fn around(model: &Path, root: Option<&Path>) -> Self {
        let base = Path::new(".").join(model.parent().unwrap_or(model));
        Self { base, root: root.map(Path::to_owned), paths_read: Mutex::default() }
    }

    pub fn paths_read(&self) -> Vec<PathBuf> {
        lock(&self.paths_read).clone()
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
        lock(&self.paths_read).push(path);
        Ok(Some(memory.attach(bytes)))
    }

    /// The regular file at `relative`. A model made on Windows may spell any segment in another letter case.
    fn find(&self, relative: &Path) -> Option<PathBuf> {
        let mut path = self.base.clone();
        for segment in relative.components() {
            // On Windows, merely looking at `//host/share` would call that host.
            if is_network_or_device_prefix(segment) {
                return None;
            }
            let exact = path.join(segment);
            path = if exact.exists() { exact } else { only_entry_named_like(&path, segment)? };
        }
        path.is_file().then_some(path)
    }

    /// Refuses the real `path` of a side file unless it is under the model's folder or under the root.
    fn check_inside(&self, uri: &str, path: &Path) -> Result<()> {
        let base = real_path(&self.base)?;
        if path.starts_with(&base) {
            return Ok(());
        }
        if let Some(root) = &self.root
            && path.starts_with(real_path(root)?)
        {
            return Ok(());
        }
        let common_ancestor = path.ancestors().find(|folder| base.starts_with(folder));
        let shared = common_ancestor.or(path.parent()).unwrap_or(path);
        let refusal = Error::broken(format_args!("{uri:?} lies outside the model's folder"));
        Err(refusal.with_remedy(Remedy::AllowFolder(shared.into())))
    }
}

fn real_path(folder: &Path) -> Result<PathBuf> {
    folder.canonicalize().map_err(|error| Error::from(error).at(folder.display()))
}

fn is_network_or_device_prefix(segment: Component) -> bool {
    match segment {
        Component::Prefix(prefix) => !matches!(prefix.kind(), Prefix::Disk(_)),
        _ => false,
    }
}

/// The entry of `folder` that has `name` in any letter case, if there is exactly one.
fn only_entry_named_like(folder: &Path, name: Component) -> Option<PathBuf> {
    let wanted = uri::folded(&name.as_os_str().to_string_lossy());
    let entries = folder.read_dir().ok()?.flatten();
    let mut matches = entries.filter(|entry| uri::folded(&entry.file_name().to_string_lossy()) == wanted);
    let first = matches.next()?;
    matches.next().is_none().then(|| first.path())
}
