//! A job's input: one model or BTK, and the side files that it may name.

mod archive;
mod folder;
mod kind;
mod uri;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use bytes::Bytes;

pub use kind::Kind;

use crate::text::quoted_list;
use crate::{Budget, Error, ErrorCode, Result};
use archive::Archive;
use folder::Folder;
use uri::Names;

/// Text as editors save it: UTF-8, or whatever a byte-order mark says.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A file in memory.
#[derive(Clone, Debug)]
pub struct NamedFile {
    /// Its name, with `/` between folders.
    pub name: String,
    /// Its content.
    pub bytes: Bytes,
}

/// One model or BTK, and where to find the files that it names. A zip stands for the one that it holds.
#[derive(Debug)]
pub struct Source {
    main: NamedFile,
    kind: Kind,
    side_files: SideFiles,
    path: Option<PathBuf>,
}

#[derive(Debug)]
enum SideFiles {
    Given(Names, Vec<Bytes>),
    Archive(Archive),
    Folder(Folder),
}

impl Source {
    /// Picks the one model or BTK among `files`; the others are its side files. Nothing else is ever read.
    pub fn from_files(files: Vec<NamedFile>, budget: &Budget) -> Result<Self> {
        let kinds: Vec<_> = files.iter().map(|file| Kind::of(&file.bytes)).collect();
        let names = Names::new(files.iter().map(|file| file.name.clone()).collect());
        let main = if files.len() == 1 { 0 } else { pick_main(&names, &kinds)? };
        let side_files = SideFiles::Given(names, files.iter().map(|file| file.bytes.clone()).collect());
        Self { main: files[main].clone(), kind: kinds[main], side_files, path: None }.unzipped(budget)
    }

    /// A file that stands alone.
    pub fn from_bytes(name: &str, bytes: impl Into<Bytes>, budget: &Budget) -> Result<Self> {
        Self::from_files(vec![NamedFile { name: name.into(), bytes: bytes.into() }], budget)
    }

    /// Reads a file. Its side files may lie under `root`, which by default is the file's own folder, and nowhere else.
    pub fn from_path(path: &Path, root: Option<&Path>, budget: &Budget) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| Error::from(error).in_file(path.display()))?;
        Self::from_bytes_at(path, bytes, root, budget)
    }

    /// Like [`Source::from_path`], for content that is already in memory.
    pub(crate) fn from_bytes_at(path: &Path, bytes: Vec<u8>, root: Option<&Path>, budget: &Budget) -> Result<Self> {
        let (kind, side_files) = (Kind::of(&bytes), SideFiles::Folder(Folder::around(path, root)));
        let main = NamedFile { name: path.display().to_string(), bytes: bytes.into() };
        Self { main, kind, side_files, path: Some(path.into()) }.unzipped(budget)
    }

    fn unzipped(self, budget: &Budget) -> Result<Self> {
        if self.kind != Kind::Zip {
            return Ok(self);
        }
        let open = || {
            let archive = Archive::open(self.main.bytes.clone(), budget)?;
            let kinds = archive.kinds(budget)?;
            let index = pick_main(archive.names(), &kinds)?;
            let main = NamedFile { name: archive.names().get(index).into(), bytes: archive.read(index, budget)? };
            Ok(Self { main, kind: kinds[index], side_files: SideFiles::Archive(archive), path: self.path.clone() })
        };
        open().map_err(|error: Error| error.in_file(&self.main.name))
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        &self.main.name
    }

    /// What the main file is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub(crate) fn bytes(&self) -> &Bytes {
        &self.main.bytes
    }

    /// The name without its folders: `fox.glb`.
    pub(crate) fn file_name(&self) -> &str {
        self.name().rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// The name without its folders and extension: `fox`.
    pub(crate) fn stem(&self) -> &str {
        self.file_name().rsplit_once('.').map_or(self.file_name(), |(stem, _)| stem)
    }

    /// The files that were read from disk: the main one, and the side files so far.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        let side = if let SideFiles::Folder(folder) = &self.side_files { folder.paths_read() } else { Vec::new() };
        self.path.iter().cloned().chain(side).collect()
    }

    /// The content that a URI in the main file stands for, or `None` if there is no such file.
    pub(crate) fn resolve(&self, uri: &str, budget: &Budget) -> Result<Option<Bytes>> {
        if let Some(data) = uri::data(uri, budget) {
            return data.map(Some);
        }
        match &self.side_files {
            SideFiles::Given(names, contents) => Ok(names.find(self.name(), uri).map(|index| contents[index].clone())),
            SideFiles::Archive(zip) => {
                zip.names().find(self.name(), uri).map(|index| zip.read(index, budget)).transpose()
            }
            SideFiles::Folder(folder) => folder.read(uri, budget),
        }
    }
}

fn pick_main(names: &Names, kinds: &[Kind]) -> Result<usize> {
    let those = |test: fn(Kind) -> bool| (0..kinds.len()).filter(|&index| test(kinds[index])).collect::<Vec<_>>();
    let list = |indices: &[usize]| quoted_list(indices.iter().map(|&index| names.get(index)));
    let cause = match those(|kind| kind.is_model() || kind.is_btk() || kind == Kind::Zip)[..] {
        [main] => return Ok(main),
        [] if kinds.is_empty() => "there is no file; give one model or BTK".into(),
        // A lone JSON file may be the model, broken early; its reader will say where.
        [] => match those(|kind| kind == Kind::Json)[..] {
            [main] => return Ok(main),
            _ => format!("there is no glTF model or BTK among {}", list(&those(|_| true))),
        },
        ref several => format!("there is more than one model or BTK: {}; give one at a time", list(several)),
    };
    Err(Error::new(ErrorCode::WrongFiles, cause))
}
