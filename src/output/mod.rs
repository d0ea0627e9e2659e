//! A job's output: one file or a bundle of them, ready to be streamed anywhere.

#[cfg(feature = "cli")]
mod backup;
mod cancel;
mod draft;
mod file_kind;
pub(crate) mod gzip;
mod member;
pub(crate) mod names;
mod replace;
mod save;
#[cfg(feature = "cli")]
mod stale;
mod zip;

use std::io::{self, Write};

use bytes::Bytes;

pub(crate) use file_kind::{BAKE_START, BONES_SKIN_NAME, FileKind, PICTURE_SIGNATURE, RAW_BAKE_START};
pub(crate) use member::{Member, Signature};
pub(crate) use names::FileNames;
pub(crate) use save::EarlyDraft;
#[cfg(feature = "cli")]
pub(crate) use {backup::is_backup, draft::discard_unfinished, draft::follow_links};

use crate::budget::Reservation;
use crate::{Budget, Warning};
use cancel::Cancellable;

/// Where one file's bytes go.
pub(crate) trait Sink: Write {
    /// Takes a large chunk, which a sink may keep instead of copying.
    fn send(&mut self, chunk: Bytes) -> io::Result<()> {
        self.write_all(&chunk)
    }

    /// Takes a draft as the start of the file, if it is a draft of this very file. Returns whether it did.
    fn continue_in(&mut self, _: EarlyDraft) -> bool {
        false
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
    /// Exact for a file in memory, and otherwise an estimate.
    size: u64,
    /// The content of a file in memory.
    bytes: Option<Bytes>,
    /// Whether people edit it, so that an older one with other content is worth a backup.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line makes backups"))]
    is_editable: bool,
    write: Box<Writer>,
}

impl OutputFile {
    pub fn streamed(
        name: impl Into<String>,
        expected_size: u64,
        write: impl Fn(&mut dyn Sink) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), size: expected_size, bytes: None, is_editable: false, write: Box::new(write) }
    }

    pub fn in_memory(name: impl Into<String>, bytes: impl Into<Bytes>) -> Self {
        let bytes = bytes.into();
        let sent = bytes.clone();
        let write = Box::new(move |sink: &mut dyn Sink| sink.send(sent.clone()));
        Self { name: name.into(), size: bytes.len() as u64, bytes: Some(bytes), is_editable: false, write }
    }

    pub fn editable(name: impl Into<String>, bytes: impl Into<Bytes>) -> Self {
        Self { is_editable: true, ..Self::in_memory(name, bytes) }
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
    _memory: Option<Reservation>,
}

enum Content {
    File(OutputFile),
    Bundle {
        files: Vec<OutputFile>,
        /// What an earlier bake into the same folder may have left behind.
        members: &'static [Member],
    },
}

impl Prepared {
    pub(crate) fn file(file: OutputFile, media_type: &'static str, summary: String, warnings: Vec<Warning>) -> Self {
        Self { name: file.name.clone(), media_type, content: Content::File(file), summary, warnings, _memory: None }
    }

    pub(crate) fn bundle(
        stem: &str,
        files: Vec<OutputFile>,
        members: &'static [Member],
        summary: String,
        warnings: Vec<Warning>,
    ) -> Self {
        let name = format!("{stem}.zip");
        Self {
            name,
            media_type: "application/zip",
            content: Content::Bundle { files, members },
            summary,
            warnings,
            _memory: None,
        }
    }

    /// Ties the output to its job: cancelling `budget` stops the writing, and `memory` is held until this is dropped.
    pub(crate) fn within(self, budget: &Budget, memory: Reservation) -> Self {
        let cancellable = |file: OutputFile| file.cancellable(budget.clone());
        let content = match self.content {
            Content::File(file) => Content::File(cancellable(file)),
            Content::Bundle { files, members } => {
                Content::Bundle { files: files.into_iter().map(cancellable).collect(), members }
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

    /// What was skipped or guessed.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Whether the output is several files.
    pub fn is_bundle(&self) -> bool {
        matches!(self.content, Content::Bundle { .. })
    }

    /// Whether gzip would repay its time. The floats in a bake's bundle shrink too little, and a picture not at all.
    #[cfg(feature = "server")]
    pub(crate) fn is_compressible(&self) -> bool {
        match &self.content {
            Content::File(file) => {
                let is_compressed = file.bytes.as_ref().is_some_and(|bytes| crate::Kind::of(bytes).is_compressed());
                !is_compressed && !self.media_type.starts_with("image/")
            }
            Content::Bundle { files, .. } => files.iter().all(|file| file.name.ends_with(".json")),
        }
    }

    /// About how many bytes will be written.
    pub fn expected_size(&self) -> u64 {
        match &self.content {
            Content::File(file) => file.size,
            Content::Bundle { files, .. } => files.iter().fold(0, |sum, file| sum.saturating_add(file.size)),
        }
    }

    /// Streams the file, or a bundle as a zip. It comes in large pieces, so `out` needs no buffer.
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
