//! A job's input: one model, animation or archive, and the side files that it may name.

mod animation_type;
mod clips;
mod disk;
mod folder;
mod head;
mod json_kind;
mod kind;
mod main_file;
mod replacements;
mod uri;
pub(crate) mod walk;
mod zip;

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;

pub use animation_type::AnimationType;
pub(crate) use disk::kind_at;
pub(crate) use head::Head;
pub use kind::Kind;
pub(crate) use replacements::{Replacement, Replacements};
pub(crate) use uri::folded;

use self::zip::Zip;
use crate::{Budget, Result};
use disk::Content;
use folder::Folder;
use uri::Names;

/// Decodes text as editors save it: UTF-8, or whatever a byte-order mark says.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A file in memory.
#[derive(Clone, Debug)]
pub struct NamedFile {
    /// The file's name, with `/` between folders.
    pub name: String,
    /// The file's content.
    pub bytes: Bytes,
}

/// One model, animation or archive, and where to find the files that it names. A zip stands for the one that it holds.
#[derive(Clone, Debug)]
pub struct Source {
    main: NamedFile,
    kind: Kind,
    side_files: Arc<SideFiles>,
    /// Where the main file, or its zip, was read from.
    path: Option<PathBuf>,
    /// The files whose clips are added to the main one's.
    clip_sources: Vec<Self>,
    /// The J3D model or archive that animations are checked against.
    j3d_model: Option<Box<Self>>,
    /// The files that `pack` puts into the archive.
    replacements: Vec<Replacements>,
}

#[derive(Debug)]
enum SideFiles {
    Given { names: Names, contents: Vec<Bytes> },
    Zip(Zip),
    Folder(Folder),
}

impl Source {
    fn new(main: NamedFile, kind: Kind, side_files: Arc<SideFiles>, path: Option<PathBuf>) -> Self {
        Self { main, kind, side_files, path, clip_sources: Vec::new(), j3d_model: None, replacements: Vec::new() }
    }

    /// Picks the one model, animation or archive among `files`; the others are its side files. Nothing else is ever read.
    pub fn from_files(files: Vec<NamedFile>, budget: &Budget) -> Result<Self> {
        let names = Names::new(files.iter().map(|file| file.name.clone()).collect());
        let kinds = names.kinds(|index| Ok(Kind::of(&files[index].bytes)))?;
        let contents: Vec<_> = files.iter().map(|file| file.bytes.clone()).collect();
        let index = match files.len() {
            1 => 0,
            _ => main_file::choose(&names, &kinds, |index| Ok(Head::of(&contents[index])))?,
        };
        let side_files = Arc::new(SideFiles::Given { names, contents });
        Self::new(files[index].clone(), kinds[index], side_files, None).unzipped(budget)
    }

    /// Makes a source of one file in memory, without side files.
    pub fn from_bytes(name: &str, bytes: impl Into<Bytes>, budget: &Budget) -> Result<Self> {
        Self::from_files(vec![NamedFile { name: name.into(), bytes: bytes.into() }], budget)
    }

    /// Reads a file. Its side files may lie under `root`, which by default is the file's own folder, and nowhere else.
    ///
    /// Of a large file that no job takes, only the start is read.
    pub fn from_path(path: &Path, root: Option<&Path>, budget: &Budget) -> Result<Self> {
        let content = disk::read_path(path, budget).map_err(|error| error.in_file(path.display()))?;
        Self::in_folder(path, content, root).unzipped(budget)
    }

    /// Reads a stream, such as standard input. It has no folder, so its side files can only lie under `root`.
    pub(crate) fn from_stream(name: &str, stream: impl Read, root: Option<&Path>, budget: &Budget) -> Result<Self> {
        let content = disk::read_stream(stream).map_err(|error| error.in_file(name))?;
        if let Some(root) = root {
            return Self::in_folder(&root.join(name), content, None).unzipped(budget);
        }
        let main = NamedFile { name: name.into(), bytes: content.bytes.into() };
        let side_files = Arc::new(SideFiles::Given { names: Names::new(Vec::new()), contents: Vec::new() });
        Self::new(main, content.kind, side_files, None).unzipped(budget)
    }

    fn in_folder(path: &Path, content: Content, root: Option<&Path>) -> Self {
        let main = NamedFile { name: path.display().to_string(), bytes: content.bytes.into() };
        let side_files = Arc::new(SideFiles::Folder(Folder::around(path, root)));
        Self::new(main, content.kind, side_files, Some(path.into()))
    }

    /// The model, animation or archive inside, if the main file is a zip.
    fn unzipped(self, budget: &Budget) -> Result<Self> {
        if self.kind != Kind::Zip {
            return Ok(self);
        }
        self.open_zip(budget).map_err(|error| error.in_file(self.name()))
    }

    fn open_zip(&self, budget: &Budget) -> Result<Self> {
        let zip = Zip::open(self.main.bytes.clone(), budget)?;
        let read_head = |index| Ok(Head::of(&zip.read_up_to(index, Head::BYTES as u64, budget)?));
        let index = main_file::choose(zip.names(), &zip.kinds(budget)?, read_head)?;
        let main = NamedFile { name: zip.names().get(index).into(), bytes: zip.read(index, budget)? };
        let kind = Kind::of(&main.bytes);
        Ok(Self::new(main, kind, Arc::new(SideFiles::Zip(zip)), self.path.clone()))
    }

    /// Sets the `model` that this source's J3D animations are checked against:
    /// a BMD, BDL or BMT, or an archive with some.
    pub fn set_model(&mut self, model: Self) {
        self.j3d_model = Some(Box::new(model));
    }

    pub(crate) fn j3d_model(&self) -> Option<&Self> {
        self.j3d_model.as_deref()
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        &self.main.name
    }

    /// The main file's kind.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// [`Source::kind`], but for a compressed file the kind inside, if that can be told.
    pub(crate) fn unpacked_kind(&self) -> Kind {
        self.kind.unpacked(self.bytes())
    }

    pub(crate) fn bytes(&self) -> &Bytes {
        &self.main.bytes
    }

    /// The main file's name without its folders: `fox.glb`.
    pub(crate) fn file_name(&self) -> &str {
        self.name().rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// The main file's name without its folders and extension: `fox`.
    pub(crate) fn stem(&self) -> &str {
        self.file_name().rsplit_once('.').map_or(self.file_name(), |(stem, _)| stem)
    }

    /// The paths that have been read from disk:
    /// the main file, the files that were added to it, and the side files so far.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(self.path.clone());
        if let SideFiles::Folder(folder) = &*self.side_files {
            paths.extend(folder.paths_read());
        }
        paths.extend(self.clip_sources.iter().chain(self.j3d_model()).flat_map(Self::paths));
        paths.extend(self.replacements.iter().flat_map(|given| given.paths_read.clone()));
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
            SideFiles::Zip(zip) => zip.names().find(self.name(), uri).map(|index| zip.read(index, budget)).transpose(),
            SideFiles::Folder(folder) => folder.read(uri, budget),
        }
    }
}
