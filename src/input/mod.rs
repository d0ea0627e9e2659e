//! A job's input: one model or BTK, and the side files that it may name.

mod archive;
mod clips;
mod disk;
mod folder;
mod head;
mod kind;
mod main_file;
mod uri;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;

#[cfg(feature = "cli")]
pub(crate) use disk::kind_at;
pub(crate) use head::Head;
pub use kind::Kind;

use crate::{Budget, Result};
use archive::Archive;
use disk::Content;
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
#[derive(Clone, Debug)]
pub struct Source {
    main: NamedFile,
    kind: Kind,
    side_files: Arc<SideFiles>,
    /// Where the main file, or its zip, was read from.
    path: Option<PathBuf>,
    /// The files whose clips are added to the main one's.
    clip_sources: Vec<Self>,
}

#[derive(Debug)]
enum SideFiles {
    Given { names: Names, contents: Vec<Bytes> },
    Archive(Archive),
    Folder(Folder),
}

impl Source {
    fn new(main: NamedFile, kind: Kind, side_files: Arc<SideFiles>, path: Option<PathBuf>) -> Self {
        Self { main, kind, side_files, path, clip_sources: Vec::new() }
    }

    /// Picks the one model or BTK among `files`; the others are its side files. Nothing else is ever read.
    pub fn from_files(files: Vec<NamedFile>, budget: &Budget) -> Result<Self> {
        let kinds: Vec<_> = files.iter().map(|file| Kind::of(&file.bytes)).collect();
        let names = Names::new(files.iter().map(|file| file.name.clone()).collect());
        let contents: Vec<_> = files.iter().map(|file| file.bytes.clone()).collect();
        let index = match files.len() {
            1 => 0,
            _ => main_file::choose(&names, &kinds, |index| Ok(Head::of(&contents[index])))?,
        };
        let side_files = Arc::new(SideFiles::Given { names, contents });
        Self::new(files[index].clone(), kinds[index], side_files, None).unzipped(budget)
    }

    /// A file that stands alone.
    pub fn from_bytes(name: &str, bytes: impl Into<Bytes>, budget: &Budget) -> Result<Self> {
        Self::from_files(vec![NamedFile { name: name.into(), bytes: bytes.into() }], budget)
    }

    /// Reads a file. Its side files may lie under `root`, which by default is the file's own folder, and nowhere else.
    ///
    /// Of a large file that no job takes, only the start is read.
    pub fn from_path(path: &Path, root: Option<&Path>, budget: &Budget) -> Result<Self> {
        let content = disk::read_path(path, budget).map_err(|error| error.in_file(path.display()))?;
        Self::in_folder(path, content, root, budget)
    }

    /// Reads a stream, such as standard input. It has no folder, so its side files can only lie under `root`.
    #[cfg(feature = "cli")]
    pub(crate) fn from_stream(
        name: &str,
        stream: impl std::io::Read,
        root: Option<&Path>,
        budget: &Budget,
    ) -> Result<Self> {
        let content = disk::read_stream(stream).map_err(|error| error.in_file(name))?;
        if let Some(root) = root {
            return Self::in_folder(&root.join(name), content, None, budget);
        }
        let main = NamedFile { name: name.into(), bytes: content.bytes.into() };
        let side_files = Arc::new(SideFiles::Given { names: Names::new(Vec::new()), contents: Vec::new() });
        Self::new(main, content.kind, side_files, None).unzipped(budget)
    }

    fn in_folder(path: &Path, content: Content, root: Option<&Path>, budget: &Budget) -> Result<Self> {
        let main = NamedFile { name: path.display().to_string(), bytes: content.bytes.into() };
        let side_files = Arc::new(SideFiles::Folder(Folder::around(path, root)));
        Self::new(main, content.kind, side_files, Some(path.into())).unzipped(budget)
    }

    /// The model or BTK inside, if the main file is a zip.
    fn unzipped(self, budget: &Budget) -> Result<Self> {
        if self.kind != Kind::Zip {
            return Ok(self);
        }
        self.open_zip(budget).map_err(|error| error.in_file(self.name()))
    }

    fn open_zip(&self, budget: &Budget) -> Result<Self> {
        let archive = Archive::open(self.main.bytes.clone(), budget)?;
        let kinds = archive.kinds(budget)?;
        let read_head = |index| Ok(Head::of(&archive.read_up_to(index, Head::BYTES as u64, budget)?));
        let index = main_file::choose(archive.names(), &kinds, read_head)?;
        let main = NamedFile { name: archive.names().get(index).into(), bytes: archive.read(index, budget)? };
        Ok(Self::new(main, kinds[index], Arc::new(SideFiles::Archive(archive)), self.path.clone()))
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

    /// The files that were read from disk: the main one, those with clips, and the side files so far.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(self.path.clone());
        if let SideFiles::Folder(folder) = &*self.side_files {
            paths.extend(folder.paths_read());
        }
        paths.extend(self.clip_sources.iter().flat_map(Self::paths));
        paths
    }

    /// The content that a URI in the main file stands for, or `None` if there is no such file.
    pub(crate) fn resolve(&self, uri: &str, budget: &Budget) -> Result<Option<Bytes>> {
        if let Some(data) = uri::data(uri, budget) {
            return data.map(Some);
        }
        match &*self.side_files {
            SideFiles::Given { names, contents } => {
                Ok(names.find(self.name(), uri).map(|index| contents[index].clone()))
            }
            SideFiles::Archive(zip) => {
                zip.names().find(self.name(), uri).map(|index| zip.read(index, budget)).transpose()
            }
            SideFiles::Folder(folder) => folder.read(uri, budget),
        }
    }
}
