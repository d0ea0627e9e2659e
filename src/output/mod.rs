//! A job's output: one file or a bundle of them, ready to be streamed anywhere.

mod cancel;
mod draft;
pub(crate) mod gzip;
pub(crate) mod names;
pub(crate) mod old_file;
mod save;
mod zip;

use std::io::{self, Write};

use bytes::Bytes;

pub(crate) use draft::{discard_unfinished, follow_links};
pub(crate) use names::FileNames;
pub(crate) use old_file::{OldFile, Recognizer};
pub(crate) use save::{Drafts, has_extension, replaces_a_file};

use crate::budget::Reservation;
use crate::{AnimationType, Budget, Warning};
use cancel::Cancellable;

/// Where one file's bytes go.
pub(crate) trait Sink: Write {
    /// Takes a large chunk, which a sink may keep instead of copying.
    fn send(&mut self, chunk: Bytes) -> io::Result<()> {
        self.write_all(&chunk)
    }
}

/// Any writer as a [`Sink`].
struct Plain<W>(W);

impl<W: Write> Write for Plain<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<W: Write> Sink for Plain<W> {}

type Writer = dyn Fn(&mut dyn Sink) -> io::Result<()> + Send + Sync;

/// A file that is made while it is written. Only its sink can make it fail.
pub(crate) struct OutputFile {
    name: String,
    /// The size in bytes: exact for a file in memory, and otherwise an estimate.
    size: u64,
    /// The content of a file in memory.
    bytes: Option<Bytes>,
    write: Box<Writer>,
}

impl OutputFile {
    pub fn streamed(
        name: impl Into<String>,
        expected_size: u64,
        write: impl Fn(&mut dyn Sink) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), size: expected_size, bytes: None, write: Box::new(write) }
    }

    pub fn in_memory(name: impl Into<String>, bytes: impl Into<Bytes>) -> Self {
        let bytes = bytes.into();
        let sent = bytes.clone();
        let write = Box::new(move |sink: &mut dyn Sink| sink.send(sent.clone()));
        Self { name: name.into(), size: bytes.len() as u64, bytes: Some(bytes), write }
    }

    /// Makes the writing stop when `budget` is cancelled.
    fn cancellable(self, budget: Budget) -> Self {
        let write = self.write;
        Self { write: Box::new(move |sink| write(&mut Cancellable { sink, budget: &budget })), ..self }
    }
}

/// A job that has passed every check and knows all its warnings. What is left is to write it.
pub struct Prepared {
    name: String,
    media_type: &'static str,
    content: Content,
    summary: String,
    warnings: Vec<Warning>,
    notes: Vec<String>,
    may_replace: MayReplace,
    _memory: Option<Reservation>,
}

enum Content {
    File(OutputFile),
    Bundle {
        files: Vec<OutputFile>,
        /// Recognizes the files that an earlier bake into the same folder may have left behind.
        is_leftover: Option<Recognizer>,
    },
}

/// The files that an output may replace on disk, besides empty ones and those that framekiln wrote.
pub(crate) enum MayReplace {
    /// Only empty files and files that framekiln wrote.
    OwnFiles,
    /// A binary J3D animation of this type.
    Animation(AnimationType),
    /// An animation's JSON, after a backup.
    AnimationJson,
    /// Whatever has the path of an unpacked member, after a backup.
    UnpackedFiles,
    /// An archive that has a member at each of these paths.
    ArchiveWith(Vec<String>),
}

impl MayReplace {
    pub fn keeps_backups(&self) -> bool {
        matches!(self, Self::AnimationJson | Self::UnpackedFiles)
    }
}

impl Prepared {
    fn new(name: String, media_type: &'static str, content: Content, summary: String, warnings: Vec<Warning>) -> Self {
        let may_replace = MayReplace::OwnFiles;
        Self { name, media_type, content, summary, warnings, notes: Vec::new(), may_replace, _memory: None }
    }

    pub(crate) fn file(file: OutputFile, media_type: &'static str, summary: String, warnings: Vec<Warning>) -> Self {
        Self::new(file.name.clone(), media_type, Content::File(file), summary, warnings)
    }

    pub(crate) fn bundle(
        stem: &str,
        files: Vec<OutputFile>,
        is_leftover: Option<Recognizer>,
        summary: String,
        warnings: Vec<Warning>,
    ) -> Self {
        Self::new(format!("{stem}.zip"), "application/zip", Content::Bundle { files, is_leftover }, summary, warnings)
    }

    pub(crate) fn with_notes(self, notes: Vec<String>) -> Self {
        Self { notes, ..self }
    }

    pub(crate) fn replacing(self, may_replace: MayReplace) -> Self {
        Self { may_replace, ..self }
    }

    /// Ties the output to its job: cancelling `budget` stops the writing, and `memory` is held until this is dropped.
    pub(crate) fn within(self, budget: &Budget, memory: Reservation) -> Self {
        let cancellable = |file: OutputFile| file.cancellable(budget.clone());
        let content = match self.content {
            Content::File(file) => Content::File(cancellable(file)),
            Content::Bundle { files, is_leftover } => {
                Content::Bundle { files: files.into_iter().map(cancellable).collect(), is_leftover }
            }
        };
        Self { content, _memory: Some(memory), ..self }
    }

    /// The file name to suggest, such as `fox_baked.json`. It comes from the input's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The media type of what [`Prepared::write`] writes.
    pub fn media_type(&self) -> &'static str {
        self.media_type
    }

    /// What the output holds, in a few words: `3 clips, 108 frames, 1728 vertices`.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// The job's warnings: what was skipped or guessed.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The job's notes:
    /// what was not checked, or was changed to suit the game. Unlike a warning, a note is no refusal under `strict`.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether the output is several files.
    pub fn is_bundle(&self) -> bool {
        matches!(self.content, Content::Bundle { .. })
    }

    pub(crate) fn may_replace(&self) -> &MayReplace {
        &self.may_replace
    }

    /// The names of a bundle's files, or the name of the one file.
    pub(crate) fn file_names(&self) -> impl Iterator<Item = &str> {
        let files = match &self.content {
            Content::File(file) => std::slice::from_ref(file),
            Content::Bundle { files, .. } => files,
        };
        files.iter().map(|file| file.name.as_str())
    }

    /// The content of an output that is one file in memory.
    pub(crate) fn bytes(&self) -> Option<&Bytes> {
        match &self.content {
            Content::File(file) => file.bytes.as_ref(),
            Content::Bundle { .. } => None,
        }
    }

    /// Recognizes what an earlier bake may have left in this bundle's folder. `None` if nothing there can be stale.
    pub(crate) fn leftover_recognizer(&self) -> Option<Recognizer> {
        match self.content {
            Content::File(_) => None,
            Content::Bundle { is_leftover, .. } => is_leftover,
        }
    }

    /// About how many bytes will be written.
    pub fn expected_size(&self) -> u64 {
        match &self.content {
            Content::File(file) => file.size,
            Content::Bundle { files, .. } => files.iter().fold(0, |sum, file| sum.saturating_add(file.size)),
        }
    }

    /// Streams the file, or a bundle as a zip. The bytes come in large pieces, so `out` needs no buffer.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        self.write_to_sink(&mut Plain(out))
    }

    pub(crate) fn write_to_sink(&self, sink: &mut dyn Sink) -> io::Result<()> {
        match &self.content {
            Content::File(file) => (file.write)(sink)?,
            Content::Bundle { files, .. } => zip::write(files, sink)?,
        }
        sink.flush()
    }
}

impl std::fmt::Debug for Prepared {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Prepared").field("name", &self.name).field("summary", &self.summary).finish_non_exhaustive()
    }
}
