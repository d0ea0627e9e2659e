//! The files that [`pack`](crate::pack) puts into an archive: single ones, folders and zips.

use std::fs;
use std::path::{Path, PathBuf};

use bytes::Bytes;

use super::zip::Zip;
use super::{Kind, NamedFile, Names, Source, walk};
use crate::{Budget, Error, Result};

/// Files that were given together.
#[derive(Clone, Debug)]
pub struct Replacements {
    pub files: Vec<Replacement>,
    /// Whether the files' paths say where in the archive they belong. Otherwise only their names do.
    pub is_tree: bool,
    /// The paths on disk that the files were read from.
    pub(super) paths_read: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Replacement {
    /// The name that messages use.
    pub name: String,
    /// The file's path, with `/` between its folders, and no empty or `.` segment.
    pub path: String,
    pub bytes: Bytes,
}

impl Replacement {
    fn new(name: String, path: &str, bytes: Bytes) -> Self {
        let segments: Vec<_> = path.split(['/', '\\']).filter(|segment| !matches!(*segment, "" | ".")).collect();
        Self { name, path: segments.join("/"), bytes }
    }
}

impl Source {
    /// Adds what [`pack`](crate::pack) is to put into this archive: a file, or all those in a folder or a zip.
    pub fn add_replacements_from_path(&mut self, path: &Path, budget: &Budget) -> Result<()> {
        let replacements = if path.is_dir() {
            read_folder(path, budget)?
        } else {
            let file = NamedFile { name: path.display().to_string(), bytes: read_file(path, budget)? };
            Replacements { paths_read: vec![path.into()], ..from_file(file, budget)? }
        };
        self.replacements.push(replacements);
        Ok(())
    }

    /// Adds files in memory for [`pack`](crate::pack) to put into this archive.
    /// A name with folders is a path in the archive.
    pub fn add_replacements_from_files(&mut self, files: Vec<NamedFile>, budget: &Budget) -> Result<()> {
        let names = Names::new(files.iter().map(|file| file.name.clone()).collect());
        let is_in_tree = |(index, file): &(usize, NamedFile)| {
            // A hidden zip stays closed, so that it is passed over like any other hidden file.
            if is_zip(file) { names.is_hidden(*index) } else { file.name.contains(['/', '\\']) }
        };
        let (in_tree, others): (Vec<_>, Vec<_>) = files.into_iter().enumerate().partition(is_in_tree);
        let files = in_tree.into_iter().map(|(_, file)| Replacement::new(file.name.clone(), &file.name, file.bytes));
        self.replacements.push(Replacements { files: files.collect(), is_tree: true, paths_read: Vec::new() });
        for (_, file) in others {
            self.replacements.push(from_file(file, budget)?);
        }
        Ok(())
    }

    pub(crate) fn replacements(&self) -> &[Replacements] {
        &self.replacements
    }
}

fn is_zip(file: &NamedFile) -> bool {
    Kind::by_signature(&file.bytes) == Some(Kind::Zip)
}

fn from_file(file: NamedFile, budget: &Budget) -> Result<Replacements> {
    if is_zip(&file) {
        return read_zip(&file, budget).map_err(|error| error.in_file(&file.name));
    }
    let loose = Replacement::new(file.name.clone(), &file.name, file.bytes);
    Ok(Replacements { files: vec![loose], is_tree: false, paths_read: Vec::new() })
}

fn read_zip(file: &NamedFile, budget: &Budget) -> Result<Replacements> {
    let zip = Zip::open(file.bytes.clone(), budget)?;
    let mut files = Vec::new();
    for (index, path) in zip.names().iter().enumerate().filter(|(_, path)| !path.ends_with(['/', '\\'])) {
        files.push(Replacement::new(format!("{}: {path}", file.name), path, zip.read(index, budget)?));
    }
    Ok(Replacements { files, is_tree: true, paths_read: Vec::new() })
}

fn read_folder(folder: &Path, budget: &Budget) -> Result<Replacements> {
    let paths = walk::files_under(folder)?;
    let mut files = Vec::new();
    for path in &paths {
        let relative = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
        files.push(Replacement::new(path.display().to_string(), &relative, read_file(path, budget)?));
    }
    Ok(Replacements { files, is_tree: true, paths_read: paths })
}

fn read_file(path: &Path, budget: &Budget) -> Result<Bytes> {
    let read = || {
        let size = usize::try_from(path.metadata()?.len()).unwrap_or(usize::MAX);
        Ok(budget.reserve(size, 1, "reading it")?.attach(fs::read(path)?))
    };
    read().map_err(|error: Error| error.in_file(path.display()))
}
