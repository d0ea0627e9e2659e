//! Reads a main file head first, so that a large file of the wrong kind costs neither time nor memory.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use zip::ZipArchive;

use super::zip::{entry_names, unreadable};
use super::{Head, Kind, Names, main_file};
use crate::{Budget, Result};

/// A zip above this size is listed before it is read into memory.
const LARGE_ZIP_BYTES: u64 = 16 << 20;
/// How far from a zip's end its directory's last record is looked for. The format allows a comment of 64 KiB there.
const ZIP_TAIL_BYTES: u64 = 1 << 20;
const END_OF_ZIP_DIRECTORY: &[u8] = b"PK\x05\x06";
/// Enough of a zip's entry to tell whether it is JSON, or which magic number it has.
const ENTRY_START_BYTES: u64 = 512;

/// A file's bytes. If its kind is [`Kind::Other`], which every job refuses, they may be only its head.
pub struct Content {
    pub bytes: Vec<u8>,
    pub kind: Kind,
}

pub fn read_path(path: &Path, budget: &Budget) -> Result<Content> {
    let mut file = File::open(path)?;
    let head = Head::read(&mut file)?;
    if !head.is_whole_file() {
        let size = file.metadata()?.len();
        match head.kind() {
            Kind::Zip if size > LARGE_ZIP_BYTES => ZipListing::open(path)?.refuse_if_unrelated()?,
            // Parsing costs at least the text's size, so past the limit it does not matter what the JSON is.
            Kind::Gltf | Kind::BtkJson | Kind::AnimationJson(_) | Kind::Json => {
                budget.check_memory(usize::try_from(size).unwrap_or(usize::MAX), 1, "the JSON")?;
            }
            _ if head.unpacked_kind().is_j3d_or_archive() => {
                budget.check_memory(usize::try_from(size).unwrap_or(usize::MAX), 1, head.unpacked_kind())?;
            }
            _ => {}
        }
    }
    read_rest(head, file)
}

pub fn read_stream(mut stream: impl Read) -> Result<Content> {
    let head = Head::read(&mut stream)?;
    read_rest(head, stream)
}

fn read_rest(head: Head, mut rest: impl Read) -> Result<Content> {
    if head.is_whole_file() {
        return Ok(Content { kind: head.kind(), bytes: head.into_bytes() });
    }
    if let Some(kind) = refused_kind(&head) {
        return Ok(Content { kind, bytes: head.into_bytes() });
    }
    let mut bytes = head.into_bytes();
    rest.read_to_end(&mut bytes)?;
    Ok(Content { kind: Kind::of(&bytes), bytes })
}

/// The file's kind, if its head shows that no job takes it.
fn refused_kind(head: &Head) -> Option<Kind> {
    match head.unpacked_kind() {
        // The start of a Yay0 file does not show what is inside.
        Kind::Yaz0 => Some(Kind::Other("a Yaz0-compressed file that holds no J3D file or archive")),
        other @ Kind::Other(_) => Some(other),
        _ => None,
    }
}

/// What a regular file holds, or for a zip its main file, going by heads alone. `None` if that cannot be told.
pub fn kind_at(path: &Path) -> Option<Kind> {
    // A pipe can be read only once.
    if !path.is_file() {
        return None;
    }
    match Head::at(path).ok()?.unpacked_kind() {
        Kind::Zip => ZipListing::open(path).and_then(ZipListing::main_kind).ok(),
        kind => Some(kind),
    }
}

/// A zip on disk, of which only the directory and the heads of the entries are read.
struct ZipListing {
    zip: ZipArchive<BufReader<File>>,
    names: Names,
    kinds: Vec<Kind>,
}

impl ZipListing {
    fn open(path: &Path) -> Result<Self> {
        let mut file = File::open(path)?;
        require_directory(&mut file)?;
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
        let names = entry_names(&zip)?;
        let kinds = names.kinds(|index| entry_kind(zip.by_index(index).map_err(unreadable)?))?;
        Ok(Self { zip, names, kinds })
    }

    fn main_kind(mut self) -> Result<Kind> {
        let read_head = |index| Head::read(self.zip.by_index(index).map_err(unreadable)?).map_err(unreadable);
        let index = main_file::choose(&self.names, &self.kinds, read_head)?;
        Ok(self.kinds[index])
    }

    /// Refuses a zip in which nothing can be a model, an animation or an archive.
    fn refuse_if_unrelated(self) -> Result<()> {
        if self.kinds.iter().all(|kind| matches!(kind, Kind::Other(_))) {
            self.main_kind()?;
        }
        Ok(())
    }
}

/// Refuses a zip with no directory near its end. The zip reader would search the whole of a cut-off file for one.
fn require_directory(file: &mut File) -> Result<()> {
    let tail_start = file.metadata()?.len().saturating_sub(ZIP_TAIL_BYTES);
    file.seek(SeekFrom::Start(tail_start))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    match memchr::memmem::rfind(&tail, END_OF_ZIP_DIRECTORY) {
        Some(_) => Ok(()),
        None => Err(unreadable("it has no directory at its end, and may be cut off")),
    }
}

fn entry_kind(mut entry: impl Read) -> Result<Kind> {
    let mut start = Vec::new();
    entry.by_ref().take(ENTRY_START_BYTES).read_to_end(&mut start).map_err(unreadable)?;
    match Kind::of(&start) {
        Kind::Json => Ok(Head::read(start.as_slice().chain(entry)).map_err(unreadable)?.kind()),
        Kind::Zip => Ok(Kind::Other("a zip inside a zip")),
        kind => Ok(kind),
    }
}
