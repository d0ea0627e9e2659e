//! Reads enough of an existing file, on disk or in a zip, to tell whether framekiln wrote it.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use serde_json::Value;
use zip::ZipArchive;

use crate::input::Head;
use crate::names::split_name;

/// Tells whether framekiln wrote a file, in this release or an earlier one. Each format has such a function.
pub type Recognizer = fn(&OldFile) -> bool;

/// Enough to hold the first keys of any JSON output, indented or not.
const OPENING_BYTES: usize = 256;
/// Where a GLB has the length of its first chunk, and where that chunk's JSON starts.
const GLB_JSON_LENGTH_OFFSET: usize = 12;
const GLB_JSON_OFFSET: usize = 20;
/// No more of a GLB's JSON is read than this.
const MOST_GLB_JSON_BYTES: u64 = 128 << 20;
const OWN_GENERATOR: &[u8] = br#""generator":"framekiln""#;

/// The name and the start of an existing file, and a way to look at the files beside it.
pub struct OldFile<'a> {
    name: &'a str,
    start: FileStart,
    /// Reads the file of a given name in the same folder.
    read_beside: &'a dyn Fn(&str) -> io::Result<FileStart>,
}

struct FileStart {
    head: Head,
    /// The document of a GLB whose generator is framekiln.
    own_gltf: Option<Value>,
}

impl FileStart {
    fn read(mut file: impl Read) -> io::Result<Self> {
        let head = Head::read(&mut file)?;
        let own_gltf = read_own_gltf(head.bytes(), file)?;
        Ok(Self { head, own_gltf })
    }
}

fn read_own_gltf(head: &[u8], rest: impl Read) -> io::Result<Option<Value>> {
    let Some((header, json_start)) = head.split_at_checked(GLB_JSON_OFFSET).filter(|_| head.starts_with(b"glTF"))
    else {
        return Ok(None);
    };
    let length = bytes::Buf::get_u32_le(&mut &header[GLB_JSON_LENGTH_OFFSET..]);
    let mut json = Vec::new();
    json_start.chain(rest).take(u64::from(length).min(MOST_GLB_JSON_BYTES)).read_to_end(&mut json)?;
    if memchr::memmem::find(&json, OWN_GENERATOR).is_none() {
        return Ok(None);
    }
    Ok(serde_json::from_slice(&json).ok())
}

impl OldFile<'_> {
    /// The file's name, without its folders.
    pub fn name(&self) -> &str {
        self.name
    }

    pub fn head(&self) -> &Head {
        &self.start.head
    }

    /// Whether the file's text starts with `start`, leaving out spaces and quotes.
    pub fn starts_with_text(&self, start: &str) -> bool {
        self.opening_text().starts_with(start)
    }

    /// The first few lines of the file, without spaces and quotes.
    pub fn opening_text(&self) -> String {
        let bytes = self.head().bytes();
        Head::of(&bytes[..bytes.len().min(OPENING_BYTES)]).compact_text()
    }

    /// The document, if the file is a GLB whose generator is framekiln.
    ///
    /// The generator alone does not make a GLB an output:
    /// the sample model names it too, and so does an output that a script changed.
    pub fn own_gltf(&self) -> Option<&Value> {
        self.start.own_gltf.as_ref()
    }

    /// Whether the same folder has a file called `name` that `is_own` accepts.
    pub fn is_beside(&self, name: &str, is_own: Recognizer) -> bool {
        let read_beside = self.read_beside;
        read_beside(name).is_ok_and(|start| is_own(&OldFile { name, start, read_beside }))
    }
}

/// Whether `is_own` accepts the file at `path`. It may look at the other files in that folder.
pub fn is_own_at(path: &Path, is_own: Recognizer) -> io::Result<bool> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let read_beside = |name: &str| {
        let other = path.with_file_name(name);
        // Opening a pipe would wait for ever.
        if other.is_file() { FileStart::read(File::open(other)?) } else { Err(io::ErrorKind::NotFound.into()) }
    };
    Ok(is_own(&OldFile { name: &name, start: FileStart::read(File::open(path)?)?, read_beside: &read_beside }))
}

/// Whether `is_own` accepts `content` as a file that stands alone.
pub fn is_own_content(content: impl Read, is_own: Recognizer) -> bool {
    let read_beside = |_: &str| Err(io::ErrorKind::NotFound.into());
    FileStart::read(content).is_ok_and(|start| is_own(&OldFile { name: "", start, read_beside: &read_beside }))
}

/// A zip on disk, of which only the directory and the starts of the entries are read.
pub struct OldZip {
    zip: RefCell<ZipArchive<BufReader<File>>>,
    /// The paths of the zip's files.
    pub paths: Vec<String>,
}

impl OldZip {
    pub fn open(path: &Path) -> io::Result<Self> {
        let zip = ZipArchive::new(BufReader::new(File::open(path)?))?;
        let mut paths = zip.file_names().map(|name| name.map(String::from)).collect::<Result<Vec<_>, _>>()?;
        paths.retain(|path| !path.ends_with('/'));
        Ok(Self { zip: RefCell::new(zip), paths })
    }

    /// Whether `is_own` accepts every file in the zip.
    pub fn is_own(&self, is_own: Recognizer) -> bool {
        self.paths.iter().all(|path| {
            let (folder, name) = split_name(path);
            let read_beside = |name: &str| FileStart::read(self.zip.borrow_mut().by_name(&format!("{folder}{name}"))?);
            read_beside(name).is_ok_and(|start| is_own(&OldFile { name, start, read_beside: &read_beside }))
        })
    }
}
